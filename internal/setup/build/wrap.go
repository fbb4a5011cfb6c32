package build

import (
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/frame"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Wrap follows a move of particles or faces: it wraps the particles, however far out, and fits the faces that shrink.
func Wrap(s *system.System) {
	f, x, image := frame.Of(s.Box), s.Atoms.X.Edit(), s.Atoms.Image.Edit()
	var err error
	for i := range x {
		if !(f.Fractional(x[i]).Norm() < 1e9) {
			err = fmt.Errorf("atom %d would lie at %v, too far from the box", s.Atoms.ID.Read()[i], x[i])
			break
		}
		x[i], image[i] = f.Wrap(x[i], image[i])
		if s.Box.Triclinic {
			x[i] = f.Position(f.Fractional(x[i])) // LAMMPS rounds once more, as it hands particles to their owners
		}
	}
	script.Check(s.Comm.Agree(err))
	ShrinkWrap(s)
}

// ShrinkWrap fits the faces that shrink.
func ShrinkWrap(s *system.System) {
	f, most := frame.Of(s.Box), slices.Repeat([]float64{math.Inf(-1)}, 6)
	for _, x := range s.Atoms.X.Read() {
		at, tilt := f.Fractional(x), s.Box.Tilt
		upright := x.Sub(geom.Vec3{at[1]*tilt[0] + at[2]*tilt[1], at[2] * tilt[2], 0})
		for axis, v := range upright {
			most[axis], most[3+axis] = max(most[axis], -v), max(most[3+axis], v)
		}
	}
	s.Comm.Max(most)
	if s.Count > 0 {
		s.Box.ShrinkWrap(geom.Vec3(most[:3]).Scale(-1), geom.Vec3(most[3:]))
	}
}
