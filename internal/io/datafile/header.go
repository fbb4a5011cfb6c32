package datafile

import (
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/engine/frame"
	"github.com/lmp-go/lmp-go/internal/script"
)

// header is what precedes the sections.
type header struct {
	geom.Box          // its bounds and tilt
	atoms, ellipsoids int64
	types             int
	links             [bonded.KindCount]int64
	linkTypes         [bonded.KindCount]int
	turn              geom.Quat // about Lo, from the file's axes to the box's
}

const mostLines = 1 << 62

// readHeader skips the title. It fails on every rank or on none.
func (r *reader) readHeader(mostTypes int) header {
	r.input.Scan()
	script.Check(r.input.Err())
	h := header{Box: geom.Box{Lo: geom.Vec3{-0.5, -0.5, -0.5}, Hi: geom.Vec3{0.5, 0.5, 0.5}}, turn: geom.Identity()}
	edges := [4]geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} // the fourth is the origin
	lastEdgeLine, hasBounds := 0, false
	count := func() int64 { return r.integer(0, "the count", 0, mostLines) }
	types := func(most int64) int64 { return r.integer(0, "the number of types", 0, most) }
	for r.advance(); r.atValues(); r.advance() {
		after := func(numbers int) string { return strings.Join(r.words[min(numbers, len(r.words)):], " ") }
		link := linkNamed(after(1), "s")
		linkType := linkNamed(after(1), " types")
		axis := slices.Index([]string{"xlo xhi", "ylo yhi", "zlo zhi"}, after(2))
		edge := slices.Index([]string{"avec", "bvec", "cvec", "abc origin"}, after(3))
		switch text := after(1); {
		case text == "atoms":
			h.atoms = count()
		case text == "ellipsoids":
			h.ellipsoids = count()
		case link >= 0:
			h.links[link] = count()
		case text == "atom types":
			h.types = int(types(int64(mostTypes)))
		case linkType >= 0:
			h.linkTypes[linkType] = int(types(bonded.MostTypes))
		case axis >= 0:
			h.Lo[axis], h.Hi[axis], hasBounds = r.float(0), r.float(1), true
			if h.Lo[axis] >= h.Hi[axis] {
				script.Refuse("the box's upper bound is not above its lower one")
			}
		case after(3) == "xy xz yz":
			h.Tilt, h.Triclinic, hasBounds = r.vector(0), true, true
		case edge >= 0:
			edges[edge], lastEdgeLine = r.vector(0), r.line
		case !strings.HasPrefix(text, "extra ") || !strings.HasSuffix(text, " per atom"):
			script.Refuse("unsupported header line %.80q", strings.Join(r.words, " "))
		}
		if hasBounds && lastEdgeLine > 0 {
			script.Refuse("the box is given both by bounds and by edge vectors")
		}
	}
	if lastEdgeLine == 0 {
		return h
	}
	spans := h.setEdges(edges[0], edges[1], edges[2], edges[3])
	if !spans {
		r.line = lastEdgeLine
		script.Refuse("avec, bvec and cvec must span a volume, and be right-handed")
	}
	return h
}

// setEdges turns a general triclinic box until a lies along x, and b in the xy plane.
func (h *header) setEdges(a, b, c, origin geom.Vec3) (spans bool) {
	if a[1] != 0 || a[2] != 0 || b[2] != 0 || a[0] < 0 || b[1] < 0 {
		across := a.Cross(b).Cross(a)
		h.turn = frame.Undo(frame.Turn(a.Scale(1/a.Norm()), across.Scale(1/across.Norm())))
		a, b, c = h.turned(a), h.turned(b), h.turned(c)
	}
	h.Lo, h.Hi = origin, origin.Add(geom.Vec3{a[0], b[1], c[2]})
	h.Tilt, h.Triclinic = geom.Vec3{b[0], c[0], c[1]}, true
	return min(a[0], b[1], c[2]) > 1e-12*max(a.Norm(), b.Norm(), c.Norm())
}

// turned gives a direction along the box's axes.
func (h *header) turned(v geom.Vec3) geom.Vec3 {
	if h.turn == geom.Identity() {
		return v // even the sign of a zero, since positions seed random streams
	}
	return h.turn.Rotate(v)
}

// placed gives a position along the box's axes.
func (h *header) placed(x geom.Vec3) geom.Vec3 {
	if h.turn == geom.Identity() {
		return x
	}
	return h.Lo.Add(h.turned(x.Sub(h.Lo)))
}
