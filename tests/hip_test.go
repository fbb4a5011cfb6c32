package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

// emulatedHIP makes the test's jobs find a ROCm whose one GPU is emulated, and returns its libraries.
func emulatedHIP(t *testing.T) fakes {
	t.Helper()
	if _, err := exec.LookPath("g++"); err != nil {
		testenv.Missing(t, "g++")
	}
	root := t.TempDir()
	sources, err := filepath.Abs("../testdata/platforms")
	testenv.Must(t, err)
	f := fakes(filepath.Join(root, "lib"))
	testenv.Must(t, os.Mkdir(string(f), 0o777))
	f.add(t, "libamdhip64.so.6", "hip.c", fmt.Sprintf("-DSOURCES=%q", sources))
	testenv.Must(t, os.Symlink("libamdhip64.so.6", filepath.Join(string(f), "libhiprtc.so.6")))
	for _, name := range []string{"ROCM_PATH", "TMPDIR", "LMP_GO_CACHE"} {
		t.Setenv(name, root)
	}
	return f
}

// A particle's lanes add their forces by shuffles, so each count of lanes takes another path through a wave.
func TestHIPOnEmulatedWaves(t *testing.T) {
	emulatedHIP(t)
	const path = "../testdata/core/gb-tiny-box.in"
	for _, c := range []struct {
		wave, lanes string
		ranks       int
	}{{"64", "32", 0}, {"64", "4", 2}, {"32", "32", 0}} {
		t.Setenv("FAKE_WAVE", c.wave)
		r := caseJob(t, path).with("--backend hip --precision double -pk gpu 1 tpa " + c.lanes).on(c.ranks).run(t)
		compare(t, r.tables(), expected(t, path), 1e-7)
		contains(t, r.output, `Back end: hip \(Wave`+c.wave)
		if c.ranks == 0 && !strings.Contains(r.output, "made a graph") {
			t.Errorf("%+v made no graph", c)
		}
	}
}

// No other back end without a GPU has graphs, or shares its modules and freed memory as CUDA does.
func TestPartitionsShareAnEmulatedGPU(t *testing.T) {
	emulatedHIP(t)
	t.Setenv("FAKE_WAVE", "32")
	j := ladder(chained + "thermo 20\ntemper 60 20 $t bath 0 7\nrun 10").with("--precision double")
	r := j.with("--backend hip").run(t)
	compare(t, r.partitionTables(), j.run(t).partitionTables(), 1e-9)
	contains(t, r.output, "made a graph")
}

func TestConvoysOnAnEmulatedGPU(t *testing.T) {
	emulatedHIP(t)
	t.Setenv("FAKE_WAVE", "32")
	contains(t, comparePartitionsWithLoneRuns(t, "hip").file("screen.3"), `\nPair +\| [0-9.]*[1-9]`)
}

func TestHIPFailuresAreNamedAndNeverFallBack(t *testing.T) {
	libraries := emulatedHIP(t)
	t.Setenv("FAKE_WAVE", "")
	j := script(melt + "run 0").with("--backend hip")
	j.refused(t, "HIP finds no GPU.*--backend host")

	t.Setenv("FAKE_WAVE", "64")
	contains(t, job{flags: "--devices"}.run(t).output, `hip +0 +Wave64 +0000:c1:00.0 +1024 MB`)
	j.with("--gpus 1").refused(t, "has no hip device 1")

	t.Setenv("PATH", "") // which leaves hiprtc without its compiler
	failed := j.start(t)
	contains(t, failed.output, "ERROR: .*hiprtc error 6 for gfx90a", "the compiler's own words")

	testenv.Must(t, os.Remove(filepath.Join(string(libraries), "libhiprtc.so.6")))
	j.refused(t, "HIP cannot be loaded: .*libhiprtc.so.6.*--backend host")
}
