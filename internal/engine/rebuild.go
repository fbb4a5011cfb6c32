package engine

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/domain"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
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
	return age >= b.interval*7/8 && (b.interval > 0 || age < longestBatch) && age < 2*b.interval+longestBatch
}

func (b *buildLog) forgetFrom(step int64) {
	b.recent = slices.DeleteFunc(b.recent, func(built int64) bool { return built >= step })
}

func (b *buildLog) settle() {
	b.settled, b.settledCount, b.recent = b.last(), b.count(), b.recent[:0]
}

// listLifetime guesses a run's first interval between builds from the last run, so that batches need not start short.
func (e *Engine) listLifetime() int64 {
	if e.last == nil {
		return 0
	}
	b := &e.last.builds
	if b.count() > 0 {
		return b.interval
	}
	return max(b.interval, 2*(e.last.written-b.settled))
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
func (r *run) rebuild(reasons gpuaccel.Reason) {
	if reasons == gpuaccel.ListOverflow && r.relistsNow() {
		r.check(r.list.RelistWithRoom(r.status))
		return
	}
	sorts := r.sortIsDue()
	hasty := r.Schedule.Dangerous(int(r.now()-r.builds.last())) || r.relisting && r.relistings.OnLastStep
	if reasons&gpuaccel.RebuildDue != 0 && hasty {
		r.builds.dangerous++
	}
	r.sampler.rebuild(r.now(), r.builds.count())
	defer r.sampler.step(r.now(), fromRebuild)
	r.builds.add(r.now())
	r.timer.Enter(gpuaccel.NeighborBuild)
	if reasons&^gpuaccel.RebuildDue == 0 && r.rebuildsOnDevice() {
		r.queueRebuild(sorts)
		return
	}
	if !r.lockstep() && reasons == 0 {
		r.synchronize() // an earlier step may have failed
	}
	r.rebuildAndWait(sorts)
}

// queueRebuild halts the queue if the lists need more room, or if a particle is lost.
func (r *run) queueRebuild(sorts bool) {
	r.domain.QueueWrap(r.status)
	if r.sorted = sorts; sorts {
		script.Must(r.list.Sort(r.space(), neighbor.Zones{Count: 1, Kept: r.system.Atoms.Len(), Status: r.status}))
	}
	r.pack()
	r.list.Queue(r.space(), r.status)
	r.index()
}

// buildFirstLists waits only once if they fit where the last run's were.
func (r *run) buildFirstLists() {
	if r.survey.order == r.system.Atoms.Order() && r.rebuildsOnDevice() && len(r.hooks.afterRebuild) == 0 {
		r.queueRebuild(true)
		if r.synchronize().Reasons == 0 {
			return
		}
		r.status.Resume()
	}
	r.rebuildAndWait(true)
}

func (r *run) rebuildsOnDevice() bool {
	h := &r.hooks
	return r.domain.SelfContained() && r.ListBuilder == nil && !r.lockstep() && r.edited != r.now() &&
		!h.follows && len(h.rebuildsOn) == 0 && len(h.beforeRebuild) == 0
}

func (r *run) pack() {
	space := r.space()
	r.system.Atoms.Pack(space.Periods(), max(r.list.Reach(space), r.system.Demands.Reach, r.GhostCutoff))
	r.team.Rebuilt()
	r.survey.order = r.system.Atoms.Order()
	if r.hooks.follows {
		r.domain.StartFollowing(r.list)
	}
}

// rebuildBetweenSteps keeps the forces.
func (r *run) rebuildBetweenSteps() {
	r.builds.add(r.now())
	r.builds.settle()
	r.system.Atoms.Upload()
	r.rebuildAndWait(true)
	r.list.Prune(0, r.system.Atoms.Len(), true, r.status)
	r.followPruning(true)
}

func (r *run) rebuildAndWait(sorts bool) {
	r.replay() // the box and the number of particles may change
	if r.hooks.changeBox {
		r.fetchBox()
		r.checkCrowding()
	}
	if !r.settingUp {
		r.framed = system.ShapeOf(&r.system.Box)
	}
	for _, h := range r.hooks.beforeRebuild {
		r.invoke(h.act, r.stepAt(gpuaccel.Listing))
	}
	before := r.system.Count
	r.redistribute(sorts)
	if r.system.Count < before && r.RelistsAfterLoss {
		r.system.Specials = 0
		r.system.Revision++
		r.revise()
		r.redistribute(true)
	}
	r.check(r.domain.MakeGhosts(r.interior))
	r.timer.Enter(gpuaccel.NeighborBuild)
	r.pack()
	r.check(r.list.Build(r.space(), r.status))
	r.index()
}

// checkCrowding stops a box that collapses around soft particles, whose steps would only grow slower and slower.
func (r *run) checkCrowding() {
	const mostNeighbors = 20_000
	box, radius := &r.system.Box, r.survey.options.Radius()
	inCube := float64(r.system.Count) / box.Volume() * math.Pow(2*radius, float64(box.Dimension))
	inBall := inCube / 2 // roughly
	if box.Volume() < math.Pow(radius, float64(box.Dimension)) && inBall > mostNeighbors {
		r.check(fromState("the box has collapsed to %.3g, and each particle has over %d neighbors.%s Likely causes: "+
			"a pressure that the particles cannot bear, or a deformation that goes too far",
			box.Lengths(), mostNeighbors, r.nameExtremes()))
	}
}

func (r *run) index() {
	r.watchForMPI(func() { r.call(r.hooks.afterRebuild, gpuaccel.Listing) })
	r.framed, r.relisting = system.ShapeOf(&r.system.Box), r.canRelist()
}

// place puts virtual sites where they belong, before the first lists that forces use.
func (r *run) place() {
	if len(r.hooks.placeFirst) > 0 && !r.continuing() {
		r.rebuildAndWait(true)
		r.call(r.hooks.placeFirst, gpuaccel.Forcing)
		r.synchronize()
	}
}

func (r *run) redistribute(sorts bool) {
	s := r.system
	w := domain.Wrapping{BoxChanged: r.hooks.changeBox}
	if s.Demands.Flowing != 0 {
		w.Group, w.Flow = s.In(s.Demands.Flowing), s.DeviceBox()
	}
	m, err := r.domain.Migrate(w)
	r.check(err)
	lost := s.Comm.Total(len(m.Lost))
	if lost > 0 {
		// Users search logs for LAMMPS's words.
		cause := fromState("Lost atoms: original %d current %d. At step %d, %s left the box. "+
			"Likely causes: a fixed boundary with no wall, overlapping particles, or a timestep that is too long",
			s.Count, s.Count-lost, r.now(), r.nameParticles(m.Lost))
		script.Check(r.Output.Lost(cause))
		s.Count -= lost
	}
	r.timer.Enter(gpuaccel.NeighborBuild)
	if r.sorted = sorts || lost > 0 || s.Atoms.Ghosts() > 0 || !r.domain.SelfContained(); r.sorted {
		r.interior, err = r.list.Sort(r.space(), neighbor.Zones{Of: m.Zone, Count: m.Zones, Kept: m.Kept})
		r.check(err)
	}
}
