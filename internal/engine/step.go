package engine

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/pair"
)

// segment is the steps from one output to the next. The status counts them from its start.
type segment struct {
	first     int64
	steps     int
	tally     bool // at its last step
	queued    int  // steps in the open batch
	confirmed bool // the device has done every step, without a halt
}

func (r *run) now() int64     { return r.segment.first + int64(r.status.Step()) }
func (r *run) lastStep() bool { return r.status.Step() == r.segment.steps }

// fused reports whether a step's second half can wait for the next step's first.
func (r *run) fused() bool { return len(r.integrators) == 1 }

// advance is the step loop. When a kernel has halted the queue, poll goes back to that step, and
// the loop takes it up again after its first half.
func (r *run) advance(steps int, tally bool) error {
	r.segment = segment{first: r.system.Clock.Step, steps: steps, tally: tally}
	r.status.Restart(0)
	r.work.start()
	defer r.work.stop()
	for halt := gpuaccel.Reason(0); halt != 0 || !r.lastStep(); {
		if halt == 0 {
			r.status.NextStep()
			r.firstHalf()
		}
		due, err := r.startGhosts(halt)
		if err != nil {
			return err
		}
		if due.rebuild {
			if err := r.rebuild(due.reasons); err != nil {
				return err
			}
		}
		if err := r.computeForces(due); err != nil {
			return err
		}
		r.adjustForces()
		r.secondHalf()
		if halt, err = r.poll(); err != nil {
			return err
		}
	}
	return r.endSegment()
}

func (r *run) firstHalf() {
	r.sampler.step(r.now(), beforeRebuild)
	r.timer.Enter(gpuaccel.Modify)
	motion := r.list.Motion(r.Schedule.Check && r.mayRebuild(), r.status.At(gpuaccel.Moving))
	for _, f := range r.integrators {
		f.FirstHalf(r.fused() && r.status.Step() > 1, motion)
	}
}

func (r *run) mayRebuild() bool { return r.Schedule.Allows(int(r.now() - r.builds.last())) }

// listWork is what the lists need on this step.
type listWork struct {
	rebuild, prune bool
	reasons        gpuaccel.Reason
}

// lockstep reports whether the host must see each step before its forces. If not, it runs ahead,
// and the device halts when it needs new lists.
func (r *run) lockstep() bool {
	return r.system.Comm.Size() > 1 || r.team.Active() || len(r.balancers) > 0
}

// startGhosts starts the update of the ghosts, and decides about the lists.
func (r *run) startGhosts(halt gpuaccel.Reason) (due listWork, err error) {
	r.sampler.step(r.now(), fromRebuild)
	due = listWork{rebuild: halt != 0 || !r.Schedule.Check && r.mayRebuild() || r.rebuildIsForced(), reasons: halt}
	if !due.rebuild {
		r.domain.StartHalo()
	}
	if r.lockstep() {
		r.timer.Enter(gpuaccel.Exchange)
		report, err := r.synchronize()
		if report.Reasons != 0 {
			r.status.Resume()
		}
		return listWork{due.rebuild || report.Reasons != 0, report.PruneStep == r.status.Step(), report.Reasons}, err
	}
	return due, nil
}

// computeForces also finishes the update of the ghosts, behind the interior particles' forces if it can.
func (r *run) computeForces(due listWork) error {
	var mode pair.Mode
	if r.segment.tally && r.lastStep() {
		mode = pair.Tally
	}
	prune, done := due.rebuild || due.prune, 0
	if !due.rebuild {
		if r.domain.SharesDevice() && !r.team.HasHelpers() {
			defer r.takeTurn()()
		}
		if r.domain.HaloTakesTime() && !r.team.Active() {
			done = r.interior
			r.launchForces(0, done, mode, prune)
			r.system.Atoms.Device().Flush()
		}
		r.domain.FinishHalo()
	}
	if !r.team.Active() {
		r.launchForces(done, r.system.Atoms.Len(), mode, prune)
		return nil
	}
	finite, err := r.team.Compute(r.space(), mode, prune)
	if !finite {
		r.helperFault = &gpuaccel.Report{Reasons: gpuaccel.ForceNotFinite, Step: r.status.Step()}
	}
	return r.atStep(err)
}

// takeTurn lets the rank that last had a shared GPU queue its work first, which saves one switch
// between processes, of some 130 µs. The function that it returns ends the turn.
func (r *run) takeTurn() func() {
	if !r.waitedLast {
		r.system.Comm.Barrier()
		return func() {}
	}
	return func() {
		r.system.Atoms.Device().Flush()
		r.system.Comm.Barrier()
	}
}

func (r *run) launchForces(begin, end int, mode pair.Mode, prune bool) {
	if r.list.Prunes() {
		r.timer.Enter(gpuaccel.NeighborBuild)
		r.list.Prune(begin, end, prune, r.status)
	}
	r.timer.Enter(gpuaccel.Forces)
	r.forces.Launch(begin, end, mode, r.status)
}

func (r *run) adjustForces() {
	for _, f := range r.adjusters {
		r.timer.Enter(gpuaccel.Modify)
		f.AdjustForces(r.status)
	}
}

func (r *run) secondHalf() {
	if r.fused() && !r.lastStep() {
		return
	}
	r.timer.Enter(gpuaccel.Modify)
	for _, f := range r.integrators {
		f.SecondHalf(r.list.Motion(false, r.status.At(gpuaccel.Finishing)))
	}
}
