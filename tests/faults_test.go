package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

// given runs the program with a variable in its environment.
func (j job) given(setting string) job {
	j.program, j.flags = "env", setting+" "+os.Getenv("LMP_GO_BIN")+" "+j.flags
	return j
}

func TestEveryWriterReportsAFullDiskAndAClosedFolder(t *testing.T) {
	t.Parallel()
	const endless = "\nrun 2000000000" // an error in the background must end it
	writers := []string{
		"write_data F", "write_restart F", "write_dump all atom F", "print text file F", "log F" + endless,
		"restart 5 F F" + endless,
		"dump 1 all custom 5 F id x" + endless, "dump 1 all xyz 5 F" + endless, "dump 1 all dcd 5 F" + endless,
		"dump 1 all atom 5 F.gz" + endless, "dump 1 all atom 5 F.zst" + endless,
		"dump 1 all atom 2000000000 F" + endless,
		"fix a all print 5 text file F" + endless, "fix a all ave/time 5 1 5 c_thermo_temp file F" + endless,
		"pair_write 1 1 9 r 1 2 F LJ",
	}
	full := filepath.Join(t.TempDir(), "full")
	for _, ending := range []string{"", ".gz", ".zst"} {
		testenv.Must(t, os.Symlink("/dev/full", full+ending))
	}
	for k, writer := range writers {
		t.Run(strings.TrimSuffix(writer, endless), func(t *testing.T) {
			j := script(melt + strings.ReplaceAll(writer, " F", " "+full))
			if j.refused(t, `no space left`); k%5 == 1 {
				j.on(2).refused(t, `no space left`)
			}
			// Even for root.
			script(melt+strings.ReplaceAll(writer, " F", " in/file")).refused(t, `in/file.*not a directory`)
		})
	}
}

// The limits are spread so that the failure comes in each part of the set-up.
func TestRunningOutOfDeviceMemory(t *testing.T) {
	t.Parallel()
	j := caseJob(t, "../testdata/molecules/gb-chains.in")
	j.files["in"] = strings.Replace(j.files["in"], "run ", `fix 2 all langevin 1 1 1 1
compute r all rdf 999
fix 3 all ave/time 1 1 1 c_r[*] mode vector
run 2 #`, 1)
	for _, backend := range slices.Compact(backends(t)) {
		j, step, megabytes := j.with("--backend "+backend), 1.1, 0.01
		if backend != "host" {
			step = 3
		}
		for ; ; megabytes *= step {
			r := j.given(fmt.Sprint("LMP_GO_MEMORY_MB=", megabytes)).start(t)
			if r.err == nil {
				break
			} else if !regexp.MustCompile(`ERROR: .*out of (device )?memory.*asked for`).MatchString(r.output) ||
				strings.Contains(r.output, "goroutine") {
				t.Fatalf("%s with %g MB: %v\n%s", backend, megabytes, r.err, r.output)
			}
		}
		if megabytes < 0.05 {
			t.Errorf("%s ran in %g MB", backend, megabytes)
		}
	}
	j.with("--backend host").given("LMP_GO_MEMORY_MB=0.05").on(3).refused(t, `out of (device )?memory`)
	script(melt).given("LMP_GO_MEMORY_MB=lots").refused(t, `LMP_GO_MEMORY_MB`)
}

