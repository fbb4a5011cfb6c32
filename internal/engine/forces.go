package engine

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/pair"
)

func (r *run) tallies() bool {
	return r.segment.tally && r.lastStep() || r.hooks.needVirial || r.AlwaysTally && r.hooks.needHost ||
		r.samplings.tallyOn(r.now())
}

// computeForces finds every force, once the lists are current.
func (r *run) computeForces(due listWork) {
	r.call(r.hooks.beforeForces, gpuaccel.Forcing)
	var mode pair.Mode
	if r.tallies() {
		mode = pair.Tally
		borrow := r.hooks.onlyIntegrate && !r.system.Demands.PerAtomTally
		rows := r.system.StartTally(r.now(), borrow, r.potential.TailEnergy, r.potential.TailPressure)
		r.forces.TallyIn(rows.Buffer)
	}
	prune := due.rebuild || due.prune
	r.pairForces(due.rebuild, prune, mode)
	r.followPruning(prune)
	r.call(r.hooks.afterForces, gpuaccel.Finishing)
}

func (r *run) followPruning(forced bool) {
	if r.hooks.follows {
		r.domain.FollowPruning(r.system.DeviceBox(), forced, r.at(gpuaccel.Forcing))
	}
}

// sendFields updates the fields that ghosts need on every step.
func (r *run) sendFields() {
	if r.sendsFields {
		r.timer.Enter(gpuaccel.Pack)
		r.check(r.domain.SendFields(atom.EveryStep))
	}
}

// pairForces also finishes the update of the ghosts, behind the interior particles' forces if it can.
func (r *run) pairForces(rebuilt, prune bool, mode pair.Mode) {
	done := 0
	if !rebuilt {
		if r.domain.TakesTurns() && !r.team.HasHelpers() && !r.sendsFields { // for those, the ranks meet again
			defer r.takeTurn()()
		}
		if _, half := r.list.HalfRows(); r.domain.HaloTakesTime() && !r.team.Active() && !half {
			done = r.interior
			r.launchForces(0, done, mode, prune)
			r.system.Atoms.Device().Flush()
		}
		r.domain.FinishHalo()
	}
	r.sendFields()
	if !r.team.Active() {
		r.launchForces(done, r.system.Atoms.Len(), mode, prune)
		return
	}
	finite, err := r.team.Compute(r.space(), mode, prune)
	if !finite {
		r.helperFault = &gpuaccel.Report{Reasons: gpuaccel.ForceNotFinite, Step: r.status.Step()}
	}
	r.check(err)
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
	switch {
	case r.forces.CanPrune() && prune:
		mode |= pair.PruneNow
	case r.forces.CanPrune():
		mode |= pair.PruneIfDue
	case r.list.Prunes():
		r.timer.Enter(gpuaccel.NeighborBuild)
		r.list.Prune(begin, end, prune, r.status)
	}
	r.timer.Enter(gpuaccel.Forces)
	r.forces.Launch(begin, end, mode, r.status)
}

// typeCharges is nil unless the potential has charges, and the particles of each type share one. It is collective.
func (r *run) typeCharges() []float64 {
	if !r.Potential.Charged {
		return nil
	}
	return system.Census(r.system, "charges by type", system.All, r.sharedCharges)
}

func (r *run) sharedCharges() []float64 {
	a := r.system.Atoms
	types, charges := a.Types(), a.Charge.Read()
	most := slices.Repeat([]float64{math.Inf(-1)}, 2*types) // of each type's charges, and of their negatives
	for i, t := range a.Type.Read() {
		most[t-1], most[types+int(t)-1] = max(most[t-1], charges[i]), max(most[types+int(t)-1], -charges[i])
	}
	r.system.Comm.Max(most)
	for t, charge := range most[:types] {
		if math.IsInf(charge, -1) {
			most[t] = 0
		} else if charge != -most[types+t] {
			return nil
		}
	}
	return most[:types]
}

// Retune replaces the coefficients of the present run's potential, for the steps that are queued from now on.
func (e *Engine) Retune(p *pair.Potential) {
	e.potential = p
	e.forces.Use(p)
	e.team.Use(p)
}
