package engine

import (
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

// Particles stay near their places in memory for longer than a list lasts. So on a GPU that needs no ghosts, only the
// first rebuild from each multiple of these steps on sorts them.
const (
	stepsPerSort          = 80
	stepsPerSortRelisting = 4000
)

func (r *run) mayKeepOrder() bool {
	return r.domain.SelfContained() && !r.system.Atoms.Device().Info().IsHost() && !r.team.HasHelpers() && !r.relaxing
}

// nextSort is the step from which a rebuild sorts. It depends on nothing that a restart file lacks.
func (r *run) nextSort() int64 {
	nextMultiple := func(steps int64) int64 { return (r.builds.last()/steps + 1) * steps }
	switch {
	case r.relisting: // from the start of a batch, so that all its steps are alike
		return nextMultiple(stepsPerSortRelisting) + 1
	case r.mayKeepOrder():
		return nextMultiple(stepsPerSort)
	}
	return 0
}

func (r *run) sortIsDue() bool { return r.now() >= r.nextSort() || r.lively && r.edited == r.now() }

// canRelist reports whether rebuilds that do not sort can be kernels of the step, which halt nothing. The host does
// not know their steps, so the schedule must not count from them, and no hook may be waiting for one.
func (r *run) canRelist() bool {
	h, when, lengths := &r.hooks, r.Schedule, r.system.Box.Lengths()
	fits := slices.Max(lengths[:r.system.Box.Dimension]) < r.list.LongestToRelist()
	return fits && r.mayKeepOrder() && when.Check && when.Every == 1 && when.Allows(1) &&
		len(h.afterRebuild)+len(h.rebuildsOn)+len(h.editors) == 0
}

func (r *run) relistsNow() bool { return r.relisting && !r.sortIsDue() }

// relist queues those kernels.
func (r *run) relist() {
	if r.relisting {
		r.timer.Enter(gpuaccel.NeighborBuild)
		fresh := r.now() == r.builds.last()+1
		r.domain.Rewrap(r.system.DeviceBox(), r.list, r.hooks.follows, fresh, r.at(gpuaccel.Listing))
		r.list.Relist(r.status)
	}
}

// countRelistings takes them from a report. The status keeps counting from run to run.
func (r *run) countRelistings(now gpuaccel.Relistings) {
	r.builds.settledCount += int64(now.Count - r.relistings.Count)
	r.builds.dangerous += int64(now.Dangerous - r.relistings.Dangerous)
	r.relistings = now
}
