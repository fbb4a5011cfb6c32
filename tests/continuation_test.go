package tests

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func TestRestartsContinueToTheBit(t *testing.T) {
	t.Parallel()
	const (
		rest    = "run 90 upto start 0 stop 90\n" + allState
		between = "run 40 start 0 stop 90\nwrite_restart state.*\n"
		npt     = "fix 1 all npt/asphere temp 1 2 0.2 aniso 1 2 0.5\n"
		shear   = "fix 1 all nvt/sllod temp 2 2 0.2\nfix 2 all deform 1 xy erate 0.5 remap v\n"
	)
	periodic := strings.Replace(restartedRods, "p p s", "p p p", 1)
	for name, c := range map[string]struct{ system, fixes, writer string }{
		"between runs":  {restartedRods, restartedFixes, between},
		"during a run":  {restartedRods, restartedFixes, "restart 40 state\n"},
		"periodic":      {periodic, restartedFixes, "restart 40 state\n"},
		"nvt":           {periodic, "fix 1 all nvt/asphere temp 1 2 0.2\n", "restart 40 state\n"},
		"npt":           {periodic, npt, "restart 40 state\n"},
		"npt between":   {periodic, npt, between},
		"shear":         {periodic + "change_box all triclinic\n", shear, "restart 40 state\n"},
		"shear between": {periodic + "change_box all triclinic\n", shear, between},
		"berendsen":     {periodic, restartedFixes + "fix 5 all press/berendsen iso 1 1 5\n", "restart 40 state\n"},
		"on the host": {periodic, restartedFixes +
			"fix 5 all addforce v_pull 0 0\nfix 6 all recenter INIT INIT NULL\n", "restart 40 state\n"},
	} {
		for _, backend := range backends(t) {
			for _, ranks := range []int{0, 3} {
				if backend != "host" && ranks > 0 && name != "during a run" {
					continue
				}
				t.Run(fmt.Sprintf("%s/%s/np%d", name, backend, ranks), func(t *testing.T) {
					t.Parallel()
					first := script(c.system + c.fixes + everyBit + c.writer + rest).on(ranks).
						with("--backend " + backend).run(t)
					again := `read_restart state.40
group pinned type 2
group other type 1
` + c.fixes + everyBit + "restart 40 state\n"
					if c.writer == between {
						again = strings.TrimSuffix(again, "restart 40 state\n")
					}
					second := script(again+rest).reading(first, "state.40").on(ranks).
						with("--backend " + backend).run(t)
					compare(t, endOf(second), endOf(first), 0)
				})
			}
		}
	}
}

// beforeFixes is a job with the data files of the molecules' cases, and one case's script as far as its first fix.
func beforeFixes(t *testing.T, name string) job {
	j := caseJob(t, "../testdata/molecules/"+name+".in")
	setUp, _, _ := strings.Cut(j.files["in"], "\nfix ")
	j.files["in"] = strings.Replace(setUp, "neigh_modify", "#", 1) + "\n"
	return j
}

func (j job) then(text string) job {
	j.files = maps.Clone(j.files)
	j.files["in"] += text
	return j
}

