package engine

import (
	"errors"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/neighbor"
)

// survey is a second list, for computes that look further than the potential does.
type survey struct {
	list    *neighbor.List
	options neighbor.Options // of the run
	apart   [][2]int         // the types that neigh_modify excludes
	order   int64            // of the particles, when the run's own list was built
}

// Pairs returns what launches of pair forces use.
func (e *Engine) Pairs() (*neighbor.List, *gpuaccel.Status) { return e.list, e.status }

// neighbors is the system's Neighbors.
func (e *Engine) neighbors(cutoff float64) (*neighbor.List, error) {
	s, o := e.system, e.survey.options
	stale := 0
	if e.survey.order != s.Atoms.Order() || !s.Clock.Run.Active && e.version != s.Atoms.Edits() {
		stale = 1
	}
	if s.Comm.Total(stale) > 0 || cutoff > max(s.Demands.Reach, slices.Max(o.Cutoffs)) {
		return nil, errors.New("the neighbor lists are not current; put a run 0 before this")
	}
	if cutoff <= slices.Min(o.Cutoffs) {
		return e.list, nil
	}
	if e.survey.list == nil {
		e.survey.list = neighbor.NewList(s.Atoms)
	}
	// Ghosts have their positions of the last rebuild here, which the skin allows for.
	o.Cutoffs = slices.Repeat([]float64{cutoff}, len(o.Cutoffs))
	o.Prune, o.Watch, o.Half, o.Builder, o.Timer = false, false, false, nil, nil
	for _, t := range e.survey.apart {
		i, j, types := t[0]-1, t[1]-1, s.Atoms.Types()
		o.Cutoffs[i*types+j], o.Cutoffs[j*types+i] = 0, 0
	}
	e.survey.list.Configure(o)
	return e.survey.list, e.survey.list.Build(e.space(), e.status)
}

// refreshNeighbors follows fixes that move particles after the forces, if a compute may look at neighbors.
func (r *run) refreshNeighbors() {
	s := r.system
	if !s.Demands.Neighbors || !r.segment.tally {
		return
	}
	if !r.hooks.follows { // only set-up has moved particles, and only a little
		r.domain.StartFollowing(r.list)
	}
	r.domain.Follow(s.DeviceBox(), r.list, !r.settingUp && r.Schedule.Check, false, r.at(gpuaccel.Finishing))
	r.domain.StartHalo()
	report := r.synchronize()
	if report.Reasons == 0 {
		r.domain.FinishHalo()
		r.sendFields()
		return
	}
	r.status.Resume()
	s.CarryTally(r.rebuildBetweenSteps)
}
