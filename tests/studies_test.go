package tests

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
)

// averages checks the mean of each column of thermo output, after the first rows.
func (r result) averages(skipped int, want, tolerance []float64) {
	r.t.Helper()
	rows := r.tables()["thermo"][skipped:]
	for k := range want {
		mean := 0.0
		for _, row := range rows {
			mean += row[k] / float64(len(rows))
		}
		if r.t.Log(k+1, mean); !(math.Abs(mean-want[k]) <= tolerance[k]) {
			r.t.Errorf("the mean of column %d is %v, want %v within %v", k+1, mean, want[k], tolerance[k])
		}
	}
}

// Free ellipsoids at rest, of two kinds.
const gas = `atom_style ellipsoid
lattice sc 0.1
region box block 0 8 0 8 0 8
create_box 2 box
create_atoms 1 box
set group all type/fraction 2 0.5 1
set type 1 shape 1 1.5 3 mass 1
set type 2 shape 2 1 1 mass 7
set group all quat/random 2
group heavy type 2
fix 1 all nve/asphere
compute all all temp
compute rot all temp/asphere dof rotate
compute heavy heavy temp
compute_modify all extra/dof 0
compute_modify rot extra/dof 0
compute_modify heavy extra/dof 0
`

// A row of 512 particles scatters by 3.6%, so the mean of 200 independent ones does by 0.26%.
func TestLangevinEquipartition(t *testing.T) {
	t.Parallel()
	const sample = "thermo_style custom c_all c_rot c_heavy\nthermo 20\nrun 4200\n"
	plane := "dimension 2\n" + strings.NewReplacer("sc 0.1", "sq 0.1", "0 8 0 8 0 8", "0 32 0 48 -0.5 0.5").Replace(gas)
	for name, c := range map[string]struct {
		text string
		want []float64
	}{
		"plain": {gas + "fix 2 all langevin 1.5 1.5 0.1 7 angmom 1.7 scale 2 0.5\n", []float64{1.5, 1.5, 1.5}},
		"real units": {"units real\n" + strings.Replace(gas, "sc 0.1", "sc 4", 1) +
			"fix 2 all langevin 300 300 20 7 angmom 1 zero yes\n", []float64{300, 300, 300}},
		"ramp": {gas + "fix 2 all langevin 1 3 0.1 7 angmom 1\n", []float64{2.04, 2.04, 2.04}},
		"bias": {gas + "fix 2 all langevin 1.5 1.5 0.1 7 angmom 1\ncompute xz all temp/partial 1 0 1\n" +
			"fix_modify 2 temp xz\n", []float64{1, 1.5, 1}},
		"plane":    {plane + "fix 2 all langevin 1.5 1.5 0.1 7 angmom 1\n", []float64{1.5, 1.5, 1.5}},
		"variable": {gas + "fix 2 all langevin v_t 0 0.1 7 angmom 1\nvariable t equal 2\n", []float64{2, 2, 2}},
		"per atom": {gas + `fix 2 all langevin v_t 0 0.1 7 angmom 1
variable t atom 1+2*(id%2)
group heavy clear
group heavy id 1:512:2
`, []float64{2, 2, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script(c.text+sample).run(t).averages(11, c.want, []float64{0.012 * c.want[0], 0.012 * c.want[1],
				0.016 * c.want[2]})
		})
	}
}

// If the forces that start a run had noise of their own, runs of one step would reach half the temperature.
func TestLangevinOverManyShortRuns(t *testing.T) {
	t.Parallel()
	script(gas+"fix 2 all langevin 1.5 1.5 0.1 7 angmom 1\nthermo_style custom c_all c_rot\n"+
		strings.Repeat("run 1 post no\nreset_timestep 0\n", 600)).
		run(t).averages(200, []float64{1.5, 1.5}, []float64{0.06, 0.06})
}

// NIST's reference values for the Lennard-Jones liquid.
func TestLangevinGivesTheReferenceLiquid(t *testing.T) {
	t.Parallel()
	script(`lattice fcc 0.86
region box block 0 5 0 5 0 5
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 4 1
pair_style lj/cut 3
pair_coeff 1 1 1 1
pair_modify tail yes
fix 1 all nve
fix 2 all langevin 2.5 0.85 0.3 5
thermo_style custom pe press
run 2000
fix 2 all langevin 0.85 0.85 0.3 6
thermo 20
run 13000
`).run(t).averages(52, []float64{-6.03, 1.27}, []float64{0.015, 0.08})
}

func TestLangevinNoiseIsTheSameEverywhere(t *testing.T) {
	t.Parallel()
	j := script(rods + `pair_coeff 1 1 1 1 1 1 0.2 1 1 0.2
fix 1 all nve/asphere
fix 2 all langevin 1 2 0.5 7 angmom 2 zero yes tally yes
compute rot all erotate/asphere
thermo_style custom temp pe c_rot f_2
thermo_modify format float %.12g
run 60
write_dump all custom out.v vx vy vz modify format float %.12g sort id header no
`).with("--precision double")
	want := j.run(t).tables()
	var momentum float64
	for _, v := range want["out.v"] {
		momentum += v[0] + v[1] + v[2]
	}
	if math.Abs(momentum) > 1e-9 || want["thermo"][1][0] < 0.5 {
		t.Errorf("zero yes leaves the momentum %v, at the temperature %v", momentum, want["thermo"][1][0])
	}
	for _, backend := range backends(t) {
		compare(t, j.on(3).with("--backend "+backend).run(t).tables(), want, 1e-9)
	}
}

