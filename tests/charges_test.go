package tests

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// rockSalt has its ions 1 apart, and unit charges.
const rockSalt = `atom_style charge
lattice custom 1 a1 2 0 0 a2 0 2 0 a3 0 0 2 basis 0 0 0 basis 0.5 0.5 0 basis 0.5 0 0.5 basis 0 0.5 0.5 &
  basis 0.5 0 0 basis 0 0.5 0 basis 0 0 0.5 basis 0.5 0.5 0.5
region box block 0 3 0 3 0 3
create_box 2 box
create_atoms 1 box basis 5 2 basis 6 2 basis 7 2 basis 8 2
mass * 1
set type 1 charge 1
set type 2 charge -1
pair_style coul/long 2.9
pair_coeff * *
`

const dumpForces = "run 0\nwrite_dump all custom out.f fx fy fz modify sort id header no format float %.15g\n"

func TestMadelungConstantOfRockSalt(t *testing.T) {
	t.Parallel()
	const madelung = 1.7475645946331822
	for _, solver := range []string{"ewald", "pppm"} {
		for _, accuracy := range []float64{1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-9} {
			text := fmt.Sprintf("kspace_style %s %g\nthermo_style custom pe press\n", solver, accuracy)
			row := script(rockSalt + text + "thermo_modify format float %.15g\nrun 0").with("--precision double").
				run(t).tables()["thermo"][0]
			off := math.Abs(-2*row[0]/madelung - 1)
			t.Logf("%s %g: %.2f of the request", solver, accuracy, off/accuracy)
			if !(off <= accuracy) {
				t.Errorf("%s %g gives %.12g", solver, accuracy, -2*row[0])
			}
		}
	}
}

func TestForcesAreAsAccurateAsAsked(t *testing.T) {
	t.Parallel()
	const twoChargeForce = 332.06371
	salt := script("units real\n" + strings.NewReplacer("custom 1", "custom 3.1", "0 3", "0 4").Replace(rockSalt) + `
mass * 30
pair_style lj/cut/coul/long 8
pair_coeff * * 0.1 3
kspace_style pppm 1e-3
velocity all create 8000 1
timestep 4
fix 1 all nvt temp 3000 3000 100
run 500
write_data melt nocoeff`).run(t).file("melt")
	for name, c := range map[string]struct{ style, data string }{
		"water": {"full", read(t, "../bench/data.pppm")}, "salt": {"charge", salt},
	} {
		forces := func(solver, flags string) (rows [][]float64, output string) {
			j := script("units real\natom_style " + c.style + "\nread_data data\npair_style coul/long 8\n" +
				"pair_coeff * *\nkspace_style " + solver + "\n" + dumpForces)
			j.files["data"] = c.data
			r := j.with(flags).run(t)
			return r.tables()["out.f"], r.output
		}
		want, _ := forces("ewald 1e-12", "--precision double")
		for _, solver := range []string{"ewald %g", "pppm %g", "pppm %g\nkspace_modify diff ad"} {
			for _, precision := range []string{"double", "mixed"} {
				var ratios []float64
				for _, accuracy := range []float64{1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8} {
					got, output := forces(fmt.Sprintf(solver, accuracy), "--precision "+precision)
					ratio := rmsDistance(got, want) / twoChargeForce / accuracy
					warned := strings.Contains(output, "WARNING: In mixed precision, rounding limits")
					ratios = append(ratios, ratio)
					if !(ratio <= 2) && !warned || warned && accuracy >= 1e-6 {
						t.Errorf("%s, %q %g, %s: %.2f of the request; warned: %v",
							name, solver, accuracy, precision, ratio, warned)
					}
				}
				t.Logf("%s, %q, %s: %.2f of the request", name, solver, precision, ratios)
			}
		}
	}
}

func rmsDistance(a, b [][]float64) float64 {
	var sum float64
	for i, row := range b {
		for k, value := range row {
			sum += (a[i][k] - value) * (a[i][k] - value)
		}
	}
	return math.Sqrt(sum / float64(len(b)))
}

