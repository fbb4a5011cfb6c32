// Package lattice places sites, with the same bits as LAMMPS: random seeds are hashed from them.
package lattice

// #cgo LDFLAGS: -lm
// #include <math.h>
import "C"

import (
	"cmp"
	"math"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Spec is what the lattice command gives.
type Spec struct {
	Dimension int // that the style is for; zero for custom
	Edges     [3]geom.Vec3
	Basis     []geom.Vec3
	Origin    geom.Vec3
	Orient    [3]geom.Vec3
	Spacing   geom.Vec3 // in units of the scale; zero to derive it
}

func unitAxes() [3]geom.Vec3 { return [3]geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} }

// Style returns the cell of a named lattice.
func Style(name string) Spec {
	s, known := map[string]Spec{
		"sc":  {Dimension: 3, Basis: []geom.Vec3{{}}},
		"bcc": {Dimension: 3, Basis: []geom.Vec3{{}, {0.5, 0.5, 0.5}}},
		"fcc": {Dimension: 3, Basis: []geom.Vec3{{}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}},
		"hcp": {Dimension: 3, Basis: []geom.Vec3{{}, {0.5, 0.5, 0}, {0.5, 5.0 / 6, 0.5}, {0, 1.0 / 3, 0.5}},
			Edges: [3]geom.Vec3{{1, 0, 0}, {0, math.Sqrt(3), 0}, {0, 0, math.Sqrt(8.0 / 3)}}},
		"diamond": {Dimension: 3, Basis: []geom.Vec3{{}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0},
			{0.25, 0.25, 0.25}, {0.25, 0.75, 0.75}, {0.75, 0.25, 0.75}, {0.75, 0.75, 0.25}}},
		"sq":  {Dimension: 2, Basis: []geom.Vec3{{}}},
		"sq2": {Dimension: 2, Basis: []geom.Vec3{{}, {0.5, 0.5, 0}}},
		"hex": {Dimension: 2, Basis: []geom.Vec3{{}, {0.5, 0.5, 0}},
			Edges: [3]geom.Vec3{{1, 0, 0}, {0, math.Sqrt(3), 0}, {0, 0, 1}}},
		"custom": {},
	}[name]
	if !known {
		names := strings.Fields("none sc bcc fcc hcp diamond sq sq2 hex custom")
		script.Check(&script.Unsupported{What: "lattice style", Word: name, Known: names})
	}
	s.Edges, s.Orient = cmp.Or(s.Edges, unitAxes()), unitAxes()
	return s
}

// Lattice maps cell coordinates into the box.
type Lattice struct {
	Basis   []geom.Vec3 // empty for lattice none
	Spacing geom.Vec3   // the lengths that "units lattice" means
	rows    [3]geom.Vec3
	rotate  [3]geom.Vec3
	scale   float64
	offset  geom.Vec3
}

// None has no sites, only a spacing.
func None(spacing float64) Lattice { return Lattice{Spacing: geom.Vec3{spacing, spacing, spacing}} }

// New scales a cell. In reduced units the number given is a density, otherwise a length.
func New(s Spec, number float64, reduced bool, dimension int) Lattice {
	volume := math.Abs(s.Edges[0].Dot(s.Edges[1].Cross(s.Edges[2])))
	o := s.Orient
	switch {
	case s.Dimension != 0 && s.Dimension != dimension:
		script.Refuse("this lattice style is for dimension %d", s.Dimension)
	case len(s.Basis) == 0:
		script.Refuse("a custom lattice needs a basis")
	case volume == 0:
		script.Refuse("a1, a2 and a3 lie in one plane")
	case o[0].Dot(o[1]) != 0 || o[0].Dot(o[2]) != 0 || o[1].Dot(o[2]) != 0 || o[0].Cross(o[1]).Dot(o[2]) <= 0:
		script.Refuse("the orient vectors must be orthogonal and right-handed")
	case dimension == 2 && [5]float64{s.Origin[2], o[0][2], o[1][2], s.Edges[0][2], s.Edges[1][2]} != [5]float64{}:
		script.Refuse("a 2d lattice must lie in the xy plane")
	}
	l := Lattice{Basis: s.Basis, scale: number}
	if reduced {
		// Go's math.Pow is an ulp off for one density in four.
		l.scale = float64(C.pow(C.double(float64(len(s.Basis))/volume/number), C.double(1/float64(dimension))))
	}
	for axis := range 3 {
		l.rows[axis] = geom.Vec3{s.Edges[0][axis], s.Edges[1][axis], s.Edges[2][axis]}
		length := o[axis].Norm()
		l.rotate[axis] = geom.Vec3{o[axis][0] / length, o[axis][1] / length, o[axis][2] / length}
	}
	l.Spacing = s.Spacing.Scale(l.scale)
	if s.Spacing == (geom.Vec3{}) {
		lo, hi := boundsOf(geom.Vec3{}, geom.Vec3{1, 1, 1}, l.Position)
		l.Spacing = hi.Sub(lo)
	}
	l.offset = l.Spacing.Mul(s.Origin)
	return l
}

func apply(rows [3]geom.Vec3, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{rows[0].Dot(v), rows[1].Dot(v), rows[2].Dot(v)}
}

// Position turns cell coordinates into a place in the box.
func (l *Lattice) Position(cell geom.Vec3) geom.Vec3 {
	return apply(l.rotate, apply(l.rows, cell).Scale(l.scale)).Add(l.offset)
}

// CellRange returns the first and last cell, along each axis, that may have a site between lo and hi.
func (l *Lattice) CellRange(lo, hi geom.Vec3) (first, last geom.Vec3) {
	var edges, dual [3]geom.Vec3
	for axis, unit := range unitAxes() {
		edges[axis] = l.Position(unit).Sub(l.offset)
	}
	for axis := range dual {
		normal := edges[(axis+1)%3].Cross(edges[(axis+2)%3])
		dual[axis] = normal.Scale(1 / normal.Dot(edges[axis]))
	}
	first, last = boundsOf(lo, hi, func(x geom.Vec3) geom.Vec3 { return apply(dual, x.Sub(l.offset)) })
	for axis := range first {
		first[axis], last[axis] = math.Floor(first[axis])-1, math.Floor(last[axis])+1
	}
	return first, last
}

// boundsOf returns the bounds of the image of a box under a linear map.
func boundsOf(lo, hi geom.Vec3, transform func(geom.Vec3) geom.Vec3) (least, most geom.Vec3) {
	least = transform(lo)
	most = least
	for corner := range 8 {
		x := lo
		for axis := range x {
			if corner>>axis&1 == 1 {
				x[axis] = hi[axis]
			}
		}
		for axis, v := range transform(x) {
			least[axis], most[axis] = min(least[axis], v), max(most[axis], v)
		}
	}
	return least, most
}
