package engine

import (
	"math/bits"
	"syscall"
	"time"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/domain"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Statistics describe one rank's part in a run.
type Statistics struct {
	Loop, Output, Waiting, CPU float64   // seconds
	Phases                     []float64 // by gpuaccel.Phase
	Owned, Ghosts              int
	Neighbors                  int64 // entries of the full list
	Traffic                    domain.Traffic
	Transferred, Waits         int64
	PeakMemory                 int64   // of all the rank's devices
	Split                      float64 // their mean share of the forces
	OtherDevices               []string
}

// part tells the two halves of a step apart: a halt undoes only the second.
type part int

const (
	beforeRebuild part = iota
	fromRebuild
)

// sampler times one step in `steps`, and one rebuild in up to `builds`, and gives each their weight.
type sampler struct {
	timer         *gpuaccel.Timer
	first, last   int64
	steps, builds int64
}

func newSampler(r *run) sampler {
	atoms, clock := r.system.Atoms, r.system.Clock
	s := sampler{timer: r.timer, first: clock.Step, last: clock.Run.Last, steps: 1, builds: 1}
	if r.Timing == "off" || r.Timing == "loop" || r.Unreported {
		s.timer = atoms.Device().NewTimer() // the run's own then keeps its weight of zero
	}
	if r.Timing == "full" || atoms.Device().Info().IsHost() {
		return s
	}
	// A sample costs some 10 µs in events and, in a small system, more by breaking up a graph.
	stepNanoseconds, interval := 8000+r.system.Count/int64(r.system.Comm.Size())/3, int64(2*time.Millisecond)
	if r.Potential.Costly {
		stepNanoseconds *= 3
	}
	if stepNanoseconds < 50_000 {
		s.builds, interval = 32, 10*interval
	}
	steps := s.last - s.first // a run has four samples or more, unless they would be under twenty steps apart
	s.steps = max(1, min(interval/stepNanoseconds, max(steps/4, min(steps, 20))))
	for s.steps%2 == 0 || s.steps%5 == 0 {
		s.steps++ // out of step with round intervals of output and rebuilding
	}
	return s
}

func (s sampler) tag(step int64, p part) int { return 2*int(step-s.first) + int(p) }

func (s sampler) step(step int64, p part) {
	index := step - s.first - 1
	start := index - index%s.steps
	weight := min(s.steps, s.last-s.first-start)
	if index != start+weight/2 {
		weight = 0
	}
	s.timer.Weigh(float64(weight), s.tag(step, p))
	if weight == 0 {
		s.timer.Enter(gpuaccel.Untimed)
	}
}

func (s sampler) rebuild(step, earlier int64) {
	// The gap between samples doubles as builds go by, so that a short run still has several.
	weight := min(s.builds, 1<<max(0, bits.Len64(uint64(earlier))-2))
	if earlier%weight != weight/2 {
		weight = 0
	}
	s.timer.Weigh(float64(weight), s.tag(step, fromRebuild))
}

// meter holds the running totals at the start of the loop.
type meter struct {
	start          time.Time
	output, waited time.Duration
	sampling       time.Duration // by fixes, on the host
	cpu            float64
	traffic        domain.Traffic
	counters       gpuaccel.Counters
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for this process
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func (r *run) startMeter() {
	s := r.system
	r.team.HostWork()
	s.Comm.Barrier() // the ranks start together
	s.Clock.Run.Started = time.Now()
	r.meter = meter{start: s.Clock.Run.Started, waited: s.Comm.Waited(), cpu: cpuSeconds(),
		traffic: r.domain.Traffic(), counters: s.Atoms.Device().Counters()}
}

func (r *run) stopMeter() Statistics {
	s, m := r.system, &r.meter
	s.Comm.Barrier()
	counters, traffic := s.Atoms.Device().Counters(), r.domain.Traffic()
	steps := max(1, s.Clock.Step-s.Clock.Run.First)
	stats := Statistics{
		Loop: time.Since(m.start).Seconds(), Output: m.output.Seconds(),
		Waiting: (s.Comm.Waited() - m.waited).Seconds(), CPU: cpuSeconds() - m.cpu,
		Phases: r.timer.TakeAll(), Owned: s.Atoms.Len(), Ghosts: s.Atoms.Ghosts(),
		Traffic: domain.Traffic{
			Messages: traffic.Messages - m.traffic.Messages, Bytes: traffic.Bytes - m.traffic.Bytes,
		},
		Transferred: counters.Transferred - m.counters.Transferred, Waits: counters.Waits - m.counters.Waits,
		PeakMemory: counters.PeakMemory, Split: 1 - r.team.HostWork()/float64(steps),
	}
	for _, d := range r.members.Devices {
		stats.PeakMemory += d.Counters().PeakMemory
		stats.OtherDevices = append(stats.OtherDevices, d.Info().Name)
	}
	// A timed step is a little slower than the steps that it stands for.
	var timed float64
	for _, seconds := range stats.Phases {
		timed += seconds
	}
	if available := stats.Loop - stats.Output - m.sampling.Seconds(); timed > available {
		for phase := range stats.Phases {
			stats.Phases[phase] *= available / timed
		}
	}
	stats.Phases[gpuaccel.Modify] += m.sampling.Seconds()
	if !r.Unreported {
		stats.Neighbors = script.Must(r.list.Entries())
	}
	return stats
}
