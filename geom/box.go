package geom

import (
	"math"
	"slices"
)

// Face is how one side of the box behaves, as its letter in the boundary command.
type Face byte

// The kinds of face.
const (
	Periodic       Face = 'p'
	Fixed          Face = 'f'
	Shrink         Face = 's'
	ShrinkWithStop Face = 'm' // never moves inside its first position
)

// Image counts how often a particle has crossed each periodic axis.
type Image [3]int32

// Box is a parallelepiped with edges (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz).
type Box struct {
	Lo, Hi    Vec3
	Tilt      Vec3       // xy, xz, yz
	Triclinic bool       // may be set while Tilt is zero
	Faces     [3][2]Face // by axis, low then high
	Dimension int

	margin Vec3
	stops  [2]Vec3
}

// Created returns the box as a run starts with it: a shrink-wrapped face lies a margin beyond the
// given bound, as it later lies beyond the outermost particle.
func (b Box) Created() Box {
	b.margin, b.stops = b.Lengths().Scale(1e-4), [2]Vec3{b.Lo, b.Hi}
	for axis, faces := range b.Faces {
		if faces[0] == Shrink {
			b.Lo[axis] -= b.margin[axis]
		}
		if faces[1] == Shrink {
			b.Hi[axis] += b.margin[axis]
		}
	}
	return b
}

// Lengths returns lx, ly and lz.
func (b *Box) Lengths() Vec3 { return b.Hi.Sub(b.Lo) }

// IsPeriodic reports whether an axis wraps.
func (b *Box) IsPeriodic(axis int) bool { return b.Faces[axis][0] == Periodic }

// Shrinks reports whether any face follows the particles.
func (b *Box) Shrinks() bool {
	return slices.ContainsFunc(b.Faces[:], func(faces [2]Face) bool {
		return slices.Contains(faces[:], Shrink) || slices.Contains(faces[:], ShrinkWithStop)
	})
}

// ShrinkWrap moves the faces that follow the particles, which lie between lo and hi.
func (b *Box) ShrinkWrap(lo, hi Vec3) {
	lo, hi = lo.Sub(b.margin), hi.Add(b.margin)
	for axis, faces := range b.Faces {
		switch faces[0] {
		case Shrink:
			b.Lo[axis] = lo[axis]
		case ShrinkWithStop:
			b.Lo[axis] = min(lo[axis], b.stops[0][axis])
		}
		switch faces[1] {
		case Shrink:
			b.Hi[axis] = hi[axis]
		case ShrinkWithStop:
			b.Hi[axis] = max(hi[axis], b.stops[1][axis])
		}
	}
}

// Volume is the area in two dimensions.
func (b *Box) Volume() float64 {
	l := b.Lengths()
	if b.Dimension == 2 {
		return l[0] * l[1]
	}
	return l[0] * l[1] * l[2]
}

// Span returns the vector that goes s[axis] times along each edge.
func (b *Box) Span(s Vec3) Vec3 {
	v := s.Mul(b.Lengths())
	v[0] += float64(b.Tilt[0]*s[1]) + float64(b.Tilt[1]*s[2])
	v[1] += float64(b.Tilt[2] * s[2])
	return v
}

// Fractional returns the coordinates in which the box is the unit cube.
func (b *Box) Fractional(x Vec3) Vec3 {
	d, l := x.Sub(b.Lo), b.Lengths()
	sz := d[2] / l[2]
	sy := (d[1] - b.Tilt[2]*sz) / l[1]
	return Vec3{(d[0] - b.Tilt[0]*sy - b.Tilt[1]*sz) / l[0], sy, sz}
}

// Heights returns the distances between opposite faces.
func (b *Box) Heights() Vec3 {
	edges := [3]Vec3{b.Span(Vec3{1, 0, 0}), b.Span(Vec3{0, 1, 0}), b.Span(Vec3{0, 0, 1})}
	var heights Vec3
	for axis := range heights {
		normal := edges[(axis+1)%3].Cross(edges[(axis+2)%3])
		heights[axis] = edges[axis].Dot(normal) / normal.Norm()
	}
	return heights
}

// Bounds returns the corners of the upright box around the part between fractions lo and hi.
func (b *Box) Bounds(lo, hi Vec3) (Vec3, Vec3) {
	least := b.Lo.Add(b.Span(lo))
	most := least
	for axis := range lo {
		var s Vec3
		s[axis] = hi[axis] - lo[axis]
		for k, step := range b.Span(s) {
			least[k] += min(step, 0)
			most[k] += max(step, 0)
		}
	}
	return least, most
}

// Unwrap returns where a particle would be had it never been wrapped.
func (b *Box) Unwrap(x Vec3, image Image) Vec3 {
	return x.Add(b.Span(Vec3{float64(image[0]), float64(image[1]), float64(image[2])}))
}

// Wrap moves a particle into the box along the periodic axes.
func (b *Box) Wrap(x Vec3, image Image) (Vec3, Image) {
	var crossings Vec3
	for axis, s := range b.Fractional(x) {
		if b.IsPeriodic(axis) {
			crossings[axis] = math.Floor(s)
			image[axis] += int32(crossings[axis])
		}
	}
	return x.Sub(b.Span(crossings)), image
}

// Holds reports whether x lies within the faces that are not periodic.
func (b *Box) Holds(x Vec3) bool {
	for axis, s := range b.Fractional(x) {
		if !b.IsPeriodic(axis) && (s < 0 || s >= 1) {
			return false
		}
	}
	return true
}