// LAMMPS is no oracle here, since it leaves the background and the slab's correction out of the virial.
func TestLongRangeVirialIsTheSlopeOfTheEnergy(t *testing.T) {
	t.Parallel()
	const h = 1e-5
	ions := rockSalt + "displace_atoms all random 0.15 0.15 0.15 7\nset atom 1*9 charge 1.5\n"
	slab := "change_box all z delta -1 1 boundary p p f units box\n"
	for name, setUp := range map[string]string{
		"ewald":      ions + "kspace_style ewald 1e-9\nkspace_modify gewald 1.6\n",
		"pppm":       ions + "kspace_style pppm 1e-9\nkspace_modify gewald 1.6 mesh 30 32 27 order 7\n",
		"ewald slab": ions + slab + "kspace_style ewald 1e-9\nkspace_modify gewald 1.6 slab 2.5\n",
		"pppm slab":  ions + slab + "kspace_style pppm 1e-9\nkspace_modify gewald 1.6 mesh 30 32 90 order 7 slab 2.5\n",
	} {
		text := setUp + `compute w all pressure NULL virial
compute each all stress/atom NULL virial
compute sum all reduce sum c_each[*]
thermo_style custom pe vol c_w[1] c_w[2] c_w[3] c_sum[1] c_sum[2] c_sum[3]
thermo_modify norm no format float %.15g
run 0
thermo_style custom pe vol c_w[1] c_w[2] c_w[3]
thermo_modify norm no format float %.15g
uncompute sum
uncompute each
run 0
`
		for _, axis := range "xyz" {
			for _, factor := range []float64{1 + h, (1 - h) / (1 + h)} {
				text += fmt.Sprintf("change_box all %c scale %.17g remap\nrun 0\n", axis, factor)
			}
			text += fmt.Sprintf("change_box all %c scale %.17g remap\n", axis, 1/(1-h))
		}
		rows := script(text).on(2).with("--precision double").run(t).tables()["thermo"]
		for axis := range 3 {
			want, volume := (rows[3+2*axis][0]-rows[2+2*axis][0])/(2*h), rows[0][1]
			for _, got := range []float64{rows[0][2+axis] * volume, -rows[0][5+axis], rows[1][2+axis] * volume} {
				if !(math.Abs(got-want) <= 1e-6*math.Abs(want)) {
					t.Errorf("%s: the virial along axis %d is %.10g, want %.10g", name, axis, got, want)
				}
			}
		}
	}
}

// The droplet leaves some ranks with no charges, the mesh has fewer planes than there are ranks, and the splitting is
// beyond the end of the pairs' fit.
func TestMeshesAgreeOnEveryLayout(t *testing.T) {
	t.Parallel()
	droplet := rockSalt + `displace_atoms all random 0.1 0.1 0.1 7
change_box all x delta 0 14 units box
displace_atoms all move -2 0 0 units box
kspace_style pppm 1e-3
`
	for _, settings := range []string{"mesh 50 12 3 order 5", "mesh 135 40 36 order 5 diff ad gewald 2.5"} {
		j := script(droplet + "kspace_modify " + settings + "\nfix 1 all nve\nrun 3\n" + dumpForces)
		want := tables{"out.f": j.with("--precision double").run(t).tables()["out.f"]}
		for _, backend := range backends(t) {
			for _, ranks := range []int{0, 4} {
				for precision, tolerance := range map[string]float64{"double": 1e-10, "mixed": 2e-5} {
					got := j.on(ranks).with("--backend " + backend + " --precision " + precision).run(t)
					compare(t, got.tables(), want, tolerance)
				}
			}
		}
	}
}

func TestSolversThatCannotWork(t *testing.T) {
	t.Parallel()
	const pppm = "kspace_style pppm 1e-4\n"
	for text, pattern := range map[string]string{
		rockSalt:    `there is none; add one, such as kspace_style pppm`,
		melt + pppm: `pppm needs charges; use atom_style charge`,
		rockSalt + pppm + "set group all charge 0":                    `all are zero`,
		rockSalt + pppm + "pair_style coul/cut 2\npair_coeff * *":     `needs a pair style .* such as lj/cut/coul/long`,
		rockSalt + pppm + "change_box all boundary p p f":             `needs a periodic box; .*kspace_modify slab 3`,
		rockSalt + pppm + "kspace_modify slab 3":                      `needs boundary p p f`,
		rockSalt + pppm + "kspace_modify slab nozforce":               `unsupported kind of slab "nozforce"`,
		rockSalt + pppm + "kspace_modify mesh 1024 1024 1024":         `too large for the memory: .*more ranks`,
		rockSalt + pppm + "kspace_modify order 8":                     `8 is not within 2 to 7`,
		rockSalt + pppm + "kspace_modify order 2 force 1e-12":         `over 1024 points .*a higher order`,
		rockSalt + "kspace_style pppm/tip4p 1e-4":                     `needs pair_style lj/cut/tip4p/long`,
		rockSalt + "kspace_style ewald 1e-4\nkspace_modify gewald 99": `would need .* waves.*use kspace_style pppm`,
		rockSalt + "kspace_modify order 4":                            `no kspace_style`,
	} {
		t.Run(pattern, func(t *testing.T) {
			t.Parallel()
			script(text+"\nrun 1").on(2).refused(t, pattern)
		})
	}
}

func TestASolverSaysWhatItChoseAndCost(t *testing.T) {
	t.Parallel()
	r := script(rockSalt + "kspace_style pppm 1e-4\nset atom 1 charge 2\nrun 2").with("--timing-json t.json").run(t)
	contains(t, r.output, `G vector \(1/distance\) = 1\.\d+\n  grid = \d+ \d+ \d+\n  stencil order = \d\n`,
		"WARNING: System is not charge neutral, net charge = 1", `\nKspace  \| `)
	contains(t, r.file("t.json"), `"kspace": ?\d`)
	idle := script(rockSalt + "kspace_style pppm 1e-4\nkspace_modify compute no\nthermo_style custom elong\nrun 0")
	compare(t, idle.run(t).tables(), tables{"thermo": {{0}}}, 0)
}
