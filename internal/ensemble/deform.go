package ensemble

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Course is how one component of the box changes. Lengths are in box units.
type Course struct {
	Style     string     // as in fix deform, or empty
	Values    [2]float64 // its numbers
	Variables [2]func() (float64, error)
}

// Deform is fix deform. The box is a function of the step, so the host can queue it ahead.
type Deform struct {
	System  *system.System
	Group   system.Group
	Every   int64
	Courses [6]Course
	Remap   string // x, v or none
	Flip    bool
	// Shared reports whether another fix changes the box.
	Shared func() bool

	reshaper
	start  system.Shape
	starts map[int64]system.Shape // the box as each run found it, by its first step
	origin system.Shape           // for a ramp from any other step: the start of the last ramp, or the fix's first box
	taken  geom.Vec3              // edges that flips have taken off each tilt in this run
	flipAt int64                  // the step after the one that leaned too far
}

// Check fails for courses that the box cannot follow.
func (f *Deform) Check() error {
	box, driven, kept := &f.System.Box, 0, 0
	f.starts, f.origin = map[int64]system.Shape{}, system.ShapeOf(box)
	for k, c := range f.Courses {
		name, axis := Components()[k], acrossAxis(k)
		switch {
		case c.Style == "":
		case axis >= box.Dimension:
			return fmt.Errorf("a 2d box has no %s to change", name)
		case k >= 3 && !box.Triclinic:
			return fmt.Errorf("changing %s needs a triclinic box", name)
		case !box.IsPeriodic(axis) && box.Faces[axis] != [2]geom.Face{geom.Fixed, geom.Fixed}:
			return fmt.Errorf("%s cannot be changed while the box is shrink-wrapped in %c", name, "xyz"[axis])
		case k >= 3 && c.Style == "trate" && box.Tilt[k-3] == 0:
			return fmt.Errorf("trate cannot change %s, which is zero", name)
		case c.Style == "volume":
			kept++
		case k < 3:
			driven++
		}
	}
	if kept > 0 && driven == 0 {
		return errors.New("the style volume needs another axis that changes")
	}
	return nil
}

// Prepare implements fix.Fix.
func (f *Deform) Prepare() error {
	s := f.System
	if f.prepare(s); f.Remap == "v" {
		s.Demands.Flowing = f.Group
	}
	run := s.Clock.Run
	if s.Demands.Unmapped = f.Remap != "x"; !run.Active {
		return nil
	} else if run.RampFrom == run.First {
		f.starts[run.First] = system.ShapeOf(&s.Box)
	}
	if f.start = cmp.Or(f.starts[run.RampFrom], f.origin); run.RampFrom < run.First || run.RampTo > run.Last {
		f.origin = f.start
	}
	f.taken = geom.Vec3{}
	shape, rates, err := f.at(s.Clock.Step)
	for tilt := range f.taken {
		if f.Courses[3+tilt].Style != "" && f.start != system.ShapeOf(&s.Box) {
			f.taken[tilt] = math.Round((shape[6+tilt] - s.Box.Tilt[tilt]) / s.Box.Lengths()[tilt/2])
		}
	}
	// LAMMPS starts a run with no flow along a course that is not linear, and a run of no steps with none at all.
	for k, c := range f.Courses {
		if slices.Contains([]string{"trate", "wiggle", "variable"}, c.Style) || s.Clock.Run.RampTo == s.Clock.Run.RampFrom {
			if rates[3+k] = 0; k < 3 {
				rates[k] = 0
			}
		}
	}
	s.BoxRates = rates
	return err
}

// change gives how much a length or a tilt has grown after some time, and how fast it grows.
func (f *Deform) change(k int, time, duration float64) (amount, rate float64, err error) {
	c, start := f.Courses[k], f.start
	size, base := start[3+k], start[3+acrossAxis(k)]-start[acrossAxis(k)]
	if k < 3 {
		size = base
	}
	switch c.Style {
	case "vel":
		return c.Values[0] * time, c.Values[0], nil
	case "erate":
		return c.Values[0] * base * time, c.Values[0] * base, nil
	case "trate": // as in LAMMPS, the rate is that of the size before this change
		before := max(0, time-float64(f.Every)*f.System.Clock.Dt)
		return size * math.Expm1(c.Values[0]*time), c.Values[0] * size * math.Exp(c.Values[0]*before), nil
	case "wiggle":
		sin, cos := math.Sincos(2 * math.Pi * time / c.Values[1])
		return c.Values[0] * sin, c.Values[0] * 2 * math.Pi / c.Values[1] * cos, nil
	case "variable":
		if amount, err = c.Variables[0](); err == nil {
			rate, err = c.Variables[1]()
		}
		return amount, rate, err
	}
	whole := map[string]float64{"scale": (c.Values[0] - 1) * size, "delta": c.Values[0], "final": c.Values[0] - size}[c.Style]
	return whole * time / duration, whole / duration, nil
}

