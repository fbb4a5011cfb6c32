package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/neighbor"
)

// buildLog holds the steps of a run's rebuilds, of which a halt may undo the latest.
type buildLog struct {
	settled      int64 // the last build that stands, or the start of the run
	settledCount int64
	recent       []int64
	interval     int64 // between the last two
	dangerous    int64
}

func (b *buildLog) last() int64 {
	if n := len(b.recent); n > 0 {
		return b.recent[n-1]
	}
	return b.settled
}

func (b *buildLog) count() int64 { return b.settledCount + int64(len(b.recent)) }

func (b *buildLog) add(step int64) {
	b.interval = step - b.last()
	b.recent = append(b.recent, step)
}

// expected reports whether the next build is about due.
func (b *buildLog) expected(step int64) bool {
	age := step - b.last()
	return age >= b.interval*3/4 && (b.interval > 0 || age < longestBatch) && age < 2*b.interval+longestBatch
}

func (b *buildLog) forgetFrom(step int64) {
	b.recent = slices.DeleteFunc(b.recent, func(built int64) bool { return built >= step })
}

func (b *buildLog) settle() {
	b.settled, b.settledCount, b.recent = b.last(), b.count(), b.recent[:0]
}

func (e *Engine) space() neighbor.Space {
	lo, hi, wraps := e.domain.Space()
	space := neighbor.Space{Lo: lo, Hi: hi, Wraps: wraps}
	for axis, length := range e.system.Box.Lengths() {
		if e.system.Box.IsPeriodic(axis) {
			space.Repeats[axis] = length
		}
	}
	return space
}

// rebuild waits for the device only if it has to: for ghosts, for the host, or after trouble.
func (r *run) rebuild(reasons gpuaccel.Reason) error {
	if reasons&gpuaccel.RebuildDue != 0 && r.Schedule.Dangerous(int(r.now()-r.builds.last())) {
		r.builds.dangerous++
	}
	r.sampler.rebuild(r.now(), r.builds.count())
	defer r.sampler.step(r.now(), fromRebuild)
	r.builds.add(r.now())
	r.timer.Enter(gpuaccel.NeighborBuild)
	if r.domain.SelfContained() && r.ListBuilder == nil && !r.lockstep() && !r.hooks.follows && len(r.hooks.rebuilders) == 0 && reasons&^gpuaccel.RebuildDue == 0 {
		r.domain.QueueWrap(r.status)
		_, err := r.list.Sort(r.space(), neighbor.Zones{Count: 1, Kept: r.system.Atoms.Len()})
		r.pack()
		r.list.Queue(r.space(), r.status)
		return errors.Join(err, r.index())
	}
	if !r.lockstep() && reasons == 0 {
		if _, err := r.synchronize(); err != nil { // an earlier step may have failed
			return err
		}
	}
	return r.rebuildAndWait()
}

func (r *run) pack() {
	r.system.Atoms.Pack(r.space().Periods(), max(r.list.Reach(r.space()), r.system.Demands.Reach, r.GhostCutoff))
	r.team.Rebuilt()
	r.survey.order = r.system.Atoms.Order()
	if r.hooks.follows {
		r.domain.StartFollowing(r.list)
	}
}

// rebuildBetweenSteps keeps the forces.
func (r *run) rebuildBetweenSteps() error {
	r.builds.add(r.now())
	r.builds.settle()
	r.system.Atoms.Upload()
	err := r.rebuildAndWait()
	r.list.Prune(0, r.system.Atoms.Len(), true, r.status)
	if r.hooks.follows {
		r.domain.FollowPruning(r.system.DeviceBox(), true, r.status.At(gpuaccel.Forcing))
	}
	return err
}

func (r *run) rebuildAndWait() error {
	if r.hooks.changeBox {
		if err := r.fetchBox(); err != nil {
			return err
		}
		if err := r.checkCrowding(); err != nil {
			return r.atStep(err)
		}
	}
	if !r.settingUp {
		r.framed = system.ShapeOf(&r.system.Box)
	}
	for _, f := range fix.Having[fix.Flipper](r.Fixes) {
		if err := f.BeforeRebuild(r.now()); err != nil {
			return r.atStep(err)
		}
	}
	if err := r.rebalance(); err != nil {
		return err
	}
	if err := r.redistribute(); err != nil {
		return err
	}
	err := r.domain.MakeGhosts(r.interior)
	if err == nil {
		r.timer.Enter(gpuaccel.NeighborBuild)
		r.pack()
		err = r.list.Build(r.space(), r.status)
	}
	if err != nil {
		return r.atStep(err)
	}
	return r.index()
}

// checkCrowding stops a box that collapses around soft particles, whose steps would only grow slower and slower.
func (r *run) checkCrowding() error {
	const mostNeighbors = 20_000
	box, radius := &r.system.Box, r.survey.options.Radius()
	inCube := float64(r.system.Count) / box.Volume() * math.Pow(2*radius, float64(box.Dimension))
	if box.Volume() < math.Pow(radius, float64(box.Dimension)) && inCube/2 > mostNeighbors { // a ball is about half its cube
		return fmt.Errorf("the box has collapsed to %.3g, and each particle has over %d neighbors.%s Likely causes: "+
			"a pressure that the particles cannot bear, or a deformation that goes too far", box.Lengths(), mostNeighbors, r.nameExtremes())
	}
	return nil
}

func (r *run) index() error {
	err := call(r, fix.Having[fix.Indexer](r.Fixes), gpuaccel.Listing, fix.Indexer.AfterRebuild)
	r.framed = system.ShapeOf(&r.system.Box)
	return err
}

// place puts virtual sites where they belong, before the first lists that forces use.
func (r *run) place() error {
	placers := fix.Having[fix.Placer](r.Fixes)
	if len(placers) == 0 || r.continuing() {
		return nil
	}
	if err := r.rebuildAndWait(); err != nil {
		return err
	}
	if err := call(r, placers, gpuaccel.Forcing, fix.Placer.AfterDrift); err != nil {
		return err
	}
	_, err := r.synchronize()
	return err
}

func (r *run) redistribute() error {
	s := r.system
	w := domain.Wrapping{BoxChanged: r.hooks.changeBox, Group: s.GroupArgs(system.All)}
	if s.Demands.Flowing != 0 {
		w.Group, w.Flow = s.GroupArgs(s.Demands.Flowing), s.DeviceBox()
	}
	m, err := r.domain.Migrate(w)
	if err != nil {
		return r.atStep(err)
	}
	if lost := s.Comm.Total(len(m.Lost)); lost > 0 {
		cause := fmt.Errorf("Lost atoms: original %d current %d. At step %d, %s left the box. "+ //nolint:staticcheck // users search logs for LAMMPS's words
			"Likely causes: a fixed boundary with no wall, overlapping particles, or a timestep that is too long",
			s.Count, s.Count-lost, r.now(), r.nameParticles(m.Lost))
		if err := r.Output.Lost(cause); err != nil {
			return err
		}
		s.Count -= lost
	}
	r.timer.Enter(gpuaccel.NeighborBuild)
	r.interior, err = r.list.Sort(r.space(), neighbor.Zones{Of: m.Zone, Count: m.Zones, Kept: m.Kept})
	return r.atStep(err)
}

func (r *run) atStep(err error) error {
	if err != nil {
		return fmt.Errorf("step %d: %w", r.now(), err)
	}
	return nil
}
