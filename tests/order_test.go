package tests

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// layeredRods has 4 layers, 3 apart, of 6 by 6 upright rods, 1 apart. They feel nothing.
const layeredRods = `atom_style ellipsoid
lattice custom 0.3333333333333333 a3 0 0 3 basis 0.25 0.25 0.25
region box block 0 6 0 6 0 4
create_box 2 box
create_atoms 1 box
set type 1 mass 1
set type 1 shape 1 1 3
pair_style zero 1.2
pair_coeff * *
region low block INF INF INF INF INF 2
group low region low
group high subtract all low
group none empty
compute S all nematic
`

// expect makes a script print each formula during a run, beside the value that it must have.
func expect(formulasAndValues ...any) string {
	var text strings.Builder
	for k := 0; k < len(formulasAndValues); k += 2 {
		fmt.Fprintf(&text, "variable e%d equal %s\n", k, formulasAndValues[k])
		fmt.Fprintf(&text, "fix e%d all print 1 \"%s ${e%[1]d} %[3]v\" append expected screen no title \"\"\n", k,
			formulasAndValues[k], formulasAndValues[k+1])
	}
	text.WriteString("run 0 post no\n")
	for k := 0; k < len(formulasAndValues); k += 2 {
		fmt.Fprintf(&text, "unfix e%d\n", k)
	}
	return text.String()
}

func (r result) meetsExpectations(tolerance float64) {
	r.t.Helper()
	words := strings.Fields(r.file("expected"))
	if len(words) == 0 {
		r.t.Error("nothing was printed")
	}
	for ; len(words) > 0; words = words[3:] {
		if values := numberRows(words[1] + " " + words[2]); len(values) != 1 ||
			!(math.Abs(values[0][0]-values[0][1]) <= tolerance) {
			r.t.Errorf("%s is %s, not %s", words[0], words[1], words[2])
		}
	}
}

func everywhere(t *testing.T, text string) {
	for _, backend := range backends(t) {
		for _, ranks := range []int{0, 4} {
			t.Run(fmt.Sprint(backend, "/", ranks), func(t *testing.T) {
				script(text).with("--backend " + backend).on(ranks).run(t).meetsExpectations(1e-5)
			})
		}
	}
}

