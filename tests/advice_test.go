package tests

import (
	"regexp"
	"strings"
	"testing"
)

func TestWarningsComeOnceAndOnlyForMistakes(t *testing.T) {
	t.Parallel()
	const (
		nve    = "fix move all nve/asphere\n"
		nvt    = "fix move all nvt/asphere temp 2 2 0.1\n"
		second = "set atom 1*49 type 2\n"
	)
	for _, c := range []struct{ commands, warning string }{
		{nve, ""},
		{nve + "set type 1 shape 3 1 1\npair_coeff * * 1 1 0.2 1 1 0 0 0",
			`uniaxial about body x.* by 0\.693\..*shape to 1 1 3`},
		{nve + "set type 1 shape 1 3 1\npair_coeff * * 1 1 1 0.2 1 0 0 0\npair_style gayberne 1 0 2 4", ""},
		{nve + "pair_coeff * * 1 1 0.2 1 1 0 0 0", `along body z.*along body x.*depths as 1 1 0\.2`},
		{nve + "set type 1 shape 1 1.1 3\npair_coeff * * 1 1 0.2 1 1 0 0 0", ""},
		{nvt, `about 20% hot.*temp/uniaxial.*fix_modify move temp`},
		{"fix move all npt/asphere temp 2 2 0.1 iso 1 1 1\nfix_modify move press thermo_press", `about 20% hot`},
		{"fix move all nph/asphere iso 1 1 1",
			`counts the kinetic energy of rotation as pressure.*fix_modify move press thermo_press`},
		{"fix move all nph/asphere iso 1 1 1\nfix_modify move press thermo_press", ""},
		{nvt + "compute_modify move_temp extra/dof 150", ""},
		{nvt + "fix_modify move temp thermo_temp", ""},
		{nvt + "set type 1 angmom 0 0 0.45", ""},
		{nvt + "fix stir all langevin 2 2 1 1 angmom 1", ""},
		{nvt + "set type 1 shape 1 1.1 3", ""},
		{nvt + second + "set type 2 shape 1 1 1\npair_coeff 2 2 1 1 1 1 1 0 0 0", `about 39% hot.*extra/dof 248`},
		{nve + "pair_modify shift yes", `ellipsoids ignore it.*Leave it out`},
		{nve + "pair_modify shift yes\nset type 1 shape 1 1 1\npair_coeff * * 1 1 1 1 1 0 0 0", ""},
		{nve + "pair_style gayberne 1 1 2 2.5\npair_coeff * * 1 1 0 0 0 0 0 0",
			`cutoff 2\.5 of types 1 and 1.*out to 3\.12.*about 4`},
		{nve + "pair_coeff * * 1 1 0 0 0 0 0 0 3.12", ""},
		{nve + "pair_coeff 1 2 1 1 1 1 1 0 0 0", `overwrites the well depths of type 1, 1 1 0\.2, with 1 1 1\..*0 0 0`},
		{nve + "pair_coeff 1 1 1 1 1 1 0.2 1 1 0.5", `type 1, 1 1 0\.2, with 1 1 0\.5`},
		{nve + `pair_style hybrid gayberne 1 1 2 4
pair_coeff 1 1 gayberne 1 1 1 1 0.2 0 0 0
pair_coeff 1 2 gayberne 1 1 0 0 0 1 1 1
pair_coeff 2 2 gayberne 1 1 1 1 0.5 0 0 0`,
			`type 2, 1 1 1, with 1 1 0\.5`},
		{nve + "pair_coeff 2 2 1 1 1 1 0.5 1 1 0.5\npair_coeff 1 2 2 1 1 1 0.2 1 1 0.5", ""},
		{"fix move all nve", `moves 147 ellipsoids but does not rotate them.*fix nve/asphere`},
		{"group two id 1 2\nfix move two rigid single", ""},
		{"fix move all nvt temp 2 2 0.1", `does not rotate them.*fix nvt/asphere`},
		{second + `set type 2 shape 1 1 1
pair_coeff 2 2 1 1 1 1 1 0 0 0
group rods type 1
group balls type 2
fix a rods nve/asphere
fix b balls nve`, ""},
	} {
		ranks := 0
		if strings.Contains(c.commands, second) {
			ranks = 3
		}
		r := script(rodFluid + c.commands + "\nrun 0\nrun 0\n").on(ranks).run(t)
		if found := regexp.MustCompile(`WARNING.*`).FindAllString(r.output, -1); len(found) != min(1, len(c.warning)) {
			t.Errorf("%s\nwarns %q", c.commands, found)
		} else {
			contains(t, strings.Join(found, ""), c.warning)
		}
	}
}

