package compute

import (
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Formula is expr.Build for a formula that also names attributes, which the system must have.
func Formula(s *system.System, text string, args ...any) expr.Value {
	return expr.BuildWith(func(name string) expr.Value {
		attribute, err := FindAttribute(s, name)
		if err != nil {
			panic(err)
		}
		return attribute.Formula
	}, text, args...)
}

// ForAxes gives a Formula for each of x, y and z, with that letter in place of each #.
func ForAxes(s *system.System, text string, args ...any) (values []expr.Value) {
	for _, axis := range []string{"x", "y", "z"} {
		values = append(values, Formula(s, strings.ReplaceAll(text, "#", axis), args...))
	}
	return values
}

// CentreOfMass is that of the chosen particles, unwrapped, or zero if there are none.
func CentreOfMass(m *formula.Machine, chosen expr.Value) (geom.Vec3, error) {
	return MassMean(m, chosen, ForAxes(m.System, "#u")...)
}

// MassMean is the mass-weighted mean of up to three values over the chosen particles, or zero if there are none.
func MassMean(m *formula.Machine, chosen expr.Value, values ...expr.Value) (mean geom.Vec3, err error) {
	terms := []expr.Value{Formula(m.System, "mass")}
	for _, value := range values {
		terms = append(terms, expr.Build("a*b", terms[0], value))
	}
	sums, err := m.Sums(chosen, terms...)
	for k := 0; err == nil && sums[0] > 0 && k < len(values); k++ {
		mean[k] = sums[k+1] / sums[0]
	}
	return mean, err
}

// Offsets are the unwrapped positions of particles, from the centre of mass of the chosen ones.
func Offsets(m *formula.Machine, chosen expr.Value) ([]expr.Value, error) {
	centre, err := CentreOfMass(m, chosen)
	offsets := ForAxes(m.System, "#u")
	for axis := range offsets {
		offsets[axis] = expr.Build("a-b", offsets[axis], centre[axis])
	}
	return offsets, err
}

// TensorAxes are those of the six components of a symmetric tensor: xx, yy, zz, xy, xz, yz.
func TensorAxes() [6][2]int { return [6][2]int{{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}} }

// SecondMoments are the sums of m r r about the centre of mass, as TensorAxes orders them, and then the mass.
func SecondMoments(m *formula.Machine, chosen expr.Value) ([]float64, error) {
	r, err := Offsets(m, chosen)
	if err != nil {
		return nil, err
	}
	var terms []expr.Value
	for _, axes := range TensorAxes() {
		terms = append(terms, Formula(m.System, "mass*a*b", r[axes[0]], r[axes[1]]))
	}
	return m.Sums(chosen, append(terms, Formula(m.System, "mass"))...)
}

// OwnSecondMoments are the sums of m r r within each ellipsoid, about its own centre.
func OwnSecondMoments(m *formula.Machine, chosen expr.Value) (moments []float64, err error) {
	// Each body axis, in the box's frame, with a to d the quaternion.
	axes := [3][3]string{
		{"a*a+b*b-c*c-d*d", "2*(b*c+a*d)", "2*(b*d-a*c)"},
		{"2*(b*c-a*d)", "a*a-b*b+c*c-d*d", "2*(c*d+a*b)"},
		{"2*(b*d+a*c)", "2*(c*d-a*b)", "a*a-b*b-c*c+d*d"},
	}
	a, moments := m.System.Atoms, make([]float64, 6)
	part := func(k int) expr.Value { return formula.Field[float64](a.Quat, k) }
	for k, axis := range axes {
		var terms []expr.Value
		for _, of := range TensorAxes() {
			text := "mass*e*e/5*(" + axis[of[0]] + ")*(" + axis[of[1]] + ")"
			terms = append(terms, Formula(m.System, text, part(0), part(1), part(2), part(3), formula.Field[float64](a.Shape, k)))
		}
		sums, err := m.Sums(chosen, terms...)
		if err != nil {
			return nil, err
		}
		floats.Add(moments, sums)
	}
	return moments, nil
}
