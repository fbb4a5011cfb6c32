package interp

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// chainsFile has chains of ten ellipsoids, with sparse IDs, in no order.
func chainsFile(n int) []byte {
	text := fmt.Appendf(nil, "chains\n%d atoms\n%[1]d ellipsoids\n%d bonds\n%d angles\n"+
		"1 atom types\n1 bond types\n1 angle types\n0 100 xlo xhi\n0 100 ylo yhi\n0 %d zlo zhi\nMasses\n1 1\n",
		n, n/10*9, n/10*8, n/10000+1)
	order := rand.New(rand.NewPCG(1, 1)).Perm(n)
	for _, title := range []string{"Atoms", "Ellipsoids", "Bonds", "Angles"} {
		text = fmt.Appendln(text, title)
		for _, k := range order {
			switch id := 7*k + 1; {
			case title == "Atoms":
				text = fmt.Appendln(text, id, 1, k%100, k/100%100, k/10000, k/10+1, 1, 1)
			case title == "Ellipsoids":
				text = fmt.Appendln(text, id, "1 1 2 1 0 0 0")
			case title == "Bonds" && k%10 < 9:
				text = fmt.Appendln(text, id, 1, id, id+7)
			case title == "Angles" && k%10 < 8:
				text = fmt.Appendln(text, id, 1, id, id+7, id+14)
			}
		}
	}
	return text
}

// eachTransfer gives measure every command that reads or writes particles, for n of them.
func eachTransfer(t testing.TB, n int, measure func(name string, transfer func())) {
	if err := os.WriteFile("chains", chainsFile(n), 0o666); err != nil {
		t.Fatal(err)
	}
	s := quietSession(t, "host", 1)
	for _, text := range []string{
		"clear\natom_style hybrid molecular ellipsoid\nread_data chains", "write_data data", "write_restart state",
		"clear\nread_restart state",
		"write_dump all custom frame id type x y z modify sort id", "read_dump frame 0 x y z",
	} {
		measure(strings.Fields(text[strings.LastIndex(text, "\n")+1:])[0], func() { s.mustRun(t, text) })
	}
}

// processorTime is in nanoseconds. Unlike the wall clock, it leaves out the disk and other jobs.
func processorTime() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano()
}

// BenchmarkParticleFiles should show about the same time for each particle at every size.
func BenchmarkParticleFiles(b *testing.B) {
	b.Chdir(b.TempDir())
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		eachTransfer(b, n, func(name string, transfer func()) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				start := processorTime()
				for b.Loop() {
					transfer()
				}
				b.ReportMetric(float64(processorTime()-start)/float64(b.N*n), "cpu-ns/particle")
			})
		})
	}
}

func TestTenTimesTheParticlesAllocateAboutTenTimesAsMuch(t *testing.T) {
	t.Chdir(t.TempDir())
	allocated := map[string][]float64{}
	for _, n := range []int{5_000, 50_000} {
		eachTransfer(t, n, func(name string, transfer func()) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			transfer()
			runtime.ReadMemStats(&after)
			allocated[name] = append(allocated[name], float64(after.TotalAlloc-before.TotalAlloc))
		})
	}
	for name, bytes := range allocated {
		if ratio := bytes[1] / bytes[0]; ratio > 15 {
			t.Errorf("%s allocates %.1f times as much", name, ratio)
		}
	}
}