func TestWarningsTellTheTruth(t *testing.T) {
	t.Parallel()
	const twoRods = `atom_style ellipsoid
region box block -9 9 -9 9 -9 9
create_box 1 box
create_atoms 1 single 0 0 0
create_atoms 1 single 0 1.122462048309373 0
set type 1 mass 1
set type 1 shape 1 1 3
pair_style gayberne 1 1 2 4
pair_coeff 1 1 1 1 1 1 0.2 0 0 0
thermo_modify norm no
`
	script(twoRods + expect("pe", -5.0/3) + "pair_modify shift yes\n" + expect("pe", -5.0/3) +
		"set atom 2 y 0 z 3.122462048309373\n" + expect("pe", -1.0/3, "fz[2]", 0) +
		`set type 1 shape 3 1 1
pair_coeff 1 1 1 1 0.2 1 1 0 0 0
set atom 2 z 1.122462048309373
` + expect("pe", -5.0/3*0.69282)).run(t).meetsExpectations(1e-4)
	const sixFreedoms = rodFluid + "compute T all temp/uniaxial\nfix heat all nvt/asphere temp 2 2 0.1\n"
	script(sixFreedoms + settledHeat(1.2)).run(t).meetsExpectations(0.04)
	script(sixFreedoms + "compute_modify heat_temp extra/dof 150\n" + settledHeat(1)).run(t).meetsExpectations(0.04)
}

// followed runs a script, and then again with the commands that its warnings ask for in place of REMEDY.
func followed(t *testing.T, text string) result {
	t.Helper()
	before, _, _ := strings.Cut(text, "REMEDY")
	remedies := ""
	advice := regexp.MustCompile(`Before the run, add: (.*\n)`)
	for _, found := range advice.FindAllStringSubmatch(script(before+"run 0").run(t).output, -1) {
		remedies += strings.ReplaceAll(found[1], "; ", "\n")
	}
	r := script(strings.Replace(text, "REMEDY", remedies, 1)).run(t)
	if remedies == "" || strings.Contains(r.output, "WARNING") {
		t.Errorf("the remedy %q is missing, or leaves a warning:\n%s", remedies, r.output)
	}
	return r
}

func TestRemediesForHeatAndPressureWork(t *testing.T) {
	t.Parallel()
	const (
		uniaxial = "compute T all temp/uniaxial\n"
		npt      = uniaxial + "fix heat all npt/asphere temp 2 2 0.1 iso 1 1 1\n"
		mixed    = "set atom 1*49 type 2\nset type 2 shape 1 1 1\npair_coeff 2 2 1 1 1 1 1 0 0 0\n"
		measure  = `compute plain all temp
compute P all pressure plain
run 2000
fix mean all ave/time 5 1600 10000 c_plain c_P
run 8000
`
	)
	for name, fixes := range map[string]string{
		"nvt":                uniaxial + "fix heat all nvt/asphere temp 2 2 0.1\n",
		"nvt with spheres":   mixed + "fix heat all nvt/asphere temp 2 2 0.1\n",
		"npt":                npt,
		"npt by thermo":      npt + "fix_modify heat press thermo_press\n",
		"npt with spheres":   mixed + npt,
		"uniaxial":           npt + "fix_modify heat temp T\n",
		"uniaxial in thermo": npt + "fix_modify heat temp T\nthermo_modify temp T\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wanted := []any{"f_mean[1]/2", 1}
			if strings.Contains(fixes, "npt") {
				wanted = append(wanted, "f_mean[2]", 1)
			}
			followed(t, rodFluid+fixes+"REMEDY"+measure+expect(wanted...)).meetsExpectations(0.04)
		})
	}
}

