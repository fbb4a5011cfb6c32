package quantity

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/system"
)

func number(value float64, err error) (expr.Value, error) { return expr.Value{Number: value}, err }

// Lookup implements expr.Names.
func (s *Scope) Lookup(name string, indices []int64) (expr.Value, error) {
	if len(indices) > 1 {
		return expr.Value{}, fmt.Errorf("%s takes at most one index", name)
	}
	if strings.HasPrefix(name, "c_") || strings.HasPrefix(name, "f_") {
		return s.lookUpReference(name, indices)
	}
	var value expr.Value
	var err error
	if variable, ok := strings.CutPrefix(name, "v_"); ok {
		value, err = s.Variables.Value(variable)
	} else if slices.Contains(strings.Fields("id mass type x y z vx vy vz fx fy fz"), name) {
		value, err = s.perAtomValue(name)
	} else if g, missing := s.Global(name); missing == nil {
		value, err = number(g.Value())
	} else if err = missing; errors.Is(err, errUnknownKeyword) {
		err = fmt.Errorf("unsupported name %q in a formula", name)
	}
	if err != nil || len(indices) == 0 {
		return value, err
	}
	return s.ofOneAtom(name, value, indices[0])
}

func (s *Scope) lookUpReference(word string, indices []int64) (expr.Value, error) {
	ref := reference{kind: word[0], id: word[2:]}
	if len(indices) > 0 {
		ref.index = fmt.Sprint(indices[0])
		word += "[" + ref.index + "]"
	}
	_, source := s.source(ref)
	if _, ok := source.(compute.PerAtom); ok {
		return s.perAtomValue(word)
	}
	g, err := s.globalReference(ref)
	if err != nil {
		return expr.Value{}, err
	}
	return number(g.Value())
}

func (s *Scope) perAtomValue(word string) (expr.Value, error) {
	if s.System == nil {
		return expr.Value{}, errNoBox
	}
	attribute, err := s.PerAtom(word)
	if err != nil {
		return expr.Value{}, err
	}
	return expr.Value{PerAtom: attribute.AsFloat()}, nil
}

func (s *Scope) ofOneAtom(name string, value expr.Value, id int64) (expr.Value, error) {
	if value.PerAtom == nil || s.System == nil {
		return value, fmt.Errorf("%s has no per-atom values to index", name)
	}
	found := []float64{0, 0}
	if i := slices.Index(s.System.Atoms.ID.Read(), id); i >= 0 {
		found = []float64{1, value.PerAtom(i)}
	}
	if s.System.Comm.Sum(found); found[0] == 0 {
		return value, fmt.Errorf("%s[%d]: there is no atom with that ID", name, id)
	}
	return number(found[1], nil)
}

// Call implements expr.Names.
func (s *Scope) Call(name string, args []string) (expr.Value, error) {
	choices, ok := map[string]string{"count": "", "mass": "", "gyration": "", "xcm": "x y z", "vcm": "x y z", "fcm": "x y z",
		"bound": "xmin ymin zmin xmax ymax zmax"}[name]
	if !ok {
		return expr.Value{}, fmt.Errorf("unsupported function %q in a formula", name)
	}
	if s.System == nil {
		return expr.Value{}, errNoBox
	}
	k := slices.Index(strings.Fields(choices), args[len(args)-1])
	if choices == "" && len(args) != 1 {
		return expr.Value{}, fmt.Errorf("%s takes a group; a region argument is unsupported", name)
	} else if choices != "" && (len(args) != 2 || k < 0) {
		return expr.Value{}, fmt.Errorf("%s takes a group and one of %s; a region argument is unsupported", name, choices)
	}
	group, err := s.System.Groups.Find(args[0])
	if err != nil {
		return expr.Value{}, err
	}
	return number(groupFunction(s.System, name, group, k), nil)
}

func groupFunction(s *system.System, name string, group system.Group, k int) float64 {
	switch name {
	case "count":
		return float64(s.Size(group))
	case "mass":
		return s.Mass(group)
	case "xcm":
		return s.MassMean(group, s.Unwrapped())[k]
	case "vcm":
		return s.MassMean(group, func(i int) geom.Vec3 { return s.Atoms.V.Read()[i] })[k]
	case "fcm":
		return s.SumOver(group, func(i int) geom.Vec3 { return s.Atoms.Force.Read()[i] })[k]
	case "gyration":
		x := s.Unwrapped()
		centre := s.MassMean(group, x)
		return math.Sqrt(s.MassMean(group, func(i int) geom.Vec3 { return geom.Vec3{x(i).Sub(centre).Dot(x(i).Sub(centre))} })[0])
	}
	sign, most := float64(2*(k/3)-1), []float64{-1e20}
	for i := range s.Members(group) {
		most[0] = max(most[0], sign*s.Atoms.X.Read()[i][k%3])
	}
	s.Comm.Max(most)
	return sign * most[0]
}
