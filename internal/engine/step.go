package engine

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
)

// advance is the step loop. When a kernel has halted the queue, poll goes back to that step, and
// the loop takes it up again after its first half.
func (r *run) advance(steps int, tally bool) {
	r.startSegment(steps, tally)
	r.work.start()
	defer r.work.stop()
	defer r.setOut()()
	r.system.Queueing = r.now
	defer func() { r.system.Queueing = nil }()
	for halt := gpuaccel.Reason(0); halt != 0 || !r.lastStep(); {
		if halt == 0 {
			r.status.NextStep()
			r.watchForMPI(r.firstHalf)
		}
		r.findForces(halt)
		r.watchForMPI(r.secondHalf)
		halt = r.poll()
	}
	r.endSegment()
}

func (r *run) firstHalf() {
	r.sampler.step(r.now(), beforeRebuild)
	r.call(r.hooks.startOfStep, gpuaccel.Moving)
	r.timer.Enter(gpuaccel.Modify)
	step, check := r.stepAt(gpuaccel.Moving), r.Schedule.Check && r.mayRebuild()
	watches := !r.hooks.follows
	step.Motion = r.list.Watch(watches && check, watches, step.Status)
	step.Motion.Relists = r.relistsNow()
	step.Undisturbed = r.hooks.fusesAfter(r.now() - 1)
	step.Fused = r.segment.halfDone
	for _, h := range r.hooks.firstHalf {
		r.queue(h, gpuaccel.Moving, step)
	}
	r.call(r.hooks.afterDrift, gpuaccel.Moving)
	if r.hooks.follows {
		r.domain.Follow(r.system.DeviceBox(), r.list, check, step.Motion.Relists, step.Status)
	}
	r.relist()
	r.look()
}

// findForces brings ghosts and lists up to date first.
func (r *run) findForces(halt gpuaccel.Reason) {
	due := r.startGhosts(halt)
	if due.rebuild {
		r.rebuild(due.reasons)
	}
	r.watchForMPI(func() { r.computeForces(due) })
	if r.pace.ahead && (due.rebuild || r.status.Step() == 1) {
		r.system.Atoms.Device().Flush() // it has been idle, and need not stay so until a batch is full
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
	return r.domain.HasNeighbors() && !r.pace.ahead || r.team.Active() || r.hooks.needHost
}

// startGhosts starts the update of the ghosts, and decides about the lists.
func (r *run) startGhosts(halt gpuaccel.Reason) listWork {
	r.sampler.step(r.now(), fromRebuild)
	forced, edits := r.hooks.forceRebuild(r.now()), r.editsDue(r.now())
	due := listWork{
		rebuild: halt&^fix.EditDue != 0 || !r.Schedule.Check && r.mayRebuild() || forced,
		prune:   halt != 0 && r.segment.prunes, reasons: halt,
	}
	if !due.rebuild {
		r.domain.StartHalo()
	}
	if r.lockstep() || forced || edits || r.mayCallMPI(r.now()) {
		r.timer.Enter(gpuaccel.Exchange)
		report := r.synchronize()
		if report.Reasons != 0 {
			r.status.Resume()
		}
		due.rebuild = due.rebuild || report.Reasons&^fix.EditDue != 0
		due.prune = report.PruneStep == r.status.Step()
		due.reasons |= report.Reasons
	} else if !due.rebuild {
		r.domain.Meet()
	}
	if edits || due.reasons&fix.EditDue != 0 {
		due.rebuild = r.edit() || due.rebuild
	}
	return due
}

func (r *run) secondHalf() {
	r.segment.halfDone = !r.lastStep() && r.hooks.fusesAfter(r.now()) && !r.samplings.dueOn(r.now())
	if !r.segment.halfDone {
		step := r.stepAt(gpuaccel.Finishing)
		step.Motion = r.list.Watch(false, true, step.Status)
		for _, h := range r.hooks.secondHalf {
			r.queue(h, gpuaccel.Finishing, step)
		}
	}
	r.endStep()
}
