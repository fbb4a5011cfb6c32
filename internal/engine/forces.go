package engine

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/pair"
)

func (r *run) tallies() bool {
	return r.segment.tally && r.lastStep() || r.hooks.needVirial || r.AlwaysTally && r.hooks.needHost
}

// computeForces finds every force, once the lists are current.
func (r *run) computeForces(due listWork) error {
	if err := call(r, r.hooks.tuners, gpuaccel.Forcing, fix.Tuner.BeforeForces); err != nil {
		return err
	}
	var mode pair.Mode
	if r.tallies() {
		mode = pair.Tally
		borrow := r.hooks.onlyIntegrate && !r.system.Demands.PerAtomTally
		r.forces.TallyIn(r.system.StartTally(r.now(), borrow, r.potential.TailEnergy, r.potential.TailPressure))
	}
	prune := due.rebuild || due.prune
	if err := r.pairForces(due.rebuild, prune, mode); err != nil {
		return err
	}
	if r.hooks.follows {
		r.domain.FollowPruning(r.system.DeviceBox(), prune, r.status.At(gpuaccel.Forcing))
	}
	return call(r, r.hooks.adjusters, gpuaccel.Finishing, fix.ForceAdjuster.AdjustForces)
}

// pairForces also finishes the update of the ghosts, behind the interior particles' forces if it can.
func (r *run) pairForces(rebuilt, prune bool, mode pair.Mode) error {
	done := 0
	if !rebuilt {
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

// Retune replaces the coefficients of the present run's potential, for a fix that NeedsHost.
func (e *Engine) Retune(p *pair.Potential) {
	e.potential = p
	e.forces.Use(p)
	e.team.Use(p)
}
