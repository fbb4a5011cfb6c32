package engine

import (
	"math"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// segment is the steps from one output to the next. The status counts them from its start.
type segment struct {
	first     int64
	steps     int
	tally     bool // at its last step
	queued    int  // steps in the open batch
	halfDone  bool // the last step's second half is left to the next step's first
	prunes    bool // the pruned list ran out on the step that last halted
	confirmed bool // the device has done every step, without a halt
}

func (r *run) now() int64                            { return r.segment.first + int64(r.status.Step()) }
func (r *run) lastStep() bool                        { return r.status.Step() == r.segment.steps }
func (r *run) at(stage gpuaccel.Stage) kernel.Status { return kernel.At(r.status, stage) }

func (r *run) startSegment(steps int, tally bool) {
	c := r.system.Clock
	r.segment = segment{first: c.Step, steps: steps, tally: tally}
	r.system.Atoms.Upload()
	r.status.Restart(0)
	r.system.ForgetRecord(math.MinInt64) // a run that failed may have left some
	if r.hooks.readClock {
		r.clock.Set([]int64{c.Step - c.Run.RampFrom, c.Run.RampTo - c.Run.RampFrom, c.Ticks})
	}
}

// endSegment waits for the device, and publishes the state for output.
func (r *run) endSegment() {
	s := r.system
	r.timer.Enter(gpuaccel.Untimed)
	r.timer.Weigh(0, r.sampler.tag(r.now(), fromRebuild))
	if !r.segment.confirmed {
		r.synchronize()
	}
	r.replay()
	r.builds.settle()
	s.Clock.Run.Builds, s.Clock.Run.Dangerous = r.builds.count(), r.builds.dangerous
	s.Clock.Run.JustSorted, s.Clock.Run.NextSort = r.sorted && r.builds.last() == r.now(), r.nextSort()
	r.publish()
	s.UseLastRecord()
	if r.sumsTally() {
		r.check(s.FinishTally())
	}
}

// publish lets the host see the present step.
func (r *run) publish() {
	s := r.system
	s.Atoms.Upload()
	s.Atoms.DeviceChanged()
	s.Clock.MoveTo(r.now())
	if r.hooks.changeBox {
		r.fetchBox()
	}
}

func (r *run) fetchBox() {
	r.check(r.system.FetchBox())
	box := &r.system.Box
	if l := box.Lengths(); !(min(l[0], l[1], l[2]) > 0 && l.Norm()+box.Tilt.Norm() < 1e100) {
		r.check(fromState("the box has collapsed or blown up, to %.3g.%s Likely causes: overlapping particles, "+
			"too short a pressure damping time, or a deformation that goes too far", l, r.nameExtremes()))
	}
}
