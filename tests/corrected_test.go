package tests

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

const emptyBox = "region box block 0 10 0 10 0 10\ncreate_box 1 box\n"

func lennardJones(r float64) float64 { r6 := r * r * r * r * r * r; return 4 / r6 * (1/r6 - 1) }

// These have values that follow from their definitions, and that LAMMPS does not give.
func TestValuesThatLAMMPSMisses(t *testing.T) {
	t.Parallel()
	const (
		twoAtoms = emptyBox + "mass 1 1\ncreate_atoms 1 single 4.5 5 5\ncreate_atoms 1 single 5.5 5 5\n"
		twoRods  = "atom_style ellipsoid\n" + emptyBox + `create_atoms 1 single 4 4 4
create_atoms 1 single 6 4 4
set type 1 shape 1 2 3 mass 1
`
		aligned = `write_dump all custom aligned id x y z quatw quati quatj quatk
set atom 1 quat 1 0 0 90
compute S all nematic
`
	)
	straight := molecule(5, []float64{1}, []int{1}, []geom.Vec3{{0.5, 1, 1}, {1.6, 1, 1}, {2.7, 1, 1},
		{3.8, 1, 1}}, [][2]int{{1, 2}, {2, 3}, {3, 4}})
	const bonded = "pair_style lj/cut 2\npair_coeff * * 1 1\nbond_style zero\nbond_coeff *\nthermo_modify norm no\n"
	for name, j := range map[string]job{
		"a free rotor has no pressure": script(twoAtoms +
			"set atom 1 vy 1\nset atom 2 vy -1\nfix 1 all rigid single\n" +
			expect("1000*press", 0) + "run 10\n" + expect("1000*press", 0)),
		"a body feels later fixes at once": script(twoAtoms +
			"fix 1 all rigid single\nfix 2 all addforce 2 0 0\nrun 1\n" + expect("vx[1]/dt", 2)),
		"a body keeps its place over a flip": script(twoAtoms +
			"change_box all triclinic xy final 4.9\nfix 1 all rigid single\n" +
			"fix 2 all deform 1 xy final 5.3\nrun 40\n" + expect("xy", -4.7, "xcm(all,x)", 5.2)),
		"ellipsoids have an inertia": script(twoRods + "set type 1 angmom 0 0 1\n" + expect("inertia(all,xx)", 1.3,
			"inertia(all,yy)", 3,
			"inertia(all,zz)", 2.5, "angmom(all,z)", 2, "omega(all,z)", 0.8) + "set type 1 quat 0 0 1 45\n" +
			expect("inertia(all,xy)", 0.15)),
		"rerun turns ellipsoids": script(twoRods + aligned + "rerun aligned dump x y z\n" + expect("c_S", 1)),
		"neighbors follow fix deform": script(`lattice sc 1
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style zero 1.5
pair_coeff * *
fix 1 all deform 10 x scale 0.9
compute c all coord/atom cutoff 0.95
compute s all reduce ave c_c
fix mean all ave/time 10 1 10 c_s
run 10
unfix 1
` + expect("f_mean", 2)),
		"fire parts atoms that overlap": script(twoAtoms + `set atom 2 x 4.9
pair_style lj/cut 2.5
pair_coeff * * 1 1
min_style fire
minimize 0 1e-8 2000 20000
` + expect("pe", -0.5)),
		"lj/expand is shifted to zero": script(twoAtoms +
			"set atom 2 x 7.49999\npair_style lj/expand 2.5\npair_coeff * * 1 1 0.5\n" +
			"pair_modify shift yes\n" + expect("pe", 0)),
		"only the bonded image is special": withData(bonded+expect("evdwl", lennardJones(1.7)), straight),
		"deleting an atom frees its partners": withData(bonded+
			"pair_coeff * * 1 1 2.25\ngroup middle id 2 4\ndelete_atoms group middle bond yes\n"+
			expect("evdwl", lennardJones(2.2)), straight),
		"sites take no heat": withData(bonded+"mass 2 0\nvelocity all create 1 1\nfix 1 all vsite 2 avg2 0.5 0.5\n"+
			expect("temp", 1)+
			"velocity all create 2 1 rot yes\n"+expect("temp", 2), molecule(9, []float64{1, 1}, []int{1, 2, 1},
			[]geom.Vec3{{1, 1, 1}, {1.5, 1, 1}, {2, 1, 1}, {5, 5, 5}, {5, 5.5, 5}, {5, 6, 5}}, [][2]int{{1, 2}, {2, 3},
				{4, 5}, {5, 6}})),
	} {
		for _, backend := range backends(t) {
			for _, ranks := range map[bool][]int{true: {0, 3}, false: {0}}[backend == "host"] {
				t.Run(fmt.Sprintf("%s/%s/np%d", name, backend, ranks), func(t *testing.T) {
					t.Parallel()
					j.on(ranks).with("--precision double --backend " + backend).run(t).meetsExpectations(1e-5)
				})
			}
		}
	}
}