// The file is written on a step on which nothing else is due.
func TestFixesWithAMemoryContinueToTheBit(t *testing.T) {
	t.Parallel()
	const (
		rest = `thermo_style custom step pe lx
thermo_modify format float %.17g
restart 7 state
run 20 upto start 0 stop 20
` + dumpState
		held = "neigh_modify exclude molecule/intra all\n"
		nve  = "fix 1 all nve\n"
	)
	rods, water, fluid := beforeFixes(t, "rigid-rods"), beforeFixes(t, "water-shake"), script(melt)
	for name, c := range map[string]struct {
		system job
		fixes  string
		inCI   bool // on its OpenCL device too, which is slow to compile
	}{
		"rigid": {rods, held +
			"fix 1 all rigid/nvt/small molecule temp 1 2 0.1\nfix 2 all deform 1 x erate 0.1\n", true},
		"rigid langevin": {rods, held +
			"fix 1 all rigid molecule langevin 1 2 1 5\nfix 2 all momentum 1 linear 1 1 1\n", false},
		"settle": {water, "fix 2 all shake 1e-6 99 0 b 1 a 1\nfix 1 all npt temp 300 300 100 iso 1 1 1000\n",
			false},
		"rattle": {water, nve + "fix 2 all rattle 1e-6 99 0 b 1 a 1 solver shake\n", true},
		"ccma":   {water, nve + "fix 2 all rattle 1e-6 99 0 b 1 a 1 solver ccma\n", true},
		"tip4p":  {beforeFixes(t, "water-tip4p"), nve + "fix 2 all shake 1e-6 99 0 b 1 a 1\n", false},
		"mesh": {water.then("pair_style lj/cut/coul/long 8\npair_coeff * * 0.01 1\n"), `kspace_style pppm 1e-4
kspace_modify order 5
fix 1 all npt temp 300 300 100 iso 1 1 100
`, true},
		"waves": {water.then("pair_style coul/long 8\npair_coeff * *\n"),
			nve + "kspace_style ewald 1e-3\nfix 2 all deform 1 x erate 0.01\n", false},
		"vsite": {beforeFixes(t, "kremer-grest"),
			nve + "group s id 2\nfix 2 s vsite 1 avg2 0.5 0.5\nfix 3 all langevin 1 1 1 1\n", false},
		"adapt": {fluid, nve +
			"variable a equal ramp(1,2)\nfix 2 all adapt 5 pair lj/cut epsilon 1 1 v_a scale yes\n", false},
		"random": {fluid, nve +
			"variable e equal normal(0,1,3)\nvariable a atom normal(0,1,5)\nfix 2 all addforce v_a v_e 0\n", false},
		"shared forces": {script(restartedRods), "fix 1 all nve/asphere\n", true},
		"dynamic group": {fluid, nve +
			"region r sphere 3 3 3 2.4 units box\ngroup d dynamic all region r every 10\nfix 2 d viscous 1\n", false},
		"balance": {fluid.then("change_box all x delta 0 4 boundary f p p\n"),
			nve + "fix 2 all wall/reflect xlo EDGE\nfix 3 all balance 5 1 shift xyz 10 1\n", false},
	} {
		for _, backend := range slices.Compact(backends(t)) {
			for precision, ranks := range map[string]int{"mixed": 0, "single": 0, "double": 3} {
				if backend != "host" && (precision != "mixed" || !c.inCI && !testenv.OnGPU()) {
					continue
				}
				t.Run(fmt.Sprintf("%s/%s/%s/np%d", name, backend, precision, ranks), func(t *testing.T) {
					t.Parallel()
					flags := "--backend " + backend + " --precision " + precision
					if name == "shared forces" && backend != "host" {
						flags += " -pk gpu 1 split 0.6"
					}
					first := c.system.then(c.fixes + rest).on(ranks).with(flags).run(t)
					second := script("read_restart state.7\n"+c.fixes+rest).reading(first, "state.7").on(ranks).
						with(flags).run(t)
					compare(t, endOf(second), endOf(first), 0)
				})
			}
		}
	}
}

// What the file remembers must give way to a script that has changed: the run is then as one from a file
// written between runs.
func TestAChangedScriptStartsAfresh(t *testing.T) {
	t.Parallel()
	const (
		rigid  = "fix 1 all rigid/small molecule\n"
		sphere = `region r sphere 3 3 3 %v units box
group d dynamic all region r every 99
fix 1 all nve
fix 2 d viscous 1
`
		rest = "thermo_style custom pe\nthermo_modify format float %.17g\nrun 5\n" + dumpState
	)
	rods := beforeFixes(t, "rigid-rods")
	for _, c := range []struct {
		system        job
		before, after string
	}{
		{rods, rigid, "fix 1 all rigid/small molecule force * off on on\n"},
		{rods, rigid, rigid + "unfix 1\n" + rigid},
		{rods, rigid, "group first molecule 1:18\nfix 1 first rigid/small molecule\n"},
		{rods, "neigh_modify exclude type 1 1\n" + rigid, rigid},
		{script(melt), fmt.Sprintf(sphere, 2), fmt.Sprintf(sphere, 3)},
	} {
		first := c.system.then(c.before + `thermo_style custom pe
restart 7 during unused
run 7
write_restart between`).with("--backend host --precision double").run(t)
		from := func(file string) tables {
			return script("read_restart "+file+"\n"+c.after+rest).reading(first, file).with("--precision double").
				run(t).tables()
		}
		compare(t, from("during"), from("between"), 1e-10)
	}
}

func TestSavedForcesAreOnlyUsedIfNothingChanged(t *testing.T) {
	t.Parallel()
	const fixes = restartedFixes + "variable g equal 1\nvariable f equal v_g\nfix 5 all addforce v_f 0 0\n"
	first := script(restartedRods + fixes + `restart 5 state
run 5
write_restart after
restart 1 state
minimize 0 0 1 100`).run(t)
	for change, kept := range map[string]bool{
		"": true, "pair_coeff 1 1 1 1 1 1 0.2 1 1 0.2": true, "fix 6 all momentum 5 angular": true,
		"pair_coeff 1 1 2 1 1 1 0.2 1 1 0.2": false, "unfix 3": false, "fix 2 all langevin 3 3 0.5 7 angmom 1": false,
		"variable g equal 2":   false,
		"velocity all scale 1": false, "group pinned id 1:9": false, "set atom 3 x 1": false, "timestep 0.001": false,
		"clear\nread_restart after\n" + fixes: false, "clear\nread_restart state.6\n" + fixes: false,
	} {
		r := script("read_restart state.5\n"+fixes+change+"\nrun 0").
			reading(first, "state.5", "state.6", "after").run(t)
		if strings.Contains(r.output, "Continuing with the forces") != kept {
			t.Errorf("after %q, the forces should be kept: %v", change, kept)
		}
	}
}
