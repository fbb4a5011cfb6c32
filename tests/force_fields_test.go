package tests

import (
	"math"
	"strings"
	"testing"
)

const twoIons = `units real
atom_style charge
region box block 0 30 0 30 0 30
create_box 2 box
mass * 1
create_atoms 1 single 1 1 1
create_atoms 2 single 6 1 1
set type 1 charge 1
set type 2 charge -1
`

func TestBadForceFields(t *testing.T) {
	t.Parallel()
	const charmm, buck = "pair_style lj/charmm/coul/charmm 8 10", "pair_style buck/coul/long 10\n"
	for text, pattern := range map[string]string{
		charmm + " 9":   `in:10: .*takes INNER OUTER \[COULOMB_INNER COULOMB_OUTER\]`,
		charmm + " 9 9": `in:10: .*inner cutoff must be below`,

		"pair_style lj/charmmfsw/coul/long 10 8": `in:10: .*inner cutoff must be below`,
		"pair_style lj/charmm/coul/long -1 8":    `in:10: .*inner .* must not be negative`,

		charmm + "\npair_coeff * * 1 1 1":    `in:11: .*takes EPSILON SIGMA \[EPSILON14 SIGMA14\]`,
		charmm + "\npair_coeff * * 1 1 1 -1": `in:11: .*sigma14 .* must not be negative`,

		buck + "pair_coeff * * 1 0 1":        `in:11: .*rho of buck/coul/long must be positive`,
		buck + "pair_coeff * * 1 1 1 8 9":    `in:11: .*takes A RHO C \[CUTOFF\]`,
		buck + "pair_coeff * * 1 1 1\nrun 0": `in:12: .*kspace_style`,

		buck + "pair_coeff 1 1 1 1 1\npair_coeff 2 2 1 1 1\nrun 0": `in:13: .*1 2 is not set.*does not mix`,
		"pair_style born/coul/long 10\npair_coeff * * 1 1 1":       `in:11: .*takes A RHO SIGMA C D \[CUTOFF\]`,
	} {
		script(twoIons+text).refused(t, pattern)
	}
}

func TestSwitchedChargesWarnThatEnergyIsNotConserved(t *testing.T) {
	t.Parallel()
	r := script(twoIons + "pair_style lj/charmm/coul/charmm 8 10\npair_coeff * * 0.1 3\nrun 0").run(t)
	contains(t, r.output, `WARNING: .*not the slope of their energy from 8 to 10`)
}

func TestCharmmsCoulombConstantLastsAsLongAsItsStyle(t *testing.T) {
	t.Parallel()
	r := script(twoIons + `thermo_style custom ecoul
thermo_modify format float %.12g
pair_style hybrid lj/charmmfsw/coul/long 8 10 coul/cut 10
pair_coeff * * lj/charmmfsw/coul/long 0 1
pair_coeff 1 2 coul/cut
kspace_style ewald 1e-3
run 0
kspace_style none
pair_style coul/cut 10
pair_coeff * *
run 0`).with("--precision double").run(t)
	for k, want := range []float64{332.0716, 332.06371} {
		if got := -5 * r.tables()["thermo"][k][0]; math.Abs(got-want) > 1e-8 {
			t.Errorf("run %d has the constant %v, want %v", k+1, got, want)
		}
	}
}

func TestStylesWithTheSameCoefficientsShareDataFiles(t *testing.T) {
	t.Parallel()
	reread := func(writer, coefficients, reader string) job {
		return script(twoIons + strings.Join([]string{
			"pair_style " + writer, "pair_coeff * * " + coefficients, "write_data ions.data",
			"clear", "atom_style charge", "pair_style " + reader, "read_data ions.data",
		}, "\n"))
	}
	reread("lj/charmm/coul/charmm 8 10", "0.1 3 0.05 2", "lj/charmmfsw/coul/long 8 10").run(t)
	reread("lj/cut/coul/long 10", "0.1 3", "lj/cut/coul/dsf 0.2 10").run(t)
	reread("lj/cut 10", "0.1 3", "lj/charmm/coul/long 8 10").run(t)
	// These would take the coefficients for cutoffs, or for those of another formula.
	reread("lj/charmm/coul/charmm 8 10", "0.1 3", "lj/cut/coul/cut 10").refused(t, `are for pair_style lj/charmm`)
	reread("buck/coul/long 10", "100 0.3 1", "morse 10").refused(t, `are for pair_style buck`)
}

func TestEachCharmmPartOfAHybridGivesItsOwnEndPairs(t *testing.T) {
	t.Parallel()
	const style = "lj/charmm/coul/charmm"
	plain := caseJob(t, "../testdata/molecules/charmm-links.in").with("--backend host --precision double")
	setUp, _, _ := strings.Cut(plain.files["in"], "\nvelocity")
	rest := "\nthermo_style custom evdwl ecoul\nthermo_modify format float %.12g\nrun 0\n"
	plain.files["in"] = setUp + "\npair_coeff * * 0.08 3.6 0.01 3.3" + rest
	hybrid := plain.then(strings.ReplaceAll(`pair_style hybrid STYLE 4 5 STYLE 4 5
pair_coeff * * STYLE 1 0.08 3.6 0.01 3.3
pair_coeff 1*2 * STYLE 2 0.08 3.6 0.01 3.3`, "STYLE", style) + rest)
	rows := hybrid.run(t).tables()["thermo"]
	compare(t, tables{"thermo": rows[1:]}, tables{"thermo": rows[:1]}, 1e-10)
}
