package quantity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/expr"
)

// names resolve a formula of one style, which decides what a compute with several kinds of values stands for.
type names struct {
	*Scope
	style string
}

// For implements script.Styled.
func (s *Scope) For(style string) expr.Names { return names{s, style} }

// Lookup implements expr.Names.
func (s *Scope) Lookup(name string, indices []int64) (expr.Value, error) {
	return s.For("equal").Lookup(name, indices)
}

// Call implements expr.Names.
func (s *Scope) Call(name string, args []string) (expr.Value, error) {
	return s.For("equal").Call(name, args)
}

func number(value float64, err error) (expr.Value, error) { return expr.Value{Number: value}, err }

func isAtomValue(name string) bool {
	return slices.Contains([]string{"id", "mass", "type", "mol", "q", "x", "y", "z", "vx", "vy", "vz", "fx", "fy", "fz"}, name)
}

func withIndices(ref reference, indices []int64) reference {
	for _, index := range indices {
		ref.indices = append(ref.indices, strconv.FormatInt(index, 10))
	}
	return ref
}

func (n names) Lookup(name string, indices []int64) (value expr.Value, err error) {
	ref, isReference := parseReference(strings.ToLower(name[:1]) + name[1:])
	switch {
	case isReference && (name[0] == 'c' || name[0] == 'f'):
		return n.lookUpReference(withIndices(ref, indices))
	case isReference && (name[0] == 'C' || name[0] == 'F'):
		if len(indices) == 0 {
			return value, fmt.Errorf("%s needs the ID of an atom in brackets", name)
		}
		value, err = n.Formula(withIndices(ref, indices[1:]).String())
		indices = indices[:1]
	case isReference && name[0] == 'v':
		value, err = n.Variables.Formula(ref.id, n)
	case isAtomValue(name):
		value, err = n.Formula(name)
	case name == "version":
		value.Number = languageVersion
	default:
		var g Global
		if g, err = n.Global(name); err == nil {
			value.Number, err = g.Value()
		} else if errors.Is(err, errUnknownKeyword) {
			err = fmt.Errorf("unsupported name %q in a formula", name)
		}
	}
	switch {
	case err != nil || len(indices) == 0:
		return value, err
	case len(indices) > 1:
		return value, fmt.Errorf("%s takes at most one index", name)
	case value.Vector == nil:
		return n.ofOneAtom(name, value, indices[0])
	}
	k, err := withIndices(ref, indices).index(len(value.Vector))
	if err != nil {
		return value, err
	}
	return number(value.Vector[k], nil)
}

// languageVersion is the date of the LAMMPS release whose scripts we read.
const languageVersion = 20250722

func (n names) lookUpReference(ref reference) (expr.Value, error) {
	count := len(ref.indices)
	if count > 2 {
		return expr.Value{}, fmt.Errorf("%s has too many indices", ref)
	} else if slices.Contains(ref.indices, "0") {
		return expr.Value{}, fmt.Errorf("%s: in a formula, indices count from 1", ref)
	}
	byIndices := []compute.Kind{compute.AScalar, compute.AVector, compute.AnArray, ""}
	isScalar, isSeries := n.gives(ref, byIndices[count]), n.gives(ref, byIndices[count+1])
	if n.gives(ref, compute.PerAtomValues) && count < 2 && (n.style == "atom" || !isScalar && !isSeries) {
		return n.Formula(ref.String())
	}
	if isSeries && n.style == "vector" {
		series, err := n.series(ref)
		if err = cmp.Or(err, n.checkCurrent(ref)); err != nil {
			return expr.Value{}, err
		}
		values, err := series.Values()
		return expr.Value{Vector: append([]float64{}, values...)}, err
	}
	g, err := n.globalReference(ref, false)
	if err = cmp.Or(err, n.checkCurrent(ref)); err != nil {
		return expr.Value{}, err
	}
	return number(g.Value())
}

func (s *Scope) ofOneAtom(name string, value expr.Value, id int64) (expr.Value, error) {
	if !value.IsPerAtom() || s.System == nil {
		return value, fmt.Errorf("%s has no values to index", name)
	}
	var found []float64
	var err error
	if isAtomValue(name) && !s.Clock.Run.Active { // the host has the values, or will need them again
		found = []float64{0, 0}
		if row, own := s.System.Row(id); own {
			attribute, _ := compute.FindAttribute(s.System, name)
			found = []float64{1, attribute.AsFloat()(row)}
		}
		s.System.Comm.Sum(found)
	} else {
		found, err = s.Machine().Sums(compute.Formula(s.System, "id == a", float64(id)), expr.Value{Number: 1}, value)
	}
	if err == nil && found[0] == 0 {
		err = fmt.Errorf("%s[%d]: there is no atom with that ID", name, id)
	}
	return number(found[1], err)
}

// function is one of those that are not arithmetic. It takes the text of its arguments.
type function struct {
	least, most int // arguments
	call        func(args []string) (expr.Value, error)
}

func (n names) Call(name string, args []string) (expr.Value, error) {
	for _, family := range []func(string) function{n.groupFunction, n.runFunction, n.stepFunction, n.vectorFunction, n.featureFunction} {
		f := family(name)
		if f.call == nil {
			continue
		}
		if len(args) < f.least || len(args) > f.most {
			return expr.Value{}, fmt.Errorf("%s cannot take %d arguments", name, len(args))
		}
		value, err := f.call(args)
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return value, err
	}
	return expr.Value{}, fmt.Errorf("unsupported function %q in a formula", name)
}

// ofValues is a function whose arguments are formulas.
func (n names) ofValues(count int, f func(values []expr.Value) (expr.Value, error)) function {
	return function{count, count, func(args []string) (_ expr.Value, err error) {
		n.depth++
		defer func() { n.depth-- }()
		if n.depth > expr.DeepestNesting {
			return expr.Value{}, fmt.Errorf("the formula is nested deeper than the limit of %d", expr.DeepestNesting)
		}
		values := make([]expr.Value, count)
		for k, text := range args {
			if values[k], err = expr.Evaluate(text, n); err != nil {
				return expr.Value{}, err
			}
		}
		return f(values)
	}}
}
