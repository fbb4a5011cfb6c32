// Package order has the computes for liquid crystals, which LAMMPS lacks.
package order

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/compute/peratom"
	"github.com/lmp-go/lmp-go/internal/compute/structure"
	"github.com/lmp-go/lmp-go/internal/compute/thermo"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// Styles are the family's.
func Styles() []compute.Style {
	styles := slices.Concat(nematicStyles(), smecticStyles(), rotationStyles(), []compute.Style{orientedRDFStyle()})
	for k := range styles {
		styles[k].Keywords = append(styles[k].Keywords, thermo.AxisManual())
	}
	return styles
}

func nematicStyles() []compute.Style {
	return []compute.Style{{
		Syntax: "nematic", Example: "nematic", New: newNematic,
		Help: `The order parameter S. Its vector is the director (1-3), the biaxiality (4) and Q (5-10: xx, yy, zz, xy,
xz, yz). In 2d a particle's axis is the longer of x and y. Points do not count, and spheres count only with 'axis'.
See [Liquid crystals](liquid-crystals.md) for this and the styles that go with it.`,
	}, {
		Syntax: "nematic/atom", Example: "nematic/atom",
		New: func(d compute.Definition) compute.Compute {
			return compute.Compute{Width: 11, PerAtom: readAxes(d, script.Readers{}).orientation}
		},
		Help: `For each particle: P2 of its angle to the director (1), whose mean is S; that angle in degrees (2);
its axis (3-5); and its own Q (6-11).`,
	}, {
		Syntax: "nematic/local CUTOFF", Example: "nematic/local 2.0", New: newLocalOrder,
		Help: "Each particle's local S: the mean of P2 of its angles to the particles of the group within the cutoff.",
	}}
}

func newNematic(d compute.Definition) compute.Compute {
	a := readAxes(d, script.Readers{})
	all := func() []float64 {
		found := a.alignment()
		n := found.director
		return append([]float64{found.order, n[0], n[1], n[2], found.biaxiality}, found.tensor[:]...)
	}
	return compute.Compute{Scalar: lookup.Element(all, 0), Vector: lookup.Elements(all, 1, 10), Length: 10}
}

// orientation is a column of nematic/atom.
func (a *axes) orientation(k int) formula.Value {
	u := a.formulas()
	if k >= 5 {
		of := peratom.TensorAxes()[k-5]
		return peratom.Where(u.isSet(), a.tensor(k-5, formula.Build("a*b", u[of[0]], u[of[1]])), 0)
	} else if k >= 2 {
		return u[k-2]
	}
	cosine := u.dot(constant(a.alignment().director))
	acute := formula.Build("acos(ternary(abs(a) < 1, abs(a), 1))*b", cosine, 180/math.Pi)
	return peratom.Where(u.isSet(), []formula.Value{a.secondRank(cosine), acute}[k], 0)
}

// AnglesToDirector gives each particle's in degrees, or -1 if it has no axis.
func AnglesToDirector(s *lookup.Scope, group system.Group, axis int) (angles func(i int) float64, err error) {
	memory := s.NewMemory()
	defer memory.Free()
	a := newAxes(compute.Subject{Machine: s.Machine(), Group: group}, memory, axis)
	err = script.Catch(func() {
		angle := a.orientation(1)
		angles = a.Fetch(peratom.Where(a.formulas().isSet(), angle, -1))
	})
	return angles, err
}

// withNeighbors gives ghosts their axes. They need no groups, since those outside get no axis.
func (a *axes) withNeighbors(nearby *structure.Nearby) (kernel.Nearby, kernel.Coords) {
	now, vectors := nearby.Now(), a.onDevice()
	script.Check(a.System.ToGhosts(vectors, 3))
	return now, vectors
}

func newLocalOrder(d compute.Definition) compute.Compute {
	nearby := structure.NewNearby(d, system.All, d.Positive())
	s, a, order := d.System, readAxes(d, script.Readers{}), d.Memory.Coords()
	find := compute.Cached(s, func() formula.Value {
		now, vectors := a.withNeighbors(nearby)
		order.Reserve(s.Atoms.Len())
		a.kernels.localOrder(s.Atoms.Len(), now, vectors, d.Dimension, order)
		return peratom.Buffer(s, order, 1, 0)
	})
	column := func(int) formula.Value { return find() }
	return compute.Compute{Prepare: nearby.Prepare, Width: 1, PerAtom: column}
}
