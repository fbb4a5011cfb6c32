// Package tests runs the program as its users do.
package tests

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
	"github.com/lmp-go/lmp-go/mpi"
)

// TestMain builds the program, unless LMP_GO_BIN names one.
func TestMain(m *testing.M) {
	if os.Getenv("LMP_GO_BIN") == "" {
		folder, err := os.MkdirTemp("", "lmp-go-test")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(folder)
		path, tags := filepath.Join(folder, "lmp-go"), "-tags=mpi"
		if mpi.Library() == "none" {
			tags = "-tags="
		}
		if out, err := exec.Command("go", "build", tags, "-o", path, "../cmd/lmp-go").CombinedOutput(); err != nil {
			panic(string(out))
		}
		if err := os.Setenv("LMP_GO_BIN", path); err != nil {
			panic(err)
		}
	}
	// One test more than there are cores fills the time in which another waits for mpirun or a compiler.
	if err := flag.Set("test.parallel", fmt.Sprint(runtime.GOMAXPROCS(0)+1)); err != nil {
		panic(err)
	}
	m.Run()
}

const patience = 3 * time.Minute

var mpiSettings = []string{
	"OMPI_ALLOW_RUN_AS_ROOT=1",
	"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
	"OMPI_MCA_pml=ob1",
	"OMPI_MCA_btl=self,vader",
	"OMPI_MCA_odls_base_sigkill_timeout=0",       // or mpirun sleeps after every job that fails
	"HWLOC_COMPONENTS=-opencl,-gl,-pci,-linuxio", // or mpirun scans devices, and PoCL's LLVM swallows SIGUSR1
}

// cheapSettings only save time. The environment overrides them.
var cheapSettings = []string{
	"OMPI_MCA_mpi_yield_when_idle=1",   // a waiting rank leaves its core to other tests
	"PMIX_MCA_gds=hash",                // starts sooner than the store in shared memory
	"POCL_WORK_GROUP_SPECIALIZATION=0", // compiles each kernel once
	"POCL_WORK_GROUP_METHOD=loops",     // and does not vectorize it
}

// job is one run of the program, in a folder of its own.
type job struct {
	ranks   int // zero for no mpirun
	program string
	flags   string
	files   map[string]string
	stdin   string
}

type result struct {
	t      *testing.T
	folder string
	output string
	err    error
}

// command is not yet started. It is killed if it hangs.
func (j job) command(t *testing.T) *exec.Cmd {
	t.Helper()
	folder := t.TempDir()
	for name, text := range j.files {
		testenv.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	words := append([]string{cmp.Or(j.program, os.Getenv("LMP_GO_BIN"))}, strings.Fields(j.flags)...)
	if j.ranks > 0 {
		if _, err := exec.LookPath("mpirun"); err != nil || mpi.Library() == "none" {
			testenv.Missing(t, "Open MPI")
		}
		words = append([]string{"mpirun", "--oversubscribe", "--bind-to", "none", "-np", fmt.Sprint(j.ranks)}, words...)
	}
	hung, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(hung, words[0], words[1:]...)
	command.Dir, command.Stdin = folder, strings.NewReader(j.stdin)
	command.Env = slices.Concat(cheapSettings, os.Environ(), mpiSettings)
	return command
}

func (j job) start(t *testing.T) result {
	t.Helper()
	began := time.Now()
	command := j.command(t)
	output, err := command.CombinedOutput()
	if time.Since(began) >= patience {
		t.Fatalf("%v hung:\n%s", command.Args, output)
	}
	return result{t, command.Dir, string(output), err}
}

// run is start for a job that must succeed.
func (j job) run(t *testing.T) result {
	t.Helper()
	r := j.start(t)
	if r.err != nil {
		t.Fatalf("%s: %v\n%s", j.flags, r.err, r.output)
	}
	return r
}

func (r result) file(name string) string { return read(r.t, filepath.Join(r.folder, name)) }

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testenv.Must(t, err)
	return string(text)
}

// script is a job that runs the given text on the host.
func script(text string) job {
	return job{flags: "--backend host -in in", files: map[string]string{"in": text}}
}

func (j job) with(flags string) job {
	j.flags += " " + flags
	return j
}

func (j job) on(ranks int) job {
	j.ranks = ranks
	return j
}

// backends lists the back ends that have a device here, the host first.
func backends(t *testing.T) []string {
	t.Helper()
	names := []string{"host"}
	for _, info := range testenv.Devices(t) {
		if !info.IsHost() {
			names = append(names, info.Backend)
		}
	}
	return names
}

const melt = `lattice fcc 0.8
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1.5 1 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
fix 1 all nve
`
