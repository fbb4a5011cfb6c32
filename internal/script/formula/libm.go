package formula

// #cgo LDFLAGS: -lm
// #include <math.h>
import "C"

// Go's versions of these are often an ulp off. That shows in floor(log(1000)), and in the random
// numbers of a box whose size is (N/density)^(1/3).

func power(x, y float64) float64 { return float64(C.pow(C.double(x), C.double(y))) }

func log10(x float64) float64 { return float64(C.log10(C.double(x))) }
