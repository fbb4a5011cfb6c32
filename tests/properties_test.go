package tests

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/geom"
)

var mixtures = flag.Int("mixtures", 8, "how many random systems TestRandomMixturesOnAnyRanks tries")

// randomMixture is a script for particles of up to three types, of which some are ellipsoids.
// Seeds take the kinds of box in turn.
func randomMixture(seed int, random *rand.Rand) (text string, open bool) {
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*random.Float64() }
	boundary, size := []string{"p p p", "s s s", "p s p", "p p p"}[seed%4], geom.Vec3{between(4, 14), between(6, 14),
		between(6, 14)}
	if seed%8 == 1 {
		boundary = "s p p" // the tilted faces shrink
	}
	shape := fmt.Sprintf("block -1 %g 0 %g -3 %g", size[0]-1, size[1], size[2]-3)
	if seed%4 == 3 || seed%8 == 1 {
		shape = fmt.Sprintf("prism%s %g %g %g", shape[5:], size[0]*between(-0.5, 0.5), size[0]*between(-0.5, 0.5),
			size[1]*between(-0.5, 0.5))
	}
	types, ellipsoids := 1+random.IntN(3), seed%3 != 0
	text = fmt.Sprintf("atom_style ellipsoid\nboundary %s\nregion box %s\ncreate_box %d box\n", boundary, shape, types)
	text += map[bool]string{true: "pair_style gayberne 1 1 2 3\n", false: "pair_style lj/cut 3\n"}[ellipsoids]
	for kind := 1; kind <= types; kind++ {
		text += fmt.Sprintf("create_atoms %d random %d %d NULL overlap 1.5 maxtry 99\n", kind,
			int(size[0]*size[1]*size[2]*0.15)/types, 1+random.IntN(9999))
		wells := ""
		if ellipsoids {
			wells = "1 1 1 1 1 1"
			if kind != 2 {
				wells = fmt.Sprintf("1 %g %g 1 %[1]g %[2]g", between(0.5, 1), between(0.2, 1))
				text += fmt.Sprintf("set type %d shape 1 %g %g\nset type %[1]d quat/random 5\n", kind, between(1, 1.2),
					between(1.2, 1.5))
			}
		}
		text += fmt.Sprintf("set type %d mass %g\npair_coeff %[1]d %[1]d %[3]g %g %s %g\n", kind, between(0.5, 3),
			between(0.5, 1), between(0.8, 1), wells, between(2, 3.5))
	}
	integrator := "fix 1 all nve\n"
	if ellipsoids { // the spheres get a size, so that they too can turn
		integrator = "set type 2 shape 1 1 1\nfix 1 all nve/asphere\n"
		if types < 2 {
			integrator = "fix 1 all nve/asphere\n"
		}
	}
	return text + integrator + `velocity all create 3 1 mom no
timestep 0.002
dump 1 all custom 300 state.* id mass xu yu zu vx vy vz angmomx angmomy angmomz fx fy fz tqx tqy tqz
dump_modify 1 sort id format float %.17g
run 300
`, boundary == "s s s"
}

type mixtureState struct {
	ids               []float64
	forces            [][]float64
	momentum, angular geom.Vec3
}

func (r result) mixtureAt(step int) (s mixtureState) {
	_, particles, _ := strings.Cut(r.file(fmt.Sprint("state.", step)), "ITEM: ATOMS")
	for _, row := range numberRows(particles) {
		momentum := geom.Vec3(row[5:8]).Scale(row[1])
		s.ids, s.forces = append(s.ids, row[0]), append(s.forces, row[11:])
		s.momentum = s.momentum.Add(momentum)
		s.angular = s.angular.Add(geom.Vec3(row[2:5]).Cross(momentum)).Add(geom.Vec3(row[8:11]))
	}
	return s
}

func TestRandomMixturesOnAnyRanks(t *testing.T) {
	t.Parallel()
	devices := slices.Compact(backends(t))
	for seed := range *mixtures {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 7))
			text, open := randomMixture(seed, random)
			want := script(text).with("--precision double").run(t).mixtureAt(0)
			grid := [][3]int{{2, 1, 1}, {1, 3, 1}, {1, 2, 2}, {4, 1, 1}, {1, 1, 5}, {3, 2, 1}}[random.IntN(6)]
			j := script(fmt.Sprintln("processors", grid[0], grid[1], grid[2]) + text).with("--precision double").
				on(grid[0] * grid[1] * grid[2])
			if seed == 1 || seed >= 8 && seed%2 == 1 {
				j = j.with("--backend " + devices[len(devices)-1])
			}
			r := j.run(t)
			first, last := r.mixtureAt(0), r.mixtureAt(300)
			compare(t, tables{"forces": first.forces}, tables{"forces": want.forces}, 1e-12)
			for k, id := range last.ids {
				if id != float64(k+1) || len(last.ids) != len(want.ids) {
					t.Fatalf("place %d of %d holds particle %g, of %d", k+1, len(last.ids), id, len(want.ids))
				}
			}
			drift, twist := last.momentum.Sub(first.momentum).Norm(), last.angular.Sub(first.angular).Norm()
			if len(want.ids) < 10 || !(drift < 1e-10) || open && !(twist < 1e-9) {
				t.Errorf("of %d particles, momentum changes by %g, and angular momentum by %g:\n%s", len(want.ids),
					drift, twist, text)
			}
		})
	}
}

// A run must not depend on the step that it starts from, if that is a multiple of every period.
func TestStepsPassTwoToThe31(t *testing.T) {
	t.Parallel()
	const body = `reset_timestep ${first}
fix 2 all langevin 1 2 1 7
fix 3 all ave/time 2 5 10 c_thermo_temp file out.average
fix 4 all momentum 5 linear 1 1 1
variable push equal ramp(0,0.1)+(step-${first})/999
fix 5 all addforce v_push 0 0 every 2
dump 1 all custom 20 frame.* id x vx
dump_modify 1 sort id
restart 30 state
thermo 10
thermo_style custom elapsed temp pe press f_3
run 40
clear
read_restart state.*
fix 1 all npt temp 1 2 1 iso 1 2 5
variable since equal step-${first}
thermo_style custom v_since temp pe vol
run 20
unfix 1
fix 1 all nve
fix 2 all deform 5 x erate 0.1
run 10
minimize 0 0 3 9
`
	for _, backend := range slices.Compact(backends(t)) {
		from := func(first int64) tables {
			r := script(melt + body).with(fmt.Sprint("--backend ", backend, " -var first ", first)).run(t)
			found := r.tables()
			for _, row := range found["out.average"] {
				row[0] -= float64(first)
			}
			found["frame"] = numberRows(r.file(fmt.Sprint("frame.", first+40)))
			found["frame"][0][0] -= float64(first)
			return found
		}
		want := from(0)
		compare(t, from(math.MaxInt32/60*60), want, 0) // 8 steps short of it
		if backend == "host" {
			compare(t, from(math.MaxUint32/60*60), want, 0)
		}
	}
}
