package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func (r result) names(pattern string) string {
	paths, err := filepath.Glob(filepath.Join(r.folder, pattern))
	testenv.Must(r.t, err)
	for k, path := range paths {
		paths[k] = filepath.Base(path)
	}
	return strings.Join(paths, " ")
}

const exactState = " id x vx modify sort id format float %.17g\n"

func TestEachPartitionGivesTheBitsOfItsScriptAlone(t *testing.T) {
	t.Parallel()
	for _, backend := range backends(t) {
		comparePartitionsWithLoneRuns(t, backend)
	}
}

// There are enough partitions for convoys. The narrow boxes have ghosts.
func comparePartitionsWithLoneRuns(t *testing.T, backend string) result {
	t.Helper()
	values := [][3]string{
		{"3", "0.7", "40"}, {"4", "1.1", "15"}, {"3", "1.9", "25"}, {"4", "0.9", "45"}, {"5", "2.1", "30"},
	}
	var text string
	for k, name := range []string{"cells", "T", "steps"} {
		text += "variable " + name + " world"
		for _, v := range values {
			text += " " + v[k]
		}
		text += "\n"
	}
	text += strings.Replace(melt, "0 4 0 4 0 4", "0 ${cells} 0 4 0 4", 1) +
		"fix bath all langevin $T $T 1 7\nrun ${steps}\nwrite_dump all custom state.$T" + exactState
	j := script(text).with("--backend " + backend) // alone, each has more threads
	together := j.with("-partition 5x1").run(t)
	for _, v := range values {
		alone := j.with(fmt.Sprintf("-var cells %s -var T %s -var steps %s", v[0], v[1], v[2])).run(t)
		if name := "state." + v[1]; alone.file(name) != together.file(name) {
			t.Errorf("on %s, %s differs", backend, name)
		}
	}
	if left := together.names("resume.*"); left != "" {
		t.Errorf("a finished job has left %s", left)
	}
	return together
}

// A convoy's kernels are compiled apart from the others, and only a GPU's compiler could round them otherwise.
func TestCasesGiveTheirBitsInAConvoy(t *testing.T) {
	if !testenv.OnGPU() {
		return
	}
	for _, folder := range []string{"core", "molecules", "charges", "meetings"} {
		for _, path := range cases(t, folder) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				j := caseJob(t, path).with("--backend cuda")
				j.files["in"] += "\nwrite_dump all custom state" + exactState
				alone := j.run(t)
				j.files["in"] = "partition no 1 quit\n" + j.files["in"]
				if alone.file("state") != j.with("-partition 5x1").run(t).file("state") {
					t.Error("the bits differ")
				}
			})
		}
	}
}

// The names and lines are those that LAMMPS of 29 Sep 2021 gave under mpirun.
func TestPartitionsHaveTheirOwnLogsAndScreens(t *testing.T) {
	t.Parallel()
	j := script("variable w world a b\nprint \"I am $w\" universe yes\npartition no 1 print later\n").with("-p 2x1")
	r := j.run(t)
	contains(t, r.file("log.lammps"), `^LAMMPS.*\nRunning on 2 partitions of processors\nI am a\n$`)
	contains(t, r.file("log.lammps.1"), `^LAMMPS.*\nProcessor partition = 1\n`, "\nI am b\n", "\nlater\n", "Total wall")
	if r.output != r.file("log.lammps") || strings.Contains(r.file("screen.0"), "later") {
		t.Errorf("the screens got:\n%s\n%s", r.output, r.file("screen.0"))
	}
	for flags, want := range map[string]string{
		"":                                "in log.lammps log.lammps.0 log.lammps.1 screen.0 screen.1",
		"-log l -screen s":                "in l l.0 l.1 s s.0 s.1",
		"-log none -screen none":          "in",
		"-log none -plog p -screen s":     "in p.0 p.1 s s.0 s.1",
		"-pl none -screen none -ps parts": "in log.lammps parts.0 parts.1",
	} {
		if got := j.with(flags).run(t).names("*"); got != want {
			t.Errorf("%q wrote %s, want %s", flags, got, want)
		}
	}
}

func TestPartitionsRefuseBadInput(t *testing.T) {
	t.Parallel()
	script("").with("-p 2x2").refused(t, "needs at least 4 ranks")
	script("").with("-p 2y1").refused(t, `not "2y1"`)
	script("").with("-plog p").refused(t, "need -partition")
	script("").with("-p 2x1 -plog absent/p").refused(t, "partition 0: open absent/p.0")
	job{flags: "-p 2x1"}.refused(t, "with -in")
	for text, pattern := range map[string]string{
		"variable w world a b c":                         "3 values for 2 partition",
		"variable u uloop 1":                             "a value for each of the 2 partitions",
		"variable u uloop 3\nvariable v uloop 3\nnext u": "move on together",
	} {
		r := script(text).with("-p 2x1").start(t)
		if contains(t, r.output, `ERROR on partition 1: in:\d: .*`+pattern); r.err == nil {
			t.Errorf("%q succeeded", text)
		}
	}
}

