package external

import (
	"math"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
)

func recenterStyle() fix.Style {
	return fix.Style{
		Syntax: "recenter X Y Z", Example: "recenter INIT NULL 0.5 units fraction", New: newRecenter,
		Help: `Holds the centre of mass in place, after every integrator's drift. Each may be 'NULL' or 'INIT'. The
vector is the last shift, and the scalar its length.`,
		Keywords: script.Keywords{
			{"shift GROUP", "(the fix's group)", "the particles that are moved"},
			{"units lattice|box|fraction", "lattice", "the unit of X, Y and Z; 'fraction' is of the box"},
		},
	}
}

type recenter struct {
	*bulk
	goal, start     geom.Vec3
	initial         [3]bool // the goal is the centre at the start of each run
	axes, fractions int     // a bit for each axis that is held, and for each goal that is a fraction of the box
	shifted         system.Group
	shift           kernel.Coords
}

func newRecenter(d fix.Definition) fix.Fix {
	f := &recenter{bulk: newBulk(d, d.Group), shifted: d.Group, shift: d.Memory.Zeros(3)}
	f.axes = readAxes(d, func(axis int) {
		f.initial[axis] = d.Accept("INIT")
		if !f.initial[axis] {
			f.goal[axis] = d.Float()
		}
	})
	var units string
	d.Keywords(script.Readers{
		"shift": func() { f.shifted = d.NextGroup() },
		"units": func() { units = d.Choice("lattice", "box", "fraction") },
	})
	switch units {
	case "lattice":
		f.goal = f.goal.Mul(d.Lattice.Spacing)
	case "fraction":
		f.fractions = 7 &^ kernel.Bits(f.initial[:]...)
	}
	return fix.Fix{
		Prepare: f.prepare, AfterDrift: f.move, Output: fix.Values(f.lastShift).Output(true, 3),
		Save:    func() []float64 { return f.start[:] },
		Restore: func([]float64) {}, // a new run has a start of its own
		Resume:  f.resume,
	}
}

func (f *recenter) prepare() {
	if f.system.Clock.Run.Active {
		f.start = f.system.MassMean(f.group, f.system.Unwrapped())
	}
}

// resume ignores a start that differs by more than rounding: that run did not hold this group there.
func (f *recenter) resume(start []float64) {
	for axis := range min(len(start), len(f.start)) {
		if math.Abs(start[axis]-f.start[axis]) < 1e-6*f.system.Box.Lengths()[axis] {
			f.start[axis] = start[axis]
		}
	}
}

func (f *recenter) move(step fix.Step) {
	s, goal := f.system, f.goal
	for axis, initial := range f.initial {
		if initial {
			goal[axis] = f.start[axis]
		}
	}
	f.kernels.findShift(1, s.DeviceBox(), f.moments(), goal, f.axes, f.fractions, f.shift, step.Status)
	f.kernels.shiftGroup(s.Atoms.Len(), s.In(f.shifted), s.Atoms.OnDevice().X, f.shift, step.Status)
}

// lastShift has its length first.
func (f *recenter) lastShift() []float64 {
	shift := script.Must(f.shift.Read(3))
	return append([]float64{geom.Vec3(shift).Norm()}, shift...)
}
