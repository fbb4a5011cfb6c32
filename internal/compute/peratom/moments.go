package peratom

import (
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// Formula is formula.Build for a formula that also names attributes. It refuses one that the system lacks.
func Formula(s *system.System, text string, args ...any) formula.Value {
	return formula.BuildWith(func(name string) formula.Value {
		return script.Must(FindAttribute(s, name)).Formula
	}, text, args...)
}

// ForAxes gives a Formula for each of x, y and z, with that letter in place of each #.
func ForAxes(s *system.System, text string, args ...any) (values []formula.Value) {
	for _, axis := range []string{"x", "y", "z"} {
		values = append(values, Formula(s, strings.ReplaceAll(text, "#", axis), args...))
	}
	return values
}

// CentreOfMass is that of the chosen particles, unwrapped, or zero if there are none.
func CentreOfMass(m *Machine, chosen formula.Value) geom.Vec3 {
	return MassMean(m, chosen, ForAxes(m.System, "#u")...)
}

// MassMean is the mass-weighted mean of up to three values over the chosen particles, or zero if there are none.
func MassMean(m *Machine, chosen formula.Value, values ...formula.Value) (mean geom.Vec3) {
	terms := []formula.Value{Formula(m.System, "mass")}
	for _, value := range values {
		terms = append(terms, formula.Build("a*b", terms[0], value))
	}
	sums := m.Sums(chosen, terms...)
	for k := 0; sums[0] > 0 && k < len(values); k++ {
		mean[k] = sums[k+1] / sums[0]
	}
	return mean
}

// Offsets are the unwrapped positions of particles, from the centre of mass of the chosen ones.
func Offsets(m *Machine, chosen formula.Value) []formula.Value {
	centre := CentreOfMass(m, chosen)
	offsets := ForAxes(m.System, "#u")
	for axis := range offsets {
		offsets[axis] = formula.Build("a-b", offsets[axis], centre[axis])
	}
	return offsets
}

// TensorAxes are those of the six components of a symmetric tensor: xx, yy, zz, xy, xz, yz.
func TensorAxes() [6][2]int { return [6][2]int{{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}} }

// SecondMoments are the sums of m r r about the centre of mass, as TensorAxes orders them, and then the mass.
func SecondMoments(m *Machine, chosen formula.Value) []float64 {
	r := Offsets(m, chosen)
	var terms []formula.Value
	for _, axes := range TensorAxes() {
		terms = append(terms, Formula(m.System, "mass*a*b", r[axes[0]], r[axes[1]]))
	}
	return m.Sums(chosen, append(terms, Formula(m.System, "mass"))...)
}

// OwnSecondMoments are the sums of m r r within each ellipsoid, about its own centre.
func OwnSecondMoments(m *Machine, chosen formula.Value) (moments []float64) {
	// Each body axis, in the box's frame, with a to d the quaternion.
	axes := [3][3]string{
		{"a*a+b*b-c*c-d*d", "2*(b*c+a*d)", "2*(b*d-a*c)"},
		{"2*(b*c-a*d)", "a*a-b*b+c*c-d*d", "2*(c*d+a*b)"},
		{"2*(b*d+a*c)", "2*(c*d-a*b)", "a*a-b*b-c*c+d*d"},
	}
	a, moments := m.System.Atoms, make([]float64, 6)
	part := func(k int) formula.Value { return Field[float64](a.Quat, k) }
	w, x, y, z := part(0), part(1), part(2), part(3)
	for k, axis := range axes {
		var terms []formula.Value
		for _, of := range TensorAxes() {
			text := "mass*e*e/5*(" + axis[of[0]] + ")*(" + axis[of[1]] + ")"
			terms = append(terms, Formula(m.System, text, w, x, y, z, Field[float64](a.Shape, k)))
		}
		floats.Add(moments, m.Sums(chosen, terms...))
	}
	return moments
}