func TestOtherRemediesWork(t *testing.T) {
	t.Parallel()
	const pair = `atom_style ellipsoid
region box block -20 20 -20 20 -20 20
create_box 2 box
create_atoms 1 single 0 0 0
create_atoms 1 single 0 0 9
set type * mass 1
set type 1 shape 1 1 3
pair_style gayberne 1 1 2 4
pair_coeff * * 1 1 1 1 0.2 1 1 0.2
thermo_modify norm no
`
	const sideBySide, endToEnd = "set atom 2 y 1.122462048309373 z 0\n", "set atom 2 z 3.122462048309373\n"
	for name, c := range map[string]struct {
		mistake, advice, remedy string // the remedy has the advice's numbers
		formula                 string
		want                    float64
	}{
		"axis": {sideBySide + "set type 1 shape 3 1 1\npair_coeff * * 1 1 0.2 1 1 0 0 0", `shape to ([\d ]+)`,
			"set type 1 shape $1\npair_coeff * * 1 1 1 1 0.2 0 0 0", "pe", -5.0 / 3},
		"wells": {endToEnd + "pair_coeff * * 1 1 0.2 1 1 0 0 0", `depths as ([\d. ]+)`, "pair_coeff * * 1 1 $1 0 0 0",
			"pe", -1.0 / 3},
		"cutoff": {endToEnd + "pair_coeff * * 1 1 0 0 0 0 0 0 2.5", `cutoff of about (\S+)`,
			"pair_coeff * * 1 1 0 0 0 0 0 0 $1", "pe", -1.0 / 3},
		"shift": {sideBySide + "pair_modify shift yes", `Leave it out`, "pair_modify shift no", "pe", -5.0 / 3},
		"frozen": {"set atom 1 angmom 1 0 0\nfix 1 all nve", `Use fix (\S+)`,
			"unfix 1\nfix 1 all $1\ncompute q all property/atom quati\nrun 9", "C_q[1]>0.01", 1},
		"contact": {"set atom 2 type 2 x 6.45 z 0 shape 12 12 12\npair_coeff 1 2 1 1 0 0 0 0 0 0 12\n" +
			"pair_coeff 2 2 1 1 1 1 1 0 0 0 14", `larger by (\S+)`,
			`pair_style hybrid gayberne 1 1 2 4 gayberne $$(1+$1) 1 2 12
pair_coeff 1 1 gayberne 1 1 1 1 1 0.2 0 0 0
pair_coeff 2 2 none
pair_coeff 1 2 gayberne 2 1 1 1 1 0.2 1 1 1
run 0
variable inside equal $$(pe)
set atom 2 x 6.55`,
			"v_inside>0&&pe<0", 1},
	} {
		warned, advice := script(pair+c.mistake+"\nrun 0").run(t).output, regexp.MustCompile(c.advice)
		at := advice.FindStringSubmatchIndex(warned)
		if at == nil {
			t.Fatalf("%s: no advice in\n%s", name, warned)
		}
		r := script(pair + c.mistake + "\n" + string(advice.ExpandString(nil, c.remedy, warned, at)) + "\n" +
			expect(c.formula, c.want)).run(t)
		if r.meetsExpectations(1e-4); regexp.MustCompile(`WARNING: [^N]`).MatchString(r.output) {
			t.Errorf("%s still warns:\n%s", name, r.output)
		}
	}
}
