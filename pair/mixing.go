package pair

import (
	"fmt"
	"math"
	"slices"
)

// Mixing is how the coefficients of unlike types follow from those of like ones.
type Mixing int

// The rules of pair_modify mix.
const (
	Geometric Mixing = iota
	Arithmetic
	SixthPower
)

func (m Mixing) length(a, b float64) float64 {
	switch m {
	case Arithmetic:
		return (a + b) / 2
	case SixthPower:
		return math.Pow((math.Pow(a, 6)+math.Pow(b, 6))/2, 1.0/6)
	}
	return math.Sqrt(a * b)
}

func (m Mixing) energy(a, b, sigmaA, sigmaB float64) float64 {
	sigma := m.length(sigmaA, sigmaB)
	if m == SixthPower && sigma > 0 {
		ratio := sigmaA * sigmaB / (sigma * sigma)
		return math.Sqrt(a*b) * (ratio * ratio * ratio)
	}
	return math.Sqrt(a * b)
}

// mixed returns a new slice, even with an error.
func (t *Table) mixed(i, j int, rule Mixing) ([]float64, error) {
	if values, ok := t.set[[2]int{min(i, j), max(i, j)}]; ok {
		return slices.Clone(values), nil
	}
	values := make([]float64, len(t.coefficients))
	for _, k := range []int{i, j} {
		if _, ok := t.set[[2]int{k, k}]; !ok {
			return values, fmt.Errorf("pair_coeff %d %d is not set", k, k)
		}
	}
	if !t.mixes() {
		return values, fmt.Errorf("pair_coeff %d %d is not set, and pair_style %s does not mix", i, j, t.name)
	}
	a, b := t.set[[2]int{i, i}], t.set[[2]int{j, j}]
	for k, p := range t.coefficients {
		switch p.kind {
		case length:
			values[k] = rule.length(a[k], b[k])
		case mean:
			values[k] = (a[k] + b[k]) / 2
		case energy:
			if a[k]*b[k] < 0 {
				return values, fmt.Errorf("pair_coeff %d %d is not set, and energies of opposite sign do not mix", i, j)
			}
			sigmaA, sigmaB := t.Sigma(i), t.Sigma(j)
			if p.repeats != "" { // a second epsilon, which its own sigma follows
				sigmaA, sigmaB = a[k+1], b[k+1]
			}
			values[k] = rule.energy(a[k], b[k], sigmaA, sigmaB)
		}
	}
	return values, nil
}