// Partition 0 has two ranks and fails. Of the other three, two share a process. Partition 1 is busy until all other
// passes of the first loop are done.
func TestSharedLoopsGoToWhoeverIsFreeAndOutliveAFailure(t *testing.T) {
	t.Parallel()
	j := script(`variable round loop 2
label rounds
variable u uloop 12 pad
variable v universe a b c d e f g h i j k l
label passes
partition yes 1 run 1
echo none
label busy
if "${round} == 1 && $u == 2 && !$(is_file(done.1.12))" then "jump SELF busy"
print "${round} $u $v" file done.${round}.$u
next u v
jump SELF passes
next round
jump SELF rounds
`).with("-p 2 3x1").on(4)
	j.files["wrapper"] = `"$LMP_GO_BIN" "$@"; echo "status $?"`
	j.program, j.flags = "sh", "wrapper "+j.flags
	r := j.run(t)
	const failure = "ERROR on partition 0: in:6: partition: run needs a box"
	if strings.Count(r.output, "status 1\n") != 4 || strings.Count(r.output, failure) != 1 {
		t.Errorf("want one failure, and its status on every rank:\n%s", r.output)
	}
	contains(t, r.file("log.lammps"), failure, `Increment via next: value 13 on partition [123]\n`)
	var done []string
	for k := 1; k < 4; k++ {
		screen := r.file(fmt.Sprint("screen.", k))
		done = append(done, regexp.MustCompile(`(?m)^\d \d\d \w$`).FindAllString(screen, -1)...)
	}
	var want []string
	for pass := range 24 {
		if pass%12 != 0 { // which is partition 0's
			want = append(want, fmt.Sprintf("%d %02d %c", 1+pass/12, 1+pass%12, 'a'+pass%12))
		}
	}
	if slices.Sort(done); !slices.Equal(done, want) || strings.Count(r.file("screen.1"), "\n1 ") != 1 {
		t.Errorf("got the passes %q, and on the busy partition:\n%s", done, r.file("screen.1"))
	}
}

// Partition 0 does nothing. The others are stopped in passes 4 and 5, which go on while there is a file named hold.
func TestASignalCheckpointsAllPartitions(t *testing.T) {
	t.Parallel()
	j := script(`variable u uloop 6
partition yes 1 print once append finished
partition yes 1 quit
label passes
clear
` + melt + `fix bath all langevin 1 1 1 $u
restart 20 odd.$u even.$u
run 40
print "$u $(pe:%.17g)" append energies.$u
print "" file reached.$u
echo none
label hold
if "$u > 3 && $(is_file(hold))" then "jump SELF hold"
run 30
write_dump all custom state.$u` + exactState + `next u
jump SELF passes
`).with("--threads 1 -p 3x1 --report page.html")
	results := func(r result) map[string]string {
		all := map[string]string{"finished": r.file("finished")}
		for _, name := range strings.Fields(r.names("state.*") + " " + r.names("energies.*")) {
			all[name] = r.file(name)
		}
		return all
	}
	straight := results(j.run(t))
	j.files["hold"] = ""
	for _, ranks := range []int{0, 2} {
		live := j.on(ranks).piped(t)
		live.await("reached.4")
		live.await("reached.5")
		stopped, status := live.signal(0, syscall.SIGUSR1)
		if contains(t, stopped.output, "partition 1: interrupted", "partition 2: interrupted"); status != 138 {
			t.Fatalf("the exit status is %d", status)
		}
		testenv.Must(t, os.Remove(filepath.Join(stopped.folder, "hold")))
		again := j.with("--resume").command(t)
		again.Dir = stopped.folder
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, output)
		}
		if diff := cmp.Diff(straight, results(stopped)); diff != "" || len(straight) != 11 {
			t.Errorf("the %d files differ: %s", len(straight), diff)
		}
		contains(t, stopped.file("screen.2"), "Resuming at step 40")
		contains(t, stopped.file("page.html"), `<tr><td>\d<td>2<td>`, `<tr><td>\d<td>6<td>`)
	}
}

// await returns when the job has made a file.
func (l *live) await(name string) {
	for began := time.Now(); l.names(name) == "" && time.Since(began) < patience; {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestOneProgressBarCoversAllPartitions(t *testing.T) {
	t.Parallel()
	live := script(melt + "partition yes 1 quit 3\nrun 100000000\n").with("-p 3x1").onTerminal(t)
	r, _ := live.until("left  2 of 3 running, 1 failed").signal(0, syscall.SIGTERM)
	contains(t, r.output, `\] +0% +[\d.]+ steps/s`, "\r\x1b\\[KERROR on partition")
}

func TestOneReportAndOneTimingFileCoverAllPartitions(t *testing.T) {
	t.Parallel()
	j := script("variable T world 0.5 1.5 0.5 1.5\nvariable weight world 1 1 2 2\n" + melt + `mass 1 ${weight}
fix bath all langevin $T $T 0.1 7
dump all all atom 100 frames
thermo 5
run 40
partition yes 4 pair_coeff 9 9 1 1
`).with("-p 4x1")
	r := j.with("--report page.html --timing-json timing.json").start(t)
	contains(t, r.output, `WARNING: partitions \d and \d both write \S+/frames, and spoil`)
	contains(t, r.file("page.html"), "<h2>Against T</h2>", "■ weight = 2", "Partition 3 did not finish: in:17",
		`<tr><td>2<td>0.5<td>2<td>0\.\d+ ± `, "Partition 1: T = 1.5")
	for k, run := range r.timing() {
		if *run.Partition != k || run.Steps != 40 || len(r.timing()) != 4 {
			t.Errorf("run %d is %+v", k, run)
		}
	}
	contains(t, j.with("--check").start(t).output, `in:17: error: .*\(first on partition 3\)`,
		`partitions 0 and 1 both write \S+/frames`, "Steps skipped: 160\nProblems: 1\n")
}
