package build

import (
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/frame"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Wrap follows a move of particles or faces: it wraps the particles, however far out, and fits the faces that shrink.
func Wrap(s *system.System) error {
	f, x, image := frame.Of(s.Box), s.Atoms.X.Edit(), s.Atoms.Image.Edit()
	var err error
	for i := range x {
		if !(f.Fractional(x[i]).Norm() < 1e9) {
			err = fmt.Errorf("atom %d would lie at %v, too far from the box", s.Atoms.ID.Read()[i], x[i])
			break
		}
		if x[i], image[i] = f.Wrap(x[i], image[i]); s.Box.Triclinic {
			x[i] = f.Position(f.Fractional(x[i])) // LAMMPS rounds once more, as it hands particles to their owners
		}
	}
	if err = s.Comm.Agree(err); err == nil {
		ShrinkWrap(s)
	}
	return err
}

// ShrinkWrap fits the faces that shrink.
func ShrinkWrap(s *system.System) {
	f, most := frame.Of(s.Box), slices.Repeat([]float64{math.Inf(-1)}, 6)
	for _, x := range s.Atoms.X.Read() {
		at, tilt := f.Fractional(x), s.Box.Tilt
		for axis, v := range x.Sub(geom.Vec3{at[1]*tilt[0] + at[2]*tilt[1], at[2] * tilt[2], 0}) { // with the tilt undone
			most[axis], most[3+axis] = max(most[axis], -v), max(most[3+axis], v)
		}
	}
	if s.Comm.Max(most); s.Count > 0 {
		s.Box.ShrinkWrap(geom.Vec3(most[:3]).Scale(-1), geom.Vec3(most[3:]))
	}
}
