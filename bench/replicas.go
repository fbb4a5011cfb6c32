package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// replicaTrials run in.rods with a thermostat in many partitions of one process. Their rates are sums, from when the
// first partition starts its timed run until the last has ended it.
func replicaTrials() (trials []trial) {
	for _, partitions := range []int{16, 64} {
		t := gpu("replicas", "rods", 1)
		t.Steps, t.Partitions, t.Note, t.Steered = 50_000, partitions, fmt.Sprint(partitions, "x1"), true
		t.Later = "unfix 1\nfix bath all nvt/asphere temp $t $t 0.1"
		usual := t.with("")
		t.Flags += " -pk gpu 1 tpa 8"
		swapping := t.becoming(t.Note+" temper", t.Later)
		swapping.Swaps = 100
		noisy := t.becoming(t.Note+" langevin", "fix bath all langevin 2 2 1 $(1+v_k) angmom 1")
		trials = append(trials, t, swapping, noisy, usual)
	}
	return trials
}

// replicaScript prints the time of day after the first forces, and before and after the timed run.
func (t trial) replicaScript() (string, error) {
	script, err := inputs.ReadFile("in." + t.Input)
	text, _, _ := strings.Cut(string(script), "\nrun ")
	timed := "run ${steps}"
	if t.Swaps > 0 {
		timed = fmt.Sprintf("temper ${steps} %d $t bath 0 7", t.Swaps)
	}
	return text + fmt.Sprintf(`
variable k uloop %d
variable t equal 1.65+0.001*v_k
run 0 post no
variable ready timer
run 100
%s
run 200
variable began timer
%s
variable ended timer
print "Times: ${ready} ${began} ${ended}"
`, t.Partitions, t.Later, timed), err
}

// startReplicas returns the peak of the process's memory in MB, and when it started.
func (r runner) startReplicas(t trial, partitions, steps int) (megabytes, started float64, err error) {
	arguments := fmt.Sprintf("-in in -log none -partition %dx1 -var n %d -var steps %d --timing-json timing.json %s",
		partitions, t.Size, steps, t.Flags)
	command := exec.Command(r.program, strings.Fields(arguments)...)
	command.Dir, started = r.folder, float64(time.Now().UnixMicro())/1e6
	if out, err := command.CombinedOutput(); err != nil {
		return 0, 0, fmt.Errorf("%s: %w\n%s", arguments, err, out)
	}
	return float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024, started, nil
}

func (r runner) executeReplicas(into *result) (rate float64, err error) {
	t := into.trial
	text, err := t.replicaScript()
	if err == nil {
		err = os.WriteFile(filepath.Join(r.folder, "in"), []byte(text), 0o666)
	}
	if err != nil {
		return 0, err
	}
	var pair float64
	for _, partitions := range []int{t.Partitions, 2, 2} { // the first of each size has its kernels compiled
		if pair, _, err = r.startReplicas(t, partitions, 100); err != nil {
			return 0, err
		}
	}
	together, started, err := r.startReplicas(t, t.Partitions, t.Steps)
	if err != nil {
		return 0, err
	}
	var ready, began, ended []float64
	work := 0.0
	for k := range t.Partitions {
		screen, err := os.ReadFile(filepath.Join(r.folder, "screen."+strconv.Itoa(k)))
		if err != nil {
			return 0, err
		}
		_, afterSetUp, _ := strings.Cut(string(screen), "Loop time")
		if err := checkEnergies(t, afterSetUp); err != nil {
			return 0, fmt.Errorf("partition %d: %w", k, err)
		}
		end := regexp.MustCompile(`(?s).* steps with (\d+) atoms.*Times: (\S+) (\S+) (\S+)`)
		v := numbers(end.FindStringSubmatch(afterSetUp)[1:])
		work += v[0] * float64(t.Steps)
		ready, began, ended = append(ready, v[1]), append(began, v[2]), append(ended, v[3])
	}
	into.Start, into.MBEach = slices.Max(ready)-started, (together-pair)/float64(t.Partitions-2)
	return work / (slices.Max(ended) - slices.Min(began)), nil
}

func printReplicaCosts(out io.Writer, results []*result) {
	for _, r := range results {
		if r.Partitions > 0 {
			fmt.Fprintf(out, "%s: all had their first forces after %.2f s, and each added %.1f MB\n",
				r.Note, r.Start, r.MBEach)
		}
	}
}
