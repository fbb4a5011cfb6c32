package rigid

import (
	"errors"
	"math"
	"unsafe"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/raw"
)

const (
	bodyValues, loadValues = int(unsafe.Sizeof(body{}) / 8), 6

	mostSavedBodies = 1_000_000 // keeps a file's header within its limit
)

// Save implements fix.Saver. The state is the chains; during a run, the bodies and then their loads follow.
func (f *Bodies) Save() ([]float64, error) {
	n := f.Count()
	if !f.system.Clock.Run.Active || n > mostSavedBodies || f.bodies.Len() < n*bodyValues {
		n = 0
	}
	values := make([]float64, chainValues+n*(bodyValues+loadValues))
	bodies, loads := values[chainValues:][:n*bodyValues], values[chainValues+n*bodyValues:]
	return values, errors.Join(gpuaccel.Get(values[:chainValues], f.chains, 0), gpuaccel.Get(bodies, f.bodies, 0), gpuaccel.Get(loads, f.loads, 0))
}

// Restore implements fix.Saver.
func (f *Bodies) Restore(values []float64) error {
	if len(values) < chainValues || (len(values)-chainValues)%(bodyValues+loadValues) != 0 {
		return errors.New("the saved state is of another layout")
	}
	gpuaccel.Set(f.chains, values[:chainValues])
	f.saved = values[chainValues:]
	return nil
}

// resume replaces bodies that were just measured by the saved ones, if they are the same but for rounding.
func (f *Bodies) resume(measured []body) bool {
	values, n := f.saved, len(measured)
	if f.saved = nil; !f.system.Clock.Run.Continued || n == 0 || len(values) != n*(bodyValues+loadValues) {
		return false
	}
	const rounding = 1e-4 // in single precision too
	s, saved, strays := f.system, raw.View[body](values[:n*bodyValues]), 0
	x, place := s.Unwrapped(), f.place.Read()
	for row, m := range f.member.Read() {
		if b := m[0] - 1; b >= 0 {
			was := saved[b]
			at := s.Box.Lo.Add(s.Box.Span(was.centre)).Add(was.q.Rotate(geom.Vec3(place[row][:])))
			if !(was.free == measured[b].free && math.Abs(was.mass/measured[b].mass-1) < rounding && at.Sub(x(row)).Norm() < rounding*s.Box.Lengths().Norm()) {
				strays++
			}
		}
	}
	if s.Comm.Total(strays) > 0 {
		return false
	}
	copy(measured, saved)
	gpuaccel.Set(f.loads, values[n*bodyValues:])
	return true
}
