package tests

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const fluidOfRods = `atom_style ellipsoid
lattice sc 0.1
region box prism 0 6 0 6 0 6 0 0 0
create_box 1 box
create_atoms 1 box
set type 1 shape 1 1 2 quat/random 3
velocity all create 1.5 1 loop geom
pair_style gayberne 1 1 2 3
pair_coeff 1 1 1 1 1 1 0.3 1 1 0.3
timestep 0.002
thermo_style custom vol pe press
thermo_modify format float %.13g
`

// A run of no steps builds its lists afresh, so it shows whether the last step's were whole.
func TestListsAndGhostsFollowABoxThatShrinksALot(t *testing.T) {
	t.Parallel()
	for _, backend := range backends(t) {
		for _, ranks := range []int{0, 4} {
			for _, shape := range []string{"block 0 6 0 6 0 6", "prism 0 6 0 6 0 6 1 -2 2"} {
				steps := map[bool]string{true: "100", false: "50"}[ranks == 0 || backend == "host"]
				j := script(strings.Replace(fluidOfRods, "prism 0 6 0 6 0 6 0 0 0", shape, 1) +
					"fix 1 all npt/asphere temp 1.5 1.5 0.1 iso 5 5 0.2\n" +
					strings.Repeat("run "+steps+"\nrun 0\n", 4))
				rows := j.on(ranks).with("--precision double --backend " + backend).run(t).tables()["thermo"]
				for k := 1; k < len(rows); k += 3 {
					compare(t, tables{"thermo": rows[k : k+1]}, tables{"thermo": rows[k+1 : k+2]}, 1e-10)
				}
				if last := rows[len(rows)-1][0]; last > rows[0][0]/3 {
					t.Errorf("%s, %d ranks: the volume only went from %g to %g", backend, ranks, rows[0][0], last)
				}
			}
		}
	}
}

func TestShearLosesNothingOnSeveralRanks(t *testing.T) {
	t.Parallel()
	j := script(strings.Replace(melt, "fix 1 all nve", `change_box all triclinic
fix 1 all nvt/sllod temp 1 1 0.1
fix 2 all deform 1 xy erate 2 remap v`, 1) +
		`thermo_style custom atoms xy temp pe pxy
thermo_modify format float %.13g
thermo 40
run 180
`).with("--precision double")
	want := j.run(t).tables()
	for _, backend := range backends(t) {
		compare(t, j.on(4).with("--backend "+backend).run(t).tables(), want, 1e-7)
	}
	// It has sheared by 1.8 boxes, through two flips.
	if last := want["thermo"][len(want["thermo"])-1]; last[0] != 256 || math.Abs(last[1]+0.2*4*math.Cbrt(5)) > 1e-9 ||
		last[4] > -1 {
		t.Errorf("it ends with %v", last)
	}
}

func TestWhereARunPausesLeavesItsBitsAlone(t *testing.T) {
	t.Parallel()
	for _, backend := range backends(t) {
		for _, style := range []string{"nvt/asphere temp 1 2 0.1", "npt/asphere temp 1 2 0.1 tri 1 1 0.5"} {
			state := func(every string) string {
				return script(fluidOfRods + "fix 1 all " + style + "\nthermo " + every + "\nrun 40\n" + dumpState).
					with("--backend " + backend).run(t).file("out.state")
			}
			if diff := cmp.Diff(state("0"), state("7")); diff != "" {
				t.Errorf("%s, %s: %.400s", backend, style, diff)
			}
		}
	}
}

func TestStressEnergyIsConserved(t *testing.T) {
	t.Parallel()
	rows := script(strings.Replace(melt, "fix 1 all nve",
		`change_box all triclinic xy final 1 yz final -0.5 remap units box
pair_modify shift yes
timestep 0.001
fix 1 all npt temp 1 1 0.2 x 1 1 1 y 2 2 1 z 1 1 1 xy 1 1 1 xz -1 -1 2 yz 0.5 0.5 1`, 1) +
		"thermo_style custom econserve ecouple\nthermo 100\nrun 600").with("--precision double").
		run(t).tables()["thermo"]
	if last := rows[len(rows)-1]; math.Abs(last[0]-rows[0][0]) > 3e-4 || math.Abs(last[1]) < 0.01 {
		t.Errorf("it goes from %v to %v", rows[0], last)
	}
}

