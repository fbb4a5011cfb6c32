// Package frame converts to and from a box's fractional coordinates, rounding as LAMMPS does.
// Set-up commands use it in place of geom.Box's own methods, since positions seed random streams.
package frame

import (
	"math"

	"github.com/lmp-go/lmp-go/geom"
)

// Frame is a box with the rows of its edge matrix and of that matrix's inverse.
type Frame struct {
	box            geom.Box
	edges, inverse [3]geom.Vec3
}

// Of returns the frame of a box as it is now.
func Of(box geom.Box) *Frame {
	l, xy, xz, yz := box.Lengths(), box.Tilt[0], box.Tilt[1], box.Tilt[2]
	return &Frame{box, [3]geom.Vec3{{l[0], xy, xz}, {0, l[1], yz}, {0, 0, l[2]}}, [3]geom.Vec3{
		{1 / l[0], -xy / (l[0] * l[1]), (float64(yz*xy) - float64(l[1]*xz)) / (l[0] * l[1] * l[2])},
		{0, 1 / l[1], -yz / (l[1] * l[2])},
		{0, 0, 1 / l[2]}}}
}

func apply(rows *[3]geom.Vec3, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{rows[0].Dot(v), rows[1].Dot(v), rows[2].Dot(v)}
}

// Inverse returns the rows that turn an offset from the origin into fractions.
func (f *Frame) Inverse() [3]geom.Vec3 { return f.inverse }

// Fractional returns the coordinates in which the box is the unit cube.
func (f *Frame) Fractional(x geom.Vec3) geom.Vec3 { return apply(&f.inverse, x.Sub(f.box.Lo)) }

// Position undoes Fractional.
func (f *Frame) Position(s geom.Vec3) geom.Vec3 { return apply(&f.edges, s).Add(f.box.Lo) }

// Bounds returns the corners of the upright box around this one.
func (f *Frame) Bounds() (lo, hi geom.Vec3) {
	t := f.box.Tilt
	return f.box.Lo.Add(geom.Vec3{min(0, t[0]), min(0, t[2])}).Add(geom.Vec3{min(0, t[1])}),
		f.box.Hi.Add(geom.Vec3{max(0, t[0]), max(0, t[2])}).Add(geom.Vec3{max(0, t[1])})
}

// Wrap moves a particle into the box along the periodic axes.
func (f *Frame) Wrap(x geom.Vec3, image geom.Image) (geom.Vec3, geom.Image) {
	lo, hi := f.box.Lo, f.box.Hi
	if f.box.Triclinic {
		x, lo, hi = f.Fractional(x), geom.Vec3{}, geom.Vec3{1, 1, 1}
	}
	for axis, period := range hi.Sub(lo) {
		if !f.box.IsPeriodic(axis) {
			continue
		}
		// LAMMPS goes one period at a time, which only a far particle cannot afford.
		const near = 16
		if crossings := math.Floor((x[axis] - lo[axis]) / period); math.Abs(crossings) > near {
			x[axis], image[axis] = x[axis]-crossings*period, image[axis]+int32(crossings)
		}
		for k := 0; k <= near && x[axis] < lo[axis]; k++ {
			x[axis], image[axis] = x[axis]+period, image[axis]-1
		}
		for k := 0; k <= near && x[axis] >= hi[axis]; k++ {
			x[axis], image[axis] = max(x[axis]-period, lo[axis]), image[axis]+1
		}
	}
	if f.box.Triclinic {
		x = f.Position(x)
	}
	return x, image
}