func TestABadKernelCacheIsNamed(t *testing.T) {
	t.Parallel()
	for _, backend := range slices.Compact(backends(t))[1:] {
		folder, j := t.TempDir(), script("region box block 0 1 0 1 0 1\ncreate_box 1 box").with("--backend "+backend)
		warns := func(folder, want string) {
			t.Helper()
			if r := j.given("LMP_GO_CACHE=" + folder).run(t); strings.Contains(r.output,
				"kernel cache") != (want != "") || !strings.Contains(r.output, want) {
				t.Errorf("want the warning %q:\n%s", want, r.output)
			}
		}
		warns(folder, "")
		entries, _ := filepath.Glob(filepath.Join(folder, "*[0-9a-f]"))
		testenv.Must(t, os.Truncate(entries[0], 99))
		strict := j.given("LMP_GO_STRICT_CACHE=1")
		strict.flags = "LMP_GO_CACHE=" + folder + " " + strict.flags
		strict.refused(t, `kernel cache has a damaged entry`)
		strict.on(2).refused(t, `kernel cache has a damaged entry`)
		strict.flags = strings.Replace(strict.flags, folder, filepath.Join(entries[0], "below"), 1)
		strict.refused(t, `kernel cache cannot be written.*not a directory`)
		warns(folder, "damaged entry")
		warns(folder, "")
		warns(filepath.Join(entries[0], "below"), "cannot be written")
	}
}

func TestBlownUpSystemsStopWithTheStep(t *testing.T) {
	t.Parallel()
	const (
		withIDs = `step \d+.* (particles?|atoms) \d+`
		ofBox   = `step \d+: the box has collapsed.* on particle [1-9]`
	)
	before := func(name, command string) string {
		text, _, _ := strings.Cut(read(t, "../testdata/molecules/"+name+".in"), "\n"+command)
		return text + "\n"
	}
	loose, ellipsoids := melt+"unfix 1\n", rods+"pair_coeff 1 1 1 1 1 1 0.2 1 1 0.2\nvelocity all create 1 1\n"
	for name, c := range map[string][2]string{
		"nvt":           {loose + "fix 1 all nvt temp 1 1 0.1\ntimestep 0.5", withIDs},
		"npt":           {loose + "fix 1 all npt temp 1 1 1 iso 1e9 1e9 0.5", ofBox},
		"berendsen":     {melt + "fix 2 all press/berendsen iso 1e6 1e6 0.01", ofBox},
		"deform":        {melt + "fix 2 all deform 1 x erate -30", withIDs + "|" + ofBox},
		"soft collapse": {melt + "pair_coeff 1 1 0 1\nfix 2 all deform 1 x trate -30 y trate -30 z trate -30", ofBox},
		"minimize": {melt + "create_atoms 1 single 0 0 0\nminimize 0 0 9 9",
			`step 0: the force on particles 1, 257`},
		"stale lists": {melt + `timestep 0.5
neigh_modify every 999 check no
compute r all rdf 99
fix a all ave/time 1 1 1 c_r[*] mode vector`, withIDs},
		"open box":    {"boundary s s s\n" + melt + "set atom 7 vx 1e20", `step 1: .*particle 7 has stretched`},
		"temperature": {melt + "set atom 7 vx 1e200", `step 0: Temp is not finite.*fastest is particle 7`},
		"overflow":    {melt + "timestep 1e300", withIDs},
		"formula": {melt + "variable v atom sqrt(-x)\nvelocity all set v_v 0 0",
			`velocity: atom \d+: the value is not finite`},
		"ellipsoids": {ellipsoids + "fix 1 all nve/asphere\nset atom 7 angmom 1e200 0 0", withIDs},
		"bonds":      {before("gb-chains", "run") + "timestep 0.5", withIDs},
		"rigid":      {before("rigid-rods", "run") + "timestep 0.5", withIDs},
		"shake":      {before("water-shake", "run") + "timestep 50", withIDs},
	} {
		j := caseJob(t, "../testdata/molecules/gb-chains.in")
		j.files["in"] = c[0] + "\nrun 999"
		for _, backend := range slices.Compact(backends(t)) {
			t.Run(name+"/"+backend, func(t *testing.T) { j.with("--backend "+backend).refused(t, c[1]) })
		}
		if slices.Contains([]string{"npt", "deform", "rigid", "shake", "open box", "temperature"}, name) {
			t.Run(name+"/ranks", func(t *testing.T) { j.with("--backend host").on(2).refused(t, c[1]) })
		}
	}
}
