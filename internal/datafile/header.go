package datafile

import (
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/frame"
)

// Header is what precedes the sections.
type Header struct {
	Atoms, Ellipsoids int64
	Types             int
	Links             [3]int64
	LinkTypes         [3]int
	geom.Box          // its bounds and tilt

	improperTypes int64
	turn          geom.Quat // about Lo, from the file's axes to the box's
}

// Header must be read first. It fails on every rank or on none.
func (r *Reader) Header(mostTypes int) (Header, error) {
	const most = 1 << 62
	h := Header{Box: geom.Box{Lo: geom.Vec3{-0.5, -0.5, -0.5}, Hi: geom.Vec3{0.5, 0.5, 0.5}}, turn: geom.Identity()}
	edges, lastEdgeLine, hasBounds := [4]geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 0, false // the fourth is the origin
	for ; r.atValues(); r.advance() {
		after := func(numbers int) string { return strings.Join(r.words[min(numbers, len(r.words)):], " ") }
		axis, edge := slices.Index([]string{"xlo xhi", "ylo yhi", "zlo zhi"}, after(2)), slices.Index([]string{"avec", "bvec", "cvec", "abc origin"}, after(3))
		switch {
		case after(1) == "atoms":
			h.Atoms = r.integer(0, "the count", 0, most)
		case after(1) == "ellipsoids":
			h.Ellipsoids = r.integer(0, "the count", 0, most)
		case after(1) == "atom types":
			h.Types = int(r.integer(0, "the number of types", 0, int64(mostTypes)))
		case axis >= 0:
			if h.Lo[axis], h.Hi[axis], hasBounds = r.float(0), r.float(1), true; h.Lo[axis] >= h.Hi[axis] {
				r.fail("the box's upper bound is not above its lower one")
			}
		case after(3) == "xy xz yz":
			h.Tilt, h.Triclinic, hasBounds = r.vector(0), true, true
		case edge >= 0:
			edges[edge], lastEdgeLine = r.vector(0), r.line
		case r.linkCount(&h, after(1)):
		default:
			r.fail("unsupported header line %.80q", strings.Join(r.words, " "))
		}
		if hasBounds && lastEdgeLine > 0 {
			r.fail("the box is given both by bounds and by edge vectors")
		}
	}
	if lastEdgeLine > 0 && r.err == nil && !h.setEdges(edges[0], edges[1], edges[2], edges[3]) {
		r.line = lastEdgeLine
		r.fail("avec, bvec and cvec must span a volume, and be right-handed")
	}
	return h, r.err
}

// setEdges turns a general triclinic box until a lies along x, and b in the xy plane.
func (h *Header) setEdges(a, b, c, origin geom.Vec3) (ok bool) {
	if a[1] != 0 || a[2] != 0 || b[2] != 0 || a[0] < 0 || b[1] < 0 {
		across := a.Cross(b).Cross(a)
		h.turn = frame.Undo(frame.Turn(a.Scale(1/a.Norm()), across.Scale(1/across.Norm())))
		a, b, c = h.turned(a), h.turned(b), h.turned(c)
	}
	h.Lo, h.Hi, h.Tilt, h.Triclinic = origin, origin.Add(geom.Vec3{a[0], b[1], c[2]}), geom.Vec3{b[0], c[0], c[1]}, true
	return min(a[0], b[1], c[2]) > 1e-12*max(a.Norm(), b.Norm(), c.Norm())
}

// turned gives a direction along the box's axes.
func (h *Header) turned(v geom.Vec3) geom.Vec3 {
	if h.turn == geom.Identity() {
		return v // even the sign of a zero, since positions seed random streams
	}
	return h.turn.Rotate(v)
}

// placed gives a position along the box's axes.
func (h *Header) placed(x geom.Vec3) geom.Vec3 {
	if h.turn == geom.Identity() {
		return x
	}
	return h.Lo.Add(h.turned(x.Sub(h.Lo)))
}