// at gives the components that the fix changes, and their rates.
func (f *Deform) at(step int64) (shape, rates system.Shape, err error) {
	clock := f.System.Clock
	time, duration := float64(step-clock.Run.RampFrom)*clock.Dt, float64(clock.Run.RampTo-clock.Run.RampFrom)*clock.Dt
	if duration == 0 {
		duration = math.Inf(1)
	}
	shape = system.ShapeOf(&f.System.Box)
	growth, swelling, kept := 1.0, 0.0, 0.0
	for axis, c := range f.Courses[:3] {
		lo, hi := f.start[axis], f.start[3+axis]
		switch c.Style {
		case "":
			continue
		case "volume":
			kept++
			continue
		case "final":
			rates[axis], rates[3+axis] = (c.Values[0]-lo)/duration, (c.Values[1]-hi)/duration
			shape[axis], shape[3+axis] = lo+rates[axis]*time, hi+rates[3+axis]*time
		case "delta":
			rates[axis], rates[3+axis] = c.Values[0]/duration, c.Values[1]/duration
			shape[axis], shape[3+axis] = lo+rates[axis]*time, hi+rates[3+axis]*time
		default:
			amount, rate, failed := f.change(axis, time, duration)
			shape[axis], shape[3+axis], rates[axis], rates[3+axis], err = lo-amount/2, hi+amount/2, -rate/2, rate/2, errors.Join(err, failed)
		}
		growth *= (shape[3+axis] - shape[axis]) / (hi - lo)
		swelling += (rates[3+axis] - rates[axis]) / (shape[3+axis] - shape[axis])
	}
	for k, c := range f.Courses {
		if c.Style == "volume" {
			amount := (f.start[3+k] - f.start[k]) * (math.Pow(growth, -1/kept) - 1)
			shape[k], shape[3+k] = f.start[k]-amount/2, f.start[3+k]+amount/2
			rates[k] = swelling / kept * (shape[3+k] - shape[k]) / 2
			rates[3+k] = -rates[k]
		} else if edge := (k - 3) / 2; k >= 3 && c.Style != "" {
			amount, rate, failed := f.change(k, time, duration)
			shape[3+k], rates[3+k], err = f.start[3+k]+amount-f.taken[k-3]*(shape[3+edge]-shape[edge]), rate, errors.Join(err, failed)
		}
	}
	if f.Courses[4].Style != "" {
		shape[7] -= f.taken[2] * shape[6]
	}
	return shape, rates, err
}

// NeedsHost implements fix.Hosted. Whether to flip depends on lengths that another fix may change.
func (f *Deform) NeedsHost() bool {
	return slices.ContainsFunc(f.Courses[:], func(c Course) bool { return c.Style == "variable" }) || f.tilts() && f.Shared()
}

func (f *Deform) tilts() bool {
	return slices.ContainsFunc(f.Courses[3:], func(c Course) bool { return c.Style != "" })
}

// Changes implements fix.BoxChanger.
func (f *Deform) Changes() (changes [6]bool) {
	for k, c := range f.Courses {
		changes[k] = c.Style != ""
	}
	return changes
}

// Finishes implements fix.Finisher.
func (f *Deform) Finishes(step int64) bool { return f.Every > 0 && step%f.Every == 0 }

// LeavesVelocities implements fix.Reshaper.
func (*Deform) LeavesVelocities() {}

// Finish implements fix.Finisher.
func (f *Deform) Finish(step fix.Step) error {
	s := f.System
	shape, rates, err := f.at(step.Number)
	changed, values := 0, gpuaccel.Args{}
	for k, changes := range f.Changes() {
		if changes && k < 3 {
			changed |= 1 << k
		}
		if changes {
			changed |= 8 << k
		}
	}
	for k := range shape {
		values = append(values, shape[k], rates[k])
	}
	if f.leans(shape) {
		f.flipAt = step.Number + 1
	}
	f.module.Kernel("set_box").Launch(1, s.DeviceBox(), f.before, changed, values, step.Status)
	if f.Remap == "x" {
		f.carry(s, f.Group, step)
	}
	return err
}

func (f *Deform) leans(shape system.Shape) bool {
	for tilt := range 3 {
		if edge := tilt / 2; flips(shape[6+tilt]/(shape[3+edge]-shape[edge]), 0.5, f.Flip && f.System.Box.IsPeriodic(edge)) != 0 {
			return true
		}
	}
	return false
}

// ForcesRebuild implements fix.Rebuilder. No step is queued beyond one that flips, so flipAt stands.
func (f *Deform) ForcesRebuild(step int64) bool { return step == f.flipAt && step > 0 }

// BeforeRebuild implements fix.Flipper.
func (f *Deform) BeforeRebuild(step int64) error {
	if step != f.flipAt || step == 0 {
		return nil
	}
	f.flipAt = 0
	taken := flip(f.System, 0.5)
	if f.taken = f.taken.Add(taken); taken[2] != 0 && f.Courses[3].Style != "" {
		return errors.New("fix deform cannot flip yz while it also changes xy; use flip no")
	}
	return nil
}

// Save implements fix.Saver.
func (f *Deform) Save() ([]float64, error) {
	if f.System.Clock.Run.Active {
		return f.start[:], nil
	}
	return f.origin[:], nil
}

// Restore implements fix.Saver. The start serves a run that goes on with the keyword start.
func (f *Deform) Restore(values []float64) error {
	if len(values) != len(f.start) {
		return errors.New("the saved state is of another layout")
	}
	f.origin = cmp.Or(system.Shape(values), f.origin)
	return nil
}

// Close implements fix.Closer.
func (f *Deform) Close() {
	f.free()
	f.System.BoxRates, f.System.Demands.Flowing = system.Shape{}, 0
}