// The work is exact for free particles but for terms in the square of the timestep.
func TestLangevinTallyConservesEnergy(t *testing.T) {
	t.Parallel()
	script(gas+`fix 2 all langevin 2 2 1 7 tally yes
thermo_style custom econserve ke
run 1000`).run(t).averages(1, []float64{0, 3}, []float64{0.02, 0.4})
}

func TestFixesOnEmptyRanksAndGroups(t *testing.T) {
	t.Parallel()
	text := strings.NewReplacer("region box block 0 4 0 4 0 4",
		"region box block -1 15 -1 15 -1 15\nregion corner block 0 2 0 2 0 2",
		"create_atoms 1 box", "create_atoms 1 region corner", "fix 1 all nve",
		"group none empty\nvariable t atom 1+x/9").Replace("boundary f f f\n" + melt)
	columns := "temp pe"
	for k, style := range []string{"nve/limit 0.01", "wall/lj93 xlo EDGE 1 1 2.5", "wall/reflect ylo -0.01",
		"addforce v_t 0 0", "aveforce 1 NULL NULL",
		"setforce NULL NULL 0.1", "addtorque 1 2 3", "gravity 1 chute 20", "viscous 0.1", "spring/self 1",
		"spring tether 1 2 2 2 0.1",
		"momentum 2 linear 1 1 1 angular rescale", "recenter NULL NULL INIT", "langevin v_t 1 1 3 zero yes tally yes",
		"temp/berendsen 1 1 1", "temp/rescale 5 1 1 0 0.5"} {
		text += fmt.Sprintf("fix a%d all %s\nfix n%[1]d none %[2]s\n", k, style)
		switch strings.Fields(style)[0] {
		case "wall/reflect", "viscous", "momentum":
		case "aveforce", "setforce":
			columns += fmt.Sprintf(" f_a%d[1] f_n%[1]d[1]", k)
		default:
			columns += fmt.Sprintf(" f_a%d f_n%[1]d", k)
		}
	}
	text += "thermo_style custom " + columns + "\nthermo_modify format float %.12g\nthermo 10\nrun 20\n"
	want := script(text).with("--precision double").run(t).tables()
	for _, backend := range backends(t) {
		compare(t, script(text).on(4).with("--precision double --backend "+backend).run(t).tables(), want, 1e-9)
	}
	compare(t, script(text).with("--precision single").run(t).tables(), want, 1e-2)
}

func TestConstantFixesLeaveTheHostFree(t *testing.T) {
	t.Parallel()
	text := melt + "neigh_modify once yes\ntimestep 0.001\n"
	for k, style := range []string{"wall/harmonic xlo -5 0.1 0 6 pbc yes", "addforce 1 0 0", "aveforce 1 NULL NULL",
		"setforce NULL NULL 0", "addtorque 1 2 3",
		"gravity 1 chute 20", "viscous 0.1", "spring/self 1", "spring tether 1 2 2 2 0.1",
		"momentum 2 linear 1 1 1 angular rescale", "recenter INIT NULL NULL",
		"langevin 1 2 1 3 zero yes tally yes", "temp/berendsen 1 2 1", "temp/rescale 5 1 2 0 0.5"} {
		text += fmt.Sprintf("fix a%d all %s\n", k, style)
	}
	for _, backend := range backends(t)[1:] {
		r := script(text + "run 20\nrun 200").with("--timing-json times --backend " + backend).run(t)
		waits := regexp.MustCompile(`"device_waits": \d+`).FindAllString(r.file("times"), -1)
		if len(waits) != 2 || waits[0] != waits[1] {
			t.Errorf("on %s, a short and a long run have %v", backend, waits)
		}
	}
}

func TestBadFixes(t *testing.T) {
	t.Parallel()
	slab := "boundary p p f\n" + melt
	for name, c := range map[string][2]string{
		"periodic wall": {melt + "fix 2 all wall/lj93 zlo -1 1 1 2", `zlo wall lies across a periodic axis`},
		"wall twice":    {slab + "fix 2 all wall/reflect zlo -1 zlo -2", `zlo wall is given twice`},
		"on the wall": {slab + "fix 2 all wall/lj93 zlo EDGE 1 1 2\nrun 1",
			`step 0: particle \d+, at 0, is on or behind the zlo wall`},
		"through a wall": {slab + "fix 2 all wall/harmonic zlo -0.01 0.01 0 1\nrun 100", `step \d: .*particles? \d+`},
		"no variable":    {melt + "fix 2 all addforce v_f 0 0\nrun 1", `variable "f" is not defined`},
		"atom variable": {melt + "variable f atom x\nfix 2 all aveforce v_f 0 0\nrun 1",
			`variable f, which is atom-style`},
		"points": {melt + "fix 2 all langevin 1 1 1 1 angmom 1\nrun 1", `angmom needs atom_style ellipsoid`},
		"negative target": {melt + "variable t equal 1-step\nfix 2 all langevin v_t 1 1 1\nrun 5",
			`step 2: variable t gives a thermostat the temperature -1`},
		"at rest": {melt + `pair_style none
velocity all set 0 0 0
fix 2 all temp/berendsen 1 1 1
run 5`, `temperature of zero`},
		"no direction": {melt + "fix 2 all gravity 1 vector 0 0 0\nrun 1", `direction of fix gravity is zero`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script(c[0]).refused(t, c[1])
			if strings.Contains(name, " wall") {
				script(c[0]).on(2).refused(t, c[1])
			}
		})
	}
}
