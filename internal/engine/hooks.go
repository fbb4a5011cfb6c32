package engine

import (
	"fmt"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
)

// hooks are a run's fixes, by where they join the step.
type hooks struct {
	integrators []fix.Integrator
	movers      []fix.Mover
	tuners      []fix.Tuner
	adjusters   []fix.ForceAdjuster
	finishers   []fix.Finisher
	samplers    []fix.Sampler
	rebuilders  []fix.Rebuilder
	balancers   []*fix.Balance

	needHost, needVirial bool
	changeBox            bool
	follows              bool // particles move outside the integrators, so the domain watches them
	onlyIntegrate        bool
	readClock            bool
}

func newHooks(fixes []fix.Fix) (hooks, error) {
	h := hooks{integrators: fix.Having[fix.Integrator](fixes), movers: fix.Having[fix.Mover](fixes), tuners: fix.Having[fix.Tuner](fixes),
		adjusters: fix.Having[fix.ForceAdjuster](fixes), finishers: fix.Having[fix.Finisher](fixes), samplers: fix.Having[fix.Sampler](fixes),
		rebuilders: fix.Having[fix.Rebuilder](fixes), balancers: fix.Having[*fix.Balance](fixes),
		needHost:   slices.ContainsFunc(fix.Having[fix.Hosted](fixes), fix.Hosted.NeedsHost),
		needVirial: slices.ContainsFunc(fix.Having[fix.Barostat](fixes), fix.Barostat.NeedsVirial)}
	var changed [6]bool
	for _, f := range fix.Having[fix.BoxChanger](fixes) {
		for k, changes := range f.Changes() {
			if changes && changed[k] {
				return h, fmt.Errorf("two fixes change the box's %s", []string{"x", "y", "z", "xy", "xz", "yz"}[k])
			}
			changed[k] = changed[k] || changes
		}
	}
	h.changeBox = changed != [6]bool{}
	h.follows = h.changeBox || len(h.movers) > 0
	h.onlyIntegrate = len(h.adjusters) == 0 && !h.needVirial && !h.needHost
	h.readClock = len(fix.Having[*fix.NVE](fixes))+len(h.samplers) < len(fixes)
	return h, nil
}

// fusesAfter reports whether a step's second half can wait for the next step's first.
func (h *hooks) fusesAfter(step int64) bool {
	if len(h.integrators) != 1 || !h.integrators[0].Fuses() || h.needHost {
		return false
	}
	_, plain := h.integrators[0].(*fix.NVE)
	return !slices.ContainsFunc(h.finishers, func(f fix.Finisher) bool {
		_, reshapes := f.(fix.Reshaper)
		return f.Finishes(step) && (!plain || !reshapes)
	})
}

func (h *hooks) finishersOf(step int64) (due []fix.Finisher) {
	for _, f := range h.finishers {
		if f.Finishes(step) {
			due = append(due, f)
		}
	}
	return due
}

func (h *hooks) forceRebuild(step int64) bool {
	return slices.ContainsFunc(h.rebuilders, func(f fix.Rebuilder) bool { return f.ForcesRebuild(step) })
}

func (h *hooks) nextSample(from int64) int64 {
	next := int64(fix.Never)
	for _, f := range h.samplers {
		next = min(next, f.NextSample(from))
	}
	return next
}

// call runs one hook of each fix.
func call[T any](r *run, fixes []T, stage gpuaccel.Stage, hook func(T, fix.Step) error) error {
	for _, f := range fixes {
		if timed, ok := any(f).(fix.Timed); stage == gpuaccel.Listing {
			r.timer.Enter(gpuaccel.NeighborBuild)
		} else if ok {
			r.timer.Enter(timed.Phase())
		} else {
			r.timer.Enter(gpuaccel.Modify)
		}
		if hosted, ok := any(f).(fix.Hosted); ok && hosted.NeedsHost() {
			if err := r.publish(); err != nil {
				return err
			}
		}
		step := fix.Step{Number: r.now(), SetUp: r.settingUp, Continued: r.continuing(), Tally: r.tallies(), Seen: r.lastStep() || r.hooks.needHost,
			Status: r.status.At(stage), Clock: r.clock, Framed: r.framed, Undisturbed: stage == gpuaccel.Moving && r.hooks.fusesAfter(r.now()-1)}
		if err := hook(f, step); err != nil {
			return r.atStep(err)
		}
	}
	return nil
}

// publish lets the host see the present step.
func (r *run) publish() error {
	s := r.system
	s.Atoms.Upload()
	s.Atoms.DeviceChanged()
	s.Clock.MoveTo(r.now())
	if r.hooks.changeBox {
		return r.fetchBox()
	}
	return nil
}

func (r *run) fetchBox() error {
	if err := r.system.FetchBox(); err != nil {
		return r.atStep(err)
	}
	box := &r.system.Box
	if l := box.Lengths(); !(min(l[0], l[1], l[2]) > 0 && l.Norm()+box.Tilt.Norm() < 1e100) {
		return r.atStep(fmt.Errorf("the box has collapsed or blown up, to %.3g.%s Likely causes: overlapping particles, "+
			"too short a pressure damping time, or a deformation that goes too far", l, r.nameExtremes()))
	}
	return nil
}

// finishStep ends the last step of a segment, which the host has seen.
func (r *run) finishStep() error {
	if r.settingUp {
		if err := r.refreshNeighbors(); err != nil {
			return err
		}
	}
	for _, f := range r.Fixes {
		if finisher, ok := f.(fix.Finisher); ok && !r.settingUp && finisher.Finishes(r.now()) {
			if err := call(r, []fix.Finisher{finisher}, gpuaccel.Finishing, fix.Finisher.Finish); err != nil {
				return err
			}
			if err := r.publish(); err != nil {
				return err
			}
			if _, moved := f.(fix.BoxChanger); moved {
				if err := r.refreshNeighbors(); err != nil {
					return err
				}
			}
		}
		if sampler, ok := f.(fix.Sampler); ok && sampler.NextSample(r.now()) == r.now() {
			if err := sampler.Sample(); err != nil {
				return r.atStep(err)
			}
		}
	}
	r.timer.Enter(gpuaccel.Untimed)
	return nil
}
