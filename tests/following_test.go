package tests

import (
	"fmt"
	"testing"
)

// variablesOfEachKind are those that kernels evaluate.
const variablesOfEachKind = `compute t all temp/com
compute r all reduce ave vx
variable clock equal 1+0.1*sin(step/100)+ramp(0,0.1)
variable drift equal -0.1*vcm(all,x)+1e-3*(gyration(all)+x[1]+c_r)
variable warm equal c_t+0.01*temp
variable low equal zlo-3+0.01*v_clock
variable each atom v_drift*x/lx
`

func TestVariablesNeitherWaitNorCopy(t *testing.T) {
	t.Parallel()
	const extra = 100 // steps
	text := melt + variablesOfEachKind + "neigh_modify once yes\ntimestep 1e-4\ngroup g dynamic all var each\n"
	for k, style := range []string{"addforce v_clock v_drift v_each", "gravity v_clock chute v_warm",
		"wall/harmonic zlo v_low v_clock 0 4 pbc yes units box", "indent 1 sphere 0 0 v_drift v_clock",
		"langevin v_clock 1 1 3", "temp/berendsen v_warm 1 1", "heat 1 v_clock"} {
		text += fmt.Sprintf("fix a%d all %s\n", k, style)
	}
	text += fmt.Sprintf("run 10\nrun 10\nrun %d\n", 10+extra)
	check := func(j job) {
		runs := j.with("--threads 1 --timing-json timing.json").run(t).timing()
		short, long := runs[1].Ranks[0], runs[2].Ranks[0]
		// A batch of at least three steps fetches a report of 32 bytes.
		if waits, bytes := long.DeviceWaits-short.DeviceWaits, long.BusBytes-short.BusBytes; waits != 0 ||
			bytes > 32*extra/3 {
			t.Errorf("%s: %d more steps took %d more waits and %d more bytes", j.flags, extra, waits, bytes)
		}
	}
	check(script(text).on(2).with("--halo peer"))
	for _, backend := range backends(t)[1:] {
		check(script(text).with("--backend " + backend))
	}
}

func TestVariablesOfTheClockDoNotMakeTheHostWait(t *testing.T) {
	t.Parallel()
	runs := script(melt + variablesOfEachKind + `timestep 1e-4
region ball sphere 1 1 1 v_clock
fix 2 all addforce 1 0 0 region ball
fix 3 all adapt 1 pair lj/cut epsilon 1 1 v_clock
fix 4 all deform 1 x variable v_clock v_clock remap none
variable clock equal 1e-4*step
fix 5 all wall/lepton zlo -2 v_clock*r 3 pbc yes
pair_style hybrid/scaled v_clock lj/cut 2 1 lepton 2
pair_coeff 1 1 lj/cut 1 1
pair_coeff 1 1 lepton v_clock/r
run 10
run 10
run 60`).on(2).with("--threads 1 --halo peer --timing-json timing.json").run(t).timing()
	if short, long := runs[1].Ranks[0].DeviceWaits, runs[2].Ranks[0].DeviceWaits; short != long {
		t.Errorf("a short run waits %d times, and a long one %d", short, long)
	}
}

// A function of the host makes it evaluate all the variables of a fix.
func TestKernelsAndTheHostFollowVariablesAlike(t *testing.T) {
	t.Parallel()
	run := func(zero string) tables {
		return script(melt + variablesOfEachKind + `variable knob internal 0.1
variable push equal v_knob*v_clock+` + zero + `
variable well atom v_push*(x-xcm(all,x))^2
variable slope atom -2*v_push*(x-xcm(all,x))
variable target equal v_warm+` + zero + `
fix 2 all addforce v_slope 0 0 energy v_well
fix_modify 2 energy yes
fix 3 all controller 4 1 1 0 0 c_t 1 knob
thermo_style custom step temp pe f_2[1] v_knob
thermo_modify format float %.12g
minimize 0 0 3 30
run 10
unfix 1
fix 1 all gjf v_target 1 1 7
run 10`).with("--precision double").run(t).tables()
	}
	compare(t, run("0"), run("0*stagger(2,1)"), 1e-9)
}

func TestAFaultInAVariableNamesItsStep(t *testing.T) {
	t.Parallel()
	const pole = "variable d equal 7-step\nvariable f equal 1e-3/v_d\n"
	const message = `step 7: variable f: / has no finite value for \[0.001 0\]`
	for name, c := range map[string][2]string{
		"force": {pole + "fix 2 all addforce v_f 0 0\nrun 50", message},
		"per atom": {pole + "variable a atom x*v_f\nfix 2 all addforce v_a 0 0\nrun 50",
			`step 7: variable a: variable f: /`},
		"path": {pole + "unfix 1\nfix 2 all move variable v_f NULL NULL NULL NULL NULL\nrun 50", message},
		"last step": {"variable t equal 6.5-step\nfix 2 all temp/berendsen v_t 1 1\nrun 7",
			`step 7: variable t gives a thermostat the temperature -0.5`},
		"first step": {"variable z equal ln(step)\nfix 2 all wall/lj93 zlo v_z 1 1 2 pbc yes\nrun 1",
			`step 0: variable z: ln has no finite value`},
		"moving wall": {"variable z equal -3+4*(step>4)\nfix 2 all wall/lj93 zlo v_z 1 1 2 pbc yes units box\nrun 50",
			`step 5: particle \d+, at \S+, is on or behind the zlo wall of fix wall/lj93, at 1\b`},
		"no atom": {"variable f equal x[999]\nfix 2 all addforce v_f 0 0\nrun 1", `step 0: .*no atom with that ID`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script(melt+c[0]).refused(t, c[1])
			if name == "force" {
				script(melt+c[0]).on(2).with("--halo peer").refused(t, c[1])
			}
		})
	}
}
