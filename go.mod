module github.com/lmp-go/lmp-go

go 1.26.8

require (
	github.com/google/go-cmp v0.6.0
	github.com/klauspost/compress v1.21.0
	github.com/klauspost/cpuid/v2 v2.4.2
	github.com/sbromberger/gompi v0.2.0
	github.com/spf13/pflag v1.1.0
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.45.0
	gonum.org/v1/gonum v0.17.0
	gorgonia.org/cu v0.9.6
)

require (
	github.com/google/uuid v1.1.1 // indirect
	github.com/pkg/errors v0.9.1 // indirect
)
