package force

import (
	"math"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Centering says where fix recenter holds a group's centre of mass.
type Centering struct {
	Goal     geom.Vec3
	Axes     [3]bool
	Initial  [3]bool // the goal is the centre at the start of each run
	Fraction bool    // any other goal is a fraction of the box
	Shifted  system.Group
}

// Recenter is fix recenter.
type Recenter struct {
	vectorOutput
	Centering
	*bulk
	shift fix.State
	start geom.Vec3
}

// NewRecenter returns such a fix.
func NewRecenter(t Target, c Centering) *Recenter {
	shift := fix.NewState(t.System, 3)
	return &Recenter{vectorOutput: vectorOutput{shift.Read, 0, 3}, Centering: c, bulk: newBulk(t), shift: shift}
}

// Prepare implements fix.Fix.
func (f *Recenter) Prepare() error {
	if f.System.Clock.Run.Active {
		f.start = f.System.MassMean(f.Group, f.System.Unwrapped())
	}
	return nil
}

// Resume implements fix.Resumer.
func (f *Recenter) Resume(start []float64) error {
	for axis := range min(len(start), len(f.start)) {
		if math.Abs(start[axis]-f.start[axis]) < 1e-6*f.System.Box.Lengths()[axis] { // otherwise that run did not hold this group there
			f.start[axis] = start[axis]
		}
	}
	return nil
}

// Save implements fix.Saver.
func (f *Recenter) Save() ([]float64, error) { return f.start[:], nil }

// Restore implements fix.Saver. A new run has a start of its own.
func (*Recenter) Restore([]float64) error { return nil }

// AfterDrift implements fix.Mover.
func (f *Recenter) AfterDrift(step fix.Step) error {
	s, goal, fractions := f.System, f.Goal, 0
	for axis, initial := range f.Initial {
		if initial {
			goal[axis] = f.start[axis]
		}
	}
	if f.Fraction {
		fractions = 7 &^ fix.AxisBits(f.Initial)
	}
	f.module.Kernel("find_shift").Launch(1, s.DeviceBox(), f.moments(), goal[0], goal[1], goal[2], fix.AxisBits(f.Axes), fractions, f.shift.Buffer, step.Status)
	f.module.Kernel("shift_group").Launch(s.Atoms.Len(), s.GroupArgs(f.Shifted), s.Atoms.X.Device(), f.shift.Buffer, step.Status)
	return nil
}

// Scalar is the length of the last shift.
func (f *Recenter) Scalar() (float64, error) {
	shift, err := f.shift.Read()
	return geom.Vec3(shift).Norm(), err
}

// ScalarIsExtensive implements compute.Scalar.
func (*Recenter) ScalarIsExtensive() bool { return true }

// Close implements fix.Closer.
func (f *Recenter) Close() {
	f.bulk.Close()
	f.shift.Buffer.Free()
}
