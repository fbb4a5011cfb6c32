package rigid

import (
	"math"
	"slices"
	"unsafe"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

const (
	bodyValues, loadValues = int(unsafe.Sizeof(deviceBody{}) / 8), 6

	mostSavedBodies = 1_000_000 // keeps a file's header within its limit
)

// save returns the chains. During a run, the bodies and then their loads follow.
func (f *rigid) save() []float64 {
	n := f.count()
	if !f.Clock.Run.Active || n > mostSavedBodies || f.bodies.Len() < n*bodyValues {
		n = 0
	}
	chains := script.Must(f.chains.Read(chainValues))
	return slices.Concat(chains, script.Must(f.bodies.Read(n*bodyValues)), script.Must(f.loads.Read(n*loadValues)))
}

func (f *rigid) restore(state []float64) {
	const each = bodyValues + loadValues
	fix.CheckSaved(state, chainValues+max(0, len(state)-chainValues)/each*each)
	f.chains.Set(state[:chainValues])
	f.saved = state[chainValues:]
}

// resume replaces bodies that were just measured by the saved ones, if they are the same but for rounding.
func (f *rigid) resume(measured []deviceBody) bool {
	values, n := f.saved, len(measured)
	f.saved = nil
	if !f.Clock.Run.Continued || n == 0 || len(values) != n*(bodyValues+loadValues) {
		return false
	}
	const rounding = 1e-4 // in single precision too
	s, saved, strays := f.System, raw.View[deviceBody](values[:n*bodyValues]), 0
	x, place := s.Unwrapped(), f.place.Read()
	for row, m := range f.member.Read() {
		if b := m[0] - 1; b >= 0 {
			was := saved[b]
			at := s.Box.Lo.Add(s.Box.Span(was.centre)).Add(geom.Quat(was.q).Rotate(geom.Vec3(place[row][:])))
			alike := was.free == measured[b].free && math.Abs(was.mass/measured[b].mass-1) < rounding
			inPlace := at.Sub(x(row)).Norm() < rounding*s.Box.Lengths().Norm()
			if !alike || !inPlace {
				strays++
			}
		}
	}
	if s.Comm.Total(strays) > 0 {
		return false
	}
	copy(measured, saved)
	f.loads.Set(values[n*bodyValues:])
	return true
}
