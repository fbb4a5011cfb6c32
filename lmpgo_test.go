package lmpgo_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	lmpgo "github.com/lmp-go/lmp-go"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
	"github.com/lmp-go/lmp-go/mpi"
)

// The IDs are 1 to 64, without 2.
const rods = `atom_style ellipsoid
lattice sc 0.125
region box block 0 4 0 4 0 4
create_box 2 box
create_atoms 1 box
group gone id 2
delete_atoms group gone compress no
set group all shape 1 1 1.5
pair_style gayberne 1 1 2 3
pair_coeff * * 1 1 1 1 0.2 1 1 0.2
fix 1 all nve/asphere
variable twice atom 2*id
variable third equal 1/3
compute where all property/atom x y z
run 0`

func started(t *testing.T, options lmpgo.Options) *lmpgo.Simulation {
	sim, err := lmpgo.Start(options)
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, sim.Close()) })
	testenv.Must(t, sim.Run(rods))
	return sim
}

func checkArrays(t *testing.T, sim *lmpgo.Simulation) {
	get := func(name string) []float64 {
		values, err := sim.Get(name)
		testenv.Must(t, err)
		return values
	}
	ids, twice, x := get("id"), get("v_twice"), get("x")
	if len(ids) != 63 || !slices.IsSorted(ids) || ids[1] != 3 || twice[62] != 128 ||
		!slices.Equal(x[3:6], []float64{4, 0, 0}) || !slices.Equal(x, get("c_where[*]")) {
		t.Fatalf("IDs %v, twice %v, x %v", ids, twice, x)
	}
	for _, c := range []struct {
		name string
		last []float64
	}{{"v", []float64{.1, .2, .3}}, {"image", []float64{1, -2, 0}}, {"type", []float64{2}},
		{"mass", []float64{4}}, {"shape", []float64{1, 1.1, 1.2}},
		{"quat", []float64{0, 1, 0, 0}}, {"angmom", []float64{0, 0, .5}}, {"x", []float64{1, 1, 1}}} {
		values := get(c.name)
		copy(values[62*len(c.last):], c.last)
		testenv.Must(t, sim.Set(c.name, values))
		if testenv.Must(t, sim.Run("run 0")); !slices.Equal(get(c.name), values) {
			t.Errorf("%s is %v", c.name, get(c.name))
		}
	}
	testenv.Must(t, sim.Run("variable moved equal x[64]+vz[64]"))
	moved, _ := sim.Variable("moved")
	third, _ := sim.Variable("third")
	if ke, err := sim.Thermo("ke"); err != nil || math.Abs(63*ke-0.28) > 1e-12 || moved != 1.3 || third != 1.0/3 {
		t.Errorf("ke %v (%v), variables %v and %v", ke, err, moved, third)
	}
}

func TestArraysFromAnyGoroutine(t *testing.T) {
	for _, info := range testenv.Devices(t) {
		sim := started(t, lmpgo.Options{Backend: info.Backend})
		var others sync.WaitGroup
		others.Go(func() {
			if atoms, err := sim.Thermo("atoms"); atoms != 63 {
				t.Error(atoms, err)
			}
		})
		checkArrays(t, sim)
		others.Wait()
	}
}

func TestUnderMPI(t *testing.T) {
	if os.Getenv("OMPI_COMM_WORLD_SIZE") != "" {
		var screen strings.Builder
		sim := started(t, lmpgo.Options{Backend: "host", MPI: true, Screen: &screen})
		if checkArrays(t, sim); strings.Contains(screen.String(), "on 3 procs") != (sim.Rank() == 0) {
			t.Errorf("rank %d printed %q", sim.Rank(), screen.String())
		}
		if _, err := lmpgo.Start(lmpgo.Options{MPI: true}); err == nil {
			t.Error("MPI started twice")
		}
		return
	}
	if mpi.Library() == "none" {
		testenv.Missing(t, "Open MPI")
	}
	command := exec.Command("mpirun", "--allow-run-as-root", "--oversubscribe", "--timeout", "120", "-np", "3",
		os.Args[0], "-test.run=UnderMPI")
	if out, err := command.CombinedOutput(); err != nil || strings.Count(string(out), "PASS") != 3 {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestErrorsAreReturned(t *testing.T) {
	sim := started(t, lmpgo.Options{Backend: "host"})
	empty, _ := lmpgo.Start(lmpgo.Options{})
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		`back end "tpu"`:           failure(lmpgo.Start(lmpgo.Options{Backend: "tpu"})),
		"commands:2: unsupported":  sim.Run("run 0\nbogus"),
		"without the label":        sim.Run("jump SELF absent"),
		"quit":                     sim.Run("quit 3"),
		"no such file":             sim.RunFile("missing"),
		"keyword":                  failure(sim.Thermo("bogus")),
		"not defined":              failure(sim.Variable("bogus")),
		"attribute":                failure(sim.Get("bogus")),
		"no box":                   failure(empty.Get("x")),
		"cannot be set":            sim.Set("id", nil),
		"atom_style charge":        sim.Set("q", make([]float64, 63)),
		"3 values for each of 63":  sim.Set("x", make([]float64, 63)),
		"at index 62, is not a va": sim.Set("type", append(slices.Repeat([]float64{2}, 62), 3)),
		"closed":                   failure(empty.Close(), empty.Run("")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if types, err := sim.Get("type"); err != nil || types[0] != 1 || sim.Run("run 1") != nil {
		t.Errorf("errors have left their mark: %v, %v", types, err)
	}
}

func TestEachSimulationHasItsOwnFolderAndEnvironment(t *testing.T) {
	t.Chdir(t.TempDir())
	folder := t.TempDir()
	moved, stays := started(t, lmpgo.Options{}), started(t, lmpgo.Options{})
	placed := started(t, lmpgo.Options{Folder: folder})
	testenv.Must(t, moved.Run("shell mkdir sub\nshell cd sub\nshell putenv LMP_GO_OWN=7"))
	const writes = `log log
variable own getenv LMP_GO_OWN
print "[${own}]" file text
dump 1 all atom 1 frames
fix 2 all ave/time 1 1 1 c_thermo_temp file average
restart 1 state
run 1
write_data data
print "timestep 0.001" file more
include more`
	for where, sim := range map[string]*lmpgo.Simulation{"sub": moved, ".": stays, folder: placed} {
		testenv.Must(t, sim.Run(writes))
		for _, name := range []string{"log", "frames", "average", "state.1", "data"} {
			_, err := os.Stat(filepath.Join(where, name))
			testenv.Must(t, err)
		}
		text, err := os.ReadFile(filepath.Join(where, "text"))
		if testenv.Must(t, err); (string(text) == "[7]\n") != (sim == moved) || os.Getenv("LMP_GO_OWN") != "" {
			t.Errorf("in %s, the variable is %s", where, text)
		}
	}
	if _, err := lmpgo.Start(lmpgo.Options{Folder: "absent"}); err == nil {
		t.Error("a missing folder is accepted")
	}
}