func TestOrderOfConstructedPhases(t *testing.T) {
	t.Parallel()
	const density = 143.0 / 432 // of the other particles
	nematic := `compute X all nematic axis x
compute low low nematic
compute none none nematic
compute each all nematic/atom
compute local all nematic/local 3.1
compute near low nematic/local 3.1
compute C all oacf
compute turn all oacf/atom
compute mean all reduce ave c_each[1] c_each[2] c_each[8] c_local c_near c_turn[1] c_turn[2]
` + expect("c_S", 1, "c_S[3]", 1, "c_S[4]", 0, "c_S[5]", -0.5, "c_S[7]", 1, "c_X[1]", 1, "c_none", 0, "c_none[3]", 0,
		"c_mean[4]", 1, "c_C[1]", 1) +
		// Half the rods lean by 60 degrees towards x. Each has 28 neighbors in its layer, and one above and one below.
		"set group low quat 0 1 0 60\n" +
		expect("c_S", 0.625, "c_S[1]", 0.5, "c_S[3]", math.Sqrt(0.75), "c_S[4]", 0.375, "c_S[9]", 1.5*math.Sqrt(0.75)/4,
			"c_low", 1, "c_low[3]", 0.5,
			"c_mean[1]", 0.625, "c_mean[2]", 30, "c_mean[3]-c_S[7]", 0, "c_mean[4]", (29-0.125)/30, "c_mean[5]", 0.5,
			"c_C[1]", 0.75, "c_C[2]", 0.4375, "c_mean[6]", 0.75, "c_mean[7]", 0.4375) +
		// The axis follows the shape, of rods and of discs, and spheres have none.
		`set group all quat 0 0 1 0
set group low shape 3 1 1
set group high shape 3 1 3
` + expect("c_S", 0.25, "c_S[4]", 0.75, "c_S[7]", -0.5) +
		"set group high shape 1 1 1\n" + expect("c_S", 1, "c_S[1]", 1, "c_X", 1, "c_mean[1]", 0.5) + "clear\n"
	smectic := `compute L all smectic
compute none2 none smectic
compute phase all smectic/atom
compute mean all reduce ave c_phase
compute g all rdf/nematic 10 3.5 width 0.5
compute g0 none rdf/nematic 2 1
compute plain all rdf 10 cutoff 3.5
` + expect("c_L", 1, "c_L[1]", 3, "c_L[4]", 1, "c_mean", 1, "c_none2", 0, "c_none2[1]", 0, "c_g0[2][2]", 0,
		"c_g[3][1]", 0.875, "c_g[9][2]-c_plain[9][2]", 0,
		"c_g[3][3]", 0, "c_g[9][3]", 2/(density*2*0.35*math.Pi*0.25),
		"c_g[3][4]", 4/(density*math.Pi*(1.05*1.05-0.7*0.7)), "c_g[3][5]", 1) +
		// From 2.8 to 3.15 away a rod has 8 others in its layer and 2 beyond, of which 1 is now crossed.
		"set group low quat 0 1 0 90\n" + expect("c_g[3][5]", 1, "c_g[9][5]", (9-0.5)/10) +
		// Moving half the layers by a quarter of their spacing leaves |1 + i| / 2.
		`set group low quat 0 1 0 0
displace_atoms low move 0 0 0.75 units box
compute M all smectic spacing 2.9 3.1
` + expect("c_M", math.Sqrt(0.5)) +
		// A film, with ranks that hold nothing, whose spacing does not divide the box.
		"displace_atoms low move 0 0 -0.75 units box\nchange_box all boundary p p f z final 0 100 units box\n" +
		expect("c_S", 1, "round(1e4*c_L)", 1e4, "round(100*c_L[1])", 300, "c_g[3][5]", 1) + "clear\n"
	temperature := `set group all angmom 1 2 5
velocity all set 1 0 0 units box
compute T all temp/uniaxial
compute R all temp/uniaxial dof rotate
compute each all temp/uniaxial/atom
compute mean all reduce ave c_each
` + expect("c_T", 11*144.0/(5*144-3), "c_R", 5, "c_mean", 2.2) + "clear\n"
	planar := `dimension 2
atom_style ellipsoid
lattice sq 0.1
region box block 0 4 0 4 -0.1 0.1
create_box 1 box
create_atoms 1 box
set type 1 mass 1
set type 1 shape 2 1.5 0.1
set type 1 angmom 0 0 1
pair_style zero 1
pair_coeff * *
compute S all nematic
compute C all oacf
compute T all temp/uniaxial dof rotate
compute L all smectic spacing 3 4
set atom 1*8 quat 0 0 1 60
` + expect("c_S", 0.5, "c_S[2]", 0.5, "c_S[4]", 0, "c_S[5]", 0.25, "c_S[7]", 0, "c_C[2]", 0.25, "c_T", 3.2) +
		"set atom 1*8 quat 0 0 1 0\n" + expect("c_L", 1, "c_L[1]", math.Sqrt(10))
	everywhere(t, layeredRods+nematic+layeredRods+smectic+layeredRods+temperature+planar)
}

func TestIsotropicGasHasNoOrder(t *testing.T) {
	t.Parallel()
	script(`atom_style ellipsoid
region box prism 0 20 0 20 0 20 3 0 2
create_box 1 box
create_atoms 1 random 8000 7 NULL
set type 1 mass 1
set type 1 shape 1 1 3
set type 1 quat/random 5
pair_style zero 1
pair_coeff * *
compute S all nematic
compute L all smectic
compute g all rdf/nematic 2 4 width 1.5
compute local all nematic/local 2
compute mean all reduce ave c_local
` + expect("c_S", 0, "c_L", 0, "c_mean", 0, "c_g[2][2]", 1, "c_g[2][3]", 1, "c_g[2][4]", 1, "c_g[2][5]", 0)).on(3).
		run(t).meetsExpectations(0.04)
}

