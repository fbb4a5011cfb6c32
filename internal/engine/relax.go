package engine

import (
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/neighbor"
)

// Relaxation is a run in which a minimizer moves the particles. Its iterations count as steps.
type Relaxation struct{ r *run }

// Relax sets up, with the fixes that act in a minimization, and hands over to minimize.
func (e *Engine) Relax(plan Plan, minimize func(Relaxation) error, conclude func()) (stats Statistics, err error) {
	plan.Schedule, plan.Resume = neighbor.Schedule{Every: 1, Check: true}, nil
	plan.Fixes = slices.DeleteFunc(slices.Clone(plan.Fixes), func(f fix.Fix) bool { return !f.InMinimization })
	r, clock := &run{Engine: e, Plan: plan, relaxing: true}, e.system.Clock
	err = r.catch(func() {
		r.setUp()
		r.startMeter()
		script.Check(minimize(Relaxation{r}))
		if clock.Step > clock.Run.First && r.written < clock.Step {
			clock.Run.EndBy(clock.Step)
			conclude()
			r.write()
		}
		stats = r.end()
	})
	return stats, err
}

// Evaluate finds forces and energy at the present positions.
func (x Relaxation) Evaluate() error {
	r := x.r
	return r.catch(func() {
		r.startSegment(0, true)
		r.call(r.hooks.afterDrift, gpuaccel.Moving)
		r.domain.Follow(r.system.DeviceBox(), r.list, true, false, r.at(gpuaccel.Moving))
		r.findForces(0)
		r.endSegment()
	})
}

// Step is for the kernels of a fix.Relaxer.
func (x Relaxation) Step() fix.Step { return x.r.stepAt(gpuaccel.Moving) }

// Next writes the output of the last iteration, and starts another unless that has ended the run.
func (x Relaxation) Next() (bool, error) {
	clock := x.r.system.Clock
	if clock.Step > clock.Run.First {
		if err := x.r.catch(x.r.write); err != nil || clock.Step >= clock.Run.Last {
			return false, err
		}
	}
	clock.MoveTo(clock.Step + 1)
	x.r.startSegment(0, true)
	return true, nil
}

// SetPrecision converts everything on the rank's devices. The next run builds its lists afresh.
func (e *Engine) SetPrecision(devices []*gpuaccel.Device, precision gpuaccel.Precision) error {
	if devices[0].Precision() == precision {
		return nil
	}
	e.system.Atoms.Upload()
	e.list.Free()
	e.survey.order = -1
	for _, d := range devices {
		if err := d.SetPrecision(precision); err != nil {
			return err
		}
	}
	return nil
}
