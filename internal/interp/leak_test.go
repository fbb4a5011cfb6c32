package interp

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/io/files"
	"github.com/lmp-go/lmp-go/internal/io/logfile"
	"github.com/lmp-go/lmp-go/internal/kernel/backend"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
	"github.com/lmp-go/lmp-go/mpi"
)

// quietSession has one rank and no log.
func quietSession(t testing.TB, name string, threads int) *Session {
	t.Helper()
	request := backend.Request{Backend: name, Precision: gpuaccel.Mixed, Place: backend.Place{Threads: threads}}
	s, err := NewSession(mpi.Single(), &logfile.Log{}, Options{Device: request, Disk: &files.Disk{}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func (s *Session) mustRun(t testing.TB, text string) {
	t.Helper()
	if err := s.Run("in", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
}

// eachBackend runs a test in an empty folder, and with a share of its work on slow back ends.
func eachBackend(t *testing.T, test func(t *testing.T, s *Session, share func(n int) int)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // the runtime's caches for each core would count as growth
	seen := map[string]bool{}
	for _, info := range testenv.Devices(t) {
		if !seen[info.Backend] {
			t.Run(info.Backend, func(t *testing.T) {
				runtime.LockOSThread() // for CUDA
				t.Chdir(t.TempDir())
				test(t, quietSession(t, info.Backend, 1), func(n int) int {
					if info.IsHost() || os.Getenv("LMP_GO_TEST_LONG") != "" {
						return n
					}
					return max(2, n/100)
				})
			})
		}
		seen[info.Backend] = true
	}
}

type holdings struct{ inGo, inC, onDevice, goroutines, files int64 }

func (s *Session) holdings() (h holdings) {
	for _, device := range s.devices {
		spare := device.NewBuffer(gpuaccel.Int32)
		spare.Reserve(1)
		spare.Free() // which empties CUDA's bounded cache of graphs
		_ = device.Wait()
		h.onDevice += device.Counters().Memory
	}
	open, _ := filepath.Glob("/proc/self/fd/*")
	h.inGo, h.inC = testenv.Heaps()
	h.goroutines, h.files = int64(runtime.NumGoroutine()), int64(len(open))
	return h
}

// mustNotGrow compares what is held after a warm-up and after the work. Heaps may differ by some noise.
// A GPU's driver shares the heap of C, and its pools grow in jumps until they are full. A leak grows
// whenever the work is done, so that heap may be tried again.
func (s *Session) mustNotGrow(t *testing.T, warmUp, work string) {
	t.Helper()
	const noise = 64 << 10
	s.mustRun(t, warmUp)
	noiseInC, tries := int64(noise), 1
	if !s.devices[0].Info().IsHost() {
		noiseInC, tries = testenv.DriverNoise, 3
	}
	for ; tries > 0; tries-- {
		before := s.holdings()
		s.mustRun(t, work)
		after := s.holdings()
		grown := holdings{after.inGo - before.inGo, after.inC - before.inC, after.onDevice - before.onDevice,
			after.goroutines - before.goroutines, after.files - before.files}
		t.Logf("held %+v, and grew by %+v", before, grown)
		if grown.inGo > noise || grown.onDevice > 0 || grown.goroutines > 0 || grown.files > 0 {
			break
		} else if grown.inC <= noiseInC {
			return
		}
	}
	t.Error("that is a leak")
}

func repeated(times int, text string) string {
	return fmt.Sprintf("variable i loop %d\nlabel again\n%s\nnext i\njump SELF again\n", times, text)
}

// A crystal keeps the length of its lists, so that any growth is a leak.
const crystal = `lattice fcc 1.1
region box block 0 2 0 2 0 2
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 0.05 1
pair_style lj/cut 1.2
pair_coeff 1 1 1 1
neighbor 0.1 bin
`

func TestAMillionStepsLeakNothing(t *testing.T) {
	eachBackend(t, func(t *testing.T, s *Session, share func(int) int) {
		work, warmUp := share(1_000_000), max(4000, share(100_000))
		if s.request.Backend != "host" {
			warmUp = max(warmUp, work) // few steps are timed there, so the pools of events and graphs fill slowly
		}
		s.mustNotGrow(t, crystal+`fix 1 all nve
fix 2 all langevin 0.05 0.05 1 1
neigh_modify every 50 check no
fix 3 all ave/time 100 10 1000 c_thermo_temp ave running file average
dump 1 all atom 1000 /dev/null
restart 20000 a b
thermo 500
run `+fmt.Sprint(warmUp), fmt.Sprint("run ", work))
	})
}

func TestAThousandClearsLeakNothing(t *testing.T) {
	const cycle = "clear\n" + crystal + "fix 1 all nvt temp 0.05 0.05 1\n" +
		"fix 2 all ave/time 1 1 1 c_thermo_temp file average\ndump 1 all atom 2 /dev/null\nrun 2"
	eachBackend(t, func(t *testing.T, s *Session, share func(int) int) {
		s.mustNotGrow(t, repeated(3, cycle), repeated(share(1000), cycle))
	})
}

func TestDeletedFixesComputesAndDumpsLeakNothing(t *testing.T) {
	molecules, err := filepath.Abs("../../testdata/molecules")
	testenv.Must(t, err)
	const field = "bond_style harmonic\nbond_coeff 1 100 1.7\nangle_style harmonic\nangle_coeff 1 5 170\n" +
		"region r sphere 5 5 5 30\nvariable f atom 0.001*x\nvariable e equal 0.001*step\n"
	systems := map[string]string{
		"chains": "atom_style hybrid molecular ellipsoid\nread_data " + molecules + "/mesogens.data\n" +
			"pair_style gayberne 1 1 2 2.5\npair_coeff 1 1 1 1 1 1 0.2 1 1 0.2\n" +
			field + "velocity all create 0.1 1\ngroup few id 1:12\n",
		"water": "units real\natom_style full\nread_data " + molecules + "/water.data\n" +
			"pair_style lj/cut/coul/dsf 0.2 3\npair_coeff * * 0 0\n" + field + "fix 1 all nve\n",
	}
	var cycles [][2]string
	for _, f := range strings.Split(`nve/asphere;nvt/asphere temp 1 1 1;npt/asphere temp 1 1 1 iso 1 1 10;`+
		`nve/limit 0.1;press/berendsen iso 1 1 1000;deform 1 x erate 0;`+
		`langevin 1 1 1 1 angmom 3 tally yes zero yes;temp/berendsen 1 1 1;temp/rescale 1 1 1 0 1;`+
		`setforce v_f 0 NULL region r;addforce v_f v_e 0;aveforce 0 0 0;addtorque 1 0 0;`+
		`gravity v_e chute 1;viscous 1;spring/self 1;spring tether 1 0 0 0 0;momentum 1 linear 1 1 1 angular;`+
		`recenter INIT INIT INIT;wall/region r lj93 1 1 2;`+
		`ave/atom 1 1 1 v_f;ave/histo 1 1 1 0 1 9 vx mode vector file histogram;store/state 1 x v_f;`+
		`print 1 text file text;rigid/nvt group 1 few temp 1 1 1`, ";") {
		cycles = append(cycles, [2]string{"chains", "fix a all " + f + "\nrun 1\nunfix a"})
	}
	for _, c := range strings.Split(`ke/atom;pe/atom;stress/atom thermo_temp;displace/atom;`+
		`coord/atom cutoff 2;property/atom quatw;nematic/atom;nematic/local 2;`+
		`chunk/atom bin/1d x lower 1 compress yes ids once nchunk once`, ";") {
		input := "c_a"
		if strings.HasPrefix(c, "stress") || strings.HasPrefix(c, "displace") || c == "nematic/atom" {
			input = "c_a[1]"
		}
		cycles = append(cycles, [2]string{"chains", "compute a all " + c + "\ncompute b all reduce sum " + input +
			"\nthermo_style custom c_b\nrun 0\nthermo_style one\nuncompute a\nuncompute b"})
	}
	for _, c := range strings.Split(`temp/com c_a;temp/region r c_a;temp/asphere c_a;erotate/asphere c_a;`+
		`pressure thermo_temp c_a;msd c_a[4];vacf c_a[4];gyration c_a;nematic c_a;rdf 9 c_a[1][1]`, ";") {
		at := strings.LastIndex(c, " ")
		cycles = append(cycles, [2]string{"chains", "compute a all " + c[:at] + "\nthermo_style custom" + c[at:] +
			"\nrun 0\nthermo_style one\nuncompute a"})
	}
	for _, text := range []string{
		"dump a all custom 1 frames.gz id x v_f\nrun 1\nundump a",
		"dump a all custom 1 frames.zst id x\nrun 1\nundump a",
		"write_dump all atom frame\nread_dump frame $(step) x y z",
		"min_style cg\nminimize 0 0 1 2", "min_style fire\nminimize 0 0 1 2",
		"group d dynamic all region r\nrun 1\ngroup d static\ngroup d delete",
		"pair_style lj/cut 2\npair_coeff * * 0 1\nrun 0\npair_style soft 2\npair_coeff * * 1\nrun 0",
		"write_data data\nwrite_restart state",
	} {
		cycles = append(cycles, [2]string{"chains", text})
	}
	for _, solver := range []string{"shake", "ccma"} {
		cycles = append(cycles, [2]string{"water",
			"bond_coeff 1 450 0.9572\nfix a all shake 1e-4 99 0 b 1 solver " + solver + "\nrun 1\nunfix a"})
	}
	t.Chdir(t.TempDir())
	for _, c := range cycles {
		t.Run(strings.SplitN(c[1], "\n", 2)[0], func(t *testing.T) {
			s := quietSession(t, "host", 1)
			s.mustNotGrow(t, systems[c[0]]+"timestep 1e-6\nmin_modify dmax 1e-6\n"+repeated(3, c[1]), repeated(5, c[1]))
		})
	}
}