func TestWrittenDataLeavesOutBrokenBonds(t *testing.T) {
	t.Parallel()
	line := molecule(9, []float64{1}, []int{1}, []geom.Vec3{{1, 1, 1}, {2, 1, 1},
		{3.5, 1, 1}}, [][2]int{{1, 2}, {2, 3}})
	r := withData(`thermo_modify lost ignore
change_box all boundary f p p x final 0 3
write_data left
clear
atom_style molecular
`+
		"read_data left\nprint \"$(bonds) of $(atoms)\"", line).run(t)
	contains(t, r.output, `leaves out 1 bonds`, `1 of 2`)
}

func TestRerunSaysIfOrientationsAreStale(t *testing.T) {
	t.Parallel()
	const frames = rodFluid +
		"compute q all property/atom quatw quati quatj quatk\nwrite_dump all custom frames id x y z c_q[*]\n" +
		"pair_style none\nset type 1 quat/random 1\ncompute S all nematic\nrerun frames dump x y z"
	contains(t, script(frames).run(t).output, `do not turn them.*label quatw c_ID\[1\]`)
	script(frames + " label quatw c_q[1] label quati c_q[2] label quatj c_q[3] label quatk c_q[4]\n" +
		expect("c_S", 1)).run(t).meetsExpectations(1e-6)
}

func TestCompressedFramesAreWholeAtOnce(t *testing.T) {
	t.Parallel()
	r := script(melt + `dump 1 all atom 5 frames.gz
dump 2 all atom 5 frames.zst
run 10
undump 1
read_dump frames.zst 10 x y z
dump 1 all atom 5 more.gz
run 5
read_dump more.gz 15 x y z`).run(t)
	file, err := os.Open(filepath.Join(r.folder, "frames.gz"))
	testenv.Must(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	testenv.Must(t, err)
	text, err := io.ReadAll(reader)
	if testenv.Must(t, err); strings.Count(string(text), "TIMESTEP") != 3 {
		t.Errorf("the file holds:\n%.200s", text)
	}
}

func TestNamesOfLAMMPSAreKnown(t *testing.T) {
	t.Parallel()
	for command, message := range map[string]string{
		"fix 2 all qeq/reaxff 1":   `"qeq/reaxff": a LAMMPS style that lmp-go lacks\n`,
		"compute 2 all sna/atom 1": `"sna/atom": a LAMMPS style that lmp-go lacks\n`,
		"pair_style tersoff":       `"tersoff": a LAMMPS style that lmp-go lacks\n`,
		"neb 0 0 1 1 1":            `"neb": a LAMMPS command that lmp-go lacks\n`,
		"fix 2 all langevn 1":      `nearest known name is langevin`,
		"fix 2 all qqqqq":          `unsupported style "qqqqq"\n`,
	} {
		script(melt+command).refused(t, message)
	}
}

func TestTimingFileGrowsAndOmitsWhatWasNotTimed(t *testing.T) {
	t.Parallel()
	r := script(melt + "run 1\nrun 2\ntimer off\nrun 3").with("--timing-json times --report page").run(t)
	var file struct {
		Runs []struct {
			Steps int
			Ranks []struct{ Tasks map[string]*float64 }
		}
	}
	testenv.Must(t, json.Unmarshal([]byte(r.file("times")), &file))
	for k, run := range file.Runs {
		if pair, named := run.Ranks[0].Tasks["pair"]; len(file.Runs) != 3 || run.Steps != k+1 || !named ||
			(pair == nil) != (k == 2) {
			t.Errorf("run %d of %d is %+v", k, len(file.Runs), run)
		}
	}
	contains(t, r.file("page"), `not timed`)
}

func TestTooMuchForTheMemoryIsRefused(t *testing.T) {
	t.Parallel()
	const huge = "lattice fcc 0.8442\nregion box block 0 171 0 171 0 171\ncreate_box 1 box\ncreate_atoms 1 box"
	script(huge).given("LMP_GO_MEMORY_MB=1000").refused(t, `too many.*out of device memory.* of 1000 MB`)
	limited := script(huge)
	limited.program, limited.flags = "prlimit", "--as=3000000000 "+os.Getenv("LMP_GO_BIN")+" "+limited.flags
	limited.refused(t, `too many.*its machine has`)
	for _, reach := range []string{"pair_coeff 1 1 1 1 1e3", "pair_coeff 1 1 1 1 1e9", "neighbor 300 bin",
		"comm_modify cutoff 1e300",
		"compute g all rdf 9 cutoff 1e4", "change_box all triclinic\npair_coeff 1 1 1 1 200"} {
		script(melt+reach+"\nrun 0").given("LMP_GO_MEMORY_MB=500").
			refused(t, `ERROR: .*(memory|too many|too long|limit)`)
	}
}
