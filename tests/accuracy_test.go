package tests

import (
	"math"
	"strings"
	"testing"
)

// rmsError compares three columns, and is relative to their RMS value.
func rmsError(got, want [][]float64, first int) float64 {
	var errors, values float64
	for i, row := range want {
		for k := first; k < first+3; k++ {
			errors, values = errors+(got[i][k]-row[k])*(got[i][k]-row[k]), values+row[k]*row[k]
		}
	}
	return math.Sqrt(errors / values)
}

func TestMixedForcesAreAccurateInAnyBox(t *testing.T) {
	t.Parallel()
	setUp := func(name string) string {
		text, _, _ := strings.Cut(read(t, "../bench/in."+name), "\nrun ")
		return text + "\n"
	}
	liquid := script(setUp("lj") + "run 500\nwrite_data liquid nocoeff").with("-var n 10").run(t).file("liquid")
	for name, c := range map[string]struct{ setUp, data, longer string }{
		"gb":   {setUp("gb"), read(t, "../bench/data.gb"), "18"},
		"rods": {setUp("rods"), read(t, "../bench/data.rods"), "27"},
		"lj":   {"read_data data.lj\npair_style lj/cut 2.5\npair_coeff 1 1 1 1\n", liquid, "24"},
	} {
		columns := "fx fy fz tqx tqy tqz"
		if name == "lj" {
			columns = "fx fy fz"
		}
		for _, copies := range []string{"1", c.longer} { // the longer boxes are over 400 σ
			j := script(c.setUp + "replicate " + copies + " 1 1\nrun 0\nwrite_dump all custom out.f " + columns +
				" modify sort id header no format float %.10g")
			j.files["data."+name] = c.data
			want := j.with("-var n 1 --precision double").run(t).tables()["out.f"]
			for _, backend := range backends(t) {
				got := j.with("-var n 1 --backend " + backend).run(t).tables()["out.f"]
				for first := 0; first < len(want[0]); first += 3 {
					rms := rmsError(got, want, first)
					if t.Logf("%s × %s on %s, columns from %d: %.1e", name, copies, backend, first,
						rms); !(rms < 1e-5) {
						t.Fail()
					}
				}
			}
		}
	}
}
