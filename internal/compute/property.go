package compute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Attribute is one number for each particle. Exactly one of its functions is set; calling that
// fetches what it needs, and returns a function that holds until the particles change.
type Attribute struct {
	Int   func() func(i int) int64
	Float func() func(i int) float64

	outside float64 // what property/atom gives outside its group: as in LAMMPS, 1 for shapes and quatw
}

// AsFloat is Float for either kind.
func (a Attribute) AsFloat() func(i int) float64 {
	if a.Float != nil {
		return a.Float()
	}
	value := a.Int()
	return func(i int) float64 { return float64(value(i)) }
}

func (a Attribute) orOutside(value float64) Attribute {
	a.outside = value
	return a
}

func fromInts[T any](f *atom.Field[T], pick func(T) int64) Attribute {
	return Attribute{Int: func() func(int) int64 {
		values := f.Read()
		return func(i int) int64 { return pick(values[i]) }
	}}
}

func fromFloats[T any](f *atom.Field[T], pick func(*T) float64) Attribute {
	return Attribute{Float: func() func(int) float64 {
		values := f.Read()
		return func(i int) float64 { return pick(&values[i]) }
	}}
}

func component(vector func() func(i int) geom.Vec3, axis int) Attribute {
	return Attribute{Float: func() func(int) float64 {
		value := vector()
		return func(i int) float64 { return value(i)[axis] }
	}}
}

// FindAttribute returns a stored property by its name in dump custom or compute property/atom.
func FindAttribute(s *system.System, name string) (Attribute, error) {
	a := s.Atoms
	switch name {
	case "id":
		return fromInts(a.ID, func(id int64) int64 { return id }), nil
	case "type":
		return fromInts(a.Type, func(t int32) int64 { return int64(t) }), nil
	case "proc":
		return fromInts(a.Type, func(int32) int64 { return int64(s.Comm.Rank()) }), nil
	case "procp1":
		return fromInts(a.Type, func(int32) int64 { return int64(s.Comm.Rank() + 1) }), nil
	case "mass":
		return fromFloats(a.Mass, func(m *float64) float64 { return *m }), nil
	}
	if k := slices.Index([]string{"quatw", "quati", "quatj", "quatk"}, name); k >= 0 {
		return fromFloats(a.Quat, func(q *geom.Quat) float64 { return q[k] }).orOutside(geom.Identity()[k]), requireField(a.Quat, name)
	}
	if axis := strings.IndexAny(name, "xyz"); axis >= 0 {
		return findComponent(s, name, name[:axis]+"_"+name[axis+1:], int(name[axis]-'x'))
	}
	return Attribute{}, unknownAttribute(name)
}

func findComponent(s *system.System, name, pattern string, axis int) (Attribute, error) {
	a := s.Atoms
	if f, ok := map[string]*atom.Field[geom.Vec3]{"_": a.X, "v_": a.V, "f_": a.Force, "angmom_": a.AngMom, "tq_": a.Torque}[pattern]; ok {
		return fromFloats(f, func(v *geom.Vec3) float64 { return v[axis] }), requireField(f, name)
	}
	switch pattern {
	case "i_":
		return fromInts(a.Image, func(image geom.Image) int64 { return int64(image[axis]) }), nil
	case "_s":
		return component(func() func(int) geom.Vec3 {
			x, box := a.X.Read(), s.Box
			return func(i int) geom.Vec3 { return box.Fractional(x[i]) }
		}, axis), nil
	case "_u":
		return component(s.Unwrapped, axis), nil
	case "_su":
		return component(func() func(int) geom.Vec3 {
			unwrapped, box := s.Unwrapped(), s.Box
			return func(i int) geom.Vec3 { return box.Fractional(unwrapped(i)) }
		}, axis), nil
	case "shape_":
		return fromFloats(a.Shape, func(semiAxes *geom.Vec3) float64 {
			if semiAxes[axis] == 0 {
				return 1 // as LAMMPS shows a point
			}
			return 2 * semiAxes[axis]
		}).orOutside(1), requireField(a.Shape, name)
	}
	return Attribute{}, unknownAttribute(name)
}

func unknownAttribute(name string) error {
	return fmt.Errorf("unsupported per-atom attribute %q", name)
}

func requireField[T any](f *atom.Field[T], name string) error {
	if f == nil {
		return fmt.Errorf("the attribute %s needs atom_style ellipsoid", name)
	}
	return nil
}

// Property is compute property/atom.
type Property struct {
	System     *system.System
	Group      system.Group
	Attributes []Attribute
}

// Prepare implements Compute.
func (*Property) Prepare() error { return nil }

// Columns implements PerAtom.
func (p *Property) Columns() int { return len(p.Attributes) }

// Column implements PerAtom.
func (p *Property) Column(k int) func(i int) float64 {
	value := p.Attributes[k].AsFloat()
	if p.Group == system.All {
		return value
	}
	groups := p.System.Atoms.Groups.Read()
	return func(i int) float64 {
		if groups[i]&int32(p.Group) == 0 {
			return p.Attributes[k].outside
		}
		return value(i)
	}
}