func TestOrderInAveragesAndAcrossARestart(t *testing.T) {
	t.Parallel()
	// Free rods tumble at 1 radian in a unit of time, while they drift from rank to rank.
	const measures = "fix move all nve/asphere\ncompute C all oacf\n"
	r := script(layeredRods + "set group low angmom 0 0.5 0\nvelocity all set 3 2 0 units box\n" + measures +
		`compute each all nematic/atom
compute local all nematic/local 1.1
compute phase all smectic/atom
compute turn all oacf/atom
compute heat all temp/uniaxial/atom
compute g all rdf/nematic 2 1.2
compute halves all chunk/atom bin/1d z lower 0.5 units reduced
fix chunks all ave/chunk 100 1 100 halves c_each[1] c_local c_phase c_turn[1] c_heat
fix mean all ave/time 50 2 100 c_S c_C[1]
fix pairs all ave/time 50 2 100 c_g[*] mode vector
dump picture all image 50 frame.*.png director type size 20 20
thermo_style custom step c_S c_S[4] c_C[*]
run 100
` + expect("f_mean[1]", (2+3*math.Cos(0.25)+3*math.Cos(0.5))/8, "f_mean[2]", (2+math.Cos(0.25)+math.Cos(0.5))/4,
		"f_pairs[2][5]", 1,
		"f_chunks[1][3]", (1+3*math.Cos(0.5))/4, "f_chunks[1][4]", 1, "f_chunks[2][5]", 1,
		"f_chunks[1][6]", math.Cos(0.5), "f_chunks[2][6]", 1, "f_chunks[1][7]", 2.7) +
		"write_restart saved\nclear\nread_restart saved\n" + measures + "run 100\n" +
		expect("c_C[1]", (1+math.Cos(1))/2)).on(4).run(t)
	r.meetsExpectations(1e-5)
}

// rodFluid is GB(3,5,2,1), with nothing wrong.
const rodFluid = `atom_style ellipsoid
lattice custom 0.2 a3 0 0 2.6 basis 0 0 0
region box block 0 7 0 7 0 3
create_box 2 box
create_atoms 1 box
set type 1 mass 1
set type 1 shape 1 1 3
velocity all create 2 1 loop geom
pair_style gayberne 1 1 2 4
pair_coeff * * 1 1 1 1 0.2 1 1 0.2
timestep 0.003
`

// settledHeat gives the mean temperatures of five degrees of freedom, and of translation, over 2.
func settledHeat(want float64) string {
	return `run 2000
fix mean all ave/time 10 400 6000 c_T c_thermo_temp
run 4000
` + expect("f_mean[1]/2", want, "f_mean[2]/2", want)
}

func TestThermostatsReachAUniaxialTemperature(t *testing.T) {
	t.Parallel()
	for _, fixes := range []string{"nvt/asphere temp 2 2 0.1", "npt/asphere temp 2 2 0.1 iso 3 3 2",
		"langevin 2 2 0.2 7 angmom 3\nfix move all nve/asphere", "temp/berendsen 2 2 0.1\nfix move all nve/asphere"} {
		t.Run(strings.Fields(fixes)[0], func(t *testing.T) {
			r := script(rodFluid + "compute T all temp/uniaxial\nfix heat all " + fixes + "\nfix_modify heat temp T" +
				map[bool]string{true: " press thermo_press"}[fixes[:3] == "npt"] + "\n" + settledHeat(1)).run(t)
			if r.meetsExpectations(0.04); strings.Contains(r.output, "WARNING") {
				t.Error(r.output)
			}
		})
	}
}

func TestOrderComputesRefuseBadInput(t *testing.T) {
	t.Parallel()
	for text, pattern := range map[string]string{
		melt + "compute S all nematic":                                            "needs atom_style ellipsoid",
		melt + "compute S all temp/uniaxial":                                      "needs atom_style ellipsoid",
		layeredRods + "compute L all smectic spacing 3 2":                         "least spacing",
		layeredRods + "compute L all nematic/local 0":                             "must be positive",
		layeredRods + "compute L all oacf com yes":                                `keyword.*"com"`,
		layeredRods + "compute L all smectic spacing 1e-4 1\n" + expect("c_L", 0): "narrower range",
	} {
		script(text+"\n").refused(t, pattern)
	}
}