func TestTorquesAreClearedWithNoPairStyle(t *testing.T) {
	t.Parallel()
	for _, backend := range backends(t) {
		rows := script(fluidOfRods + `displace_atoms all random 0.2 0.2 0.2 1
fix 1 all nve/asphere
compute t all property/atom tqx angmomx
compute sum all reduce sumabs c_t[*]
thermo_style custom c_sum[*]
run 5
pair_style none
run 5`).with("--backend " + backend).
			run(t).tables()["thermo"]
		if rows[1][0] == 0 || rows[2][0] != 0 || rows[3][0] != 0 || rows[3][1] != rows[1][1] {
			t.Errorf("%s: %v", backend, rows)
		}
	}
}

func TestMinimizationIsInDoubleWhateverThePrecision(t *testing.T) {
	t.Parallel()
	const path = "../testdata/scripts/lj-minimize.in"
	for _, backend := range backends(t) {
		for precision, ranks := range map[string]int{"mixed": 2, "single": 0} {
			j := caseJob(t, path).on(ranks).with("--backend " + backend + " --precision " + precision)
			j.files["in"] += "fix 1 all nve\nrun 30\nprint \"$(pe)\" append out.energy"
			r := j.run(t)
			contains(t, r.output, "Stopping criterion = force tolerance")
			got, want := r.tables()["out.energy"], expected(t, path)["out.energy"][1][0]
			if math.Abs(got[1][0]-want) > 2e-9 || math.Abs(got[2][0]-want) > map[string]float64{"mixed": 1e-5,
				"single": 1e-3}[precision] {
				t.Errorf("%s, %s: %v, want %v", backend, precision, got, want)
			}
		}
	}
}

func TestEnsemblesOnEmptyGroupsAndRanks(t *testing.T) {
	t.Parallel()
	const pair = `atom_style molecular
region box block 0 30 0 30 0 30
create_box 1 box bond/types 1
mass 1 1
create_atoms 1 single 3 3 3
create_atoms 1 single 4.2 3 3
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
bond_style harmonic
bond_coeff 1 1 1
velocity all create 1 1
group none empty
thermo_style custom pe ke vol ecouple
`
	text := pair
	for _, group := range []string{"none", "all"} {
		for _, style := range []string{"nvt temp 1 1 1", "npt temp 1 1 1 iso 0 0 9", "press/berendsen iso 0 0 9",
			"deform 1 x erate 0.1", "shake 1e-6 9 0 b 1", "rigid single"} {
			text += "fix 1 " + group + " " + style + "\nrun 3\nunfix 1\n"
		}
	}
	j := script(text + "minimize 0 0 3 9").with("--precision double")
	compare(t, j.on(4).run(t).tables(), j.run(t).tables(), 1e-7)
}

func TestTimeoutEndsARunAndSkipsTheNext(t *testing.T) {
	r := script(melt + `timer timeout 0:00:01
run 1000000000
variable stopped equal $(step)
run 10
print "$(step-v_stopped) $(timeremain)" file out.a
timer timeout off
run 10
print $(step-v_stopped) append out.a`).on(2).run(t)
	if contains(t, r.output, "Wall time limit reached"); r.file("out.a") != "0 0\n10\n" {
		t.Errorf("got %q", r.file("out.a"))
	}
}

func TestBadDynamics(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{melt + "fix 2 all nvt/asphere temp 1 1 1", `fix nvt/asphere needs atom_style ellipsoid`},
		{fluidOfRods + "set atom 9 shape 0 0 0\nfix 2 all npt/asphere temp 1 1 1 iso 1 1 1",
			`fix npt/asphere needs ellipsoids, but particle 9 is a point`},
		{melt + "fix 2 all npt temp 1 1 1", `npt needs temp and a pressure`},
		{melt + "fix 2 all npt temp 1 1 1 tri 1 1 1", `needs a triclinic box`},
		{melt + "fix 2 all nph x 1 1 1 y 2 2 1 couple xy", `coupled axes need the same`},
		{melt + "fix 2 all nph iso 1 1 1\nfix 3 all deform 1 x scale 2\nrun 1", `two fixes change the box's x`},
		{melt + "fix 2 all nvt/sllod temp 1 1 1\nrun 1", `needs a fix deform with remap v`},
		{melt + "pair_style hybrid lj/cut 2 soft 1\npair_coeff 1 1 lj/cut 1 1\nrun 0",
			`lists soft, but no pair_coeff uses it`},
		{melt + "pair_style coul/cut 2\npair_coeff * *\nrun 0", `needs an atom style with charges`},
	} {
		script(c[0]).refused(t, c[1])
	}
}
