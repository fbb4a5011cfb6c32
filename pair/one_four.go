package pair

import "cmp"

// OneFour is what a CHARMM style leaves to the dihedrals, for the pairs at their ends.
type OneFour struct {
	Epsilon, Sigma []float64 // for each pair of types
	Coulomb        float64   // Coulomb's constant
	// The cutoffs of Lennard-Jones, if its force is switched off between them, or else zero.
	Inner, Outer float64
}

// with adds the pairs of types that another part of a hybrid covers. Either may be nil.
func (o *OneFour) with(other *OneFour) *OneFour {
	if o == nil || other == nil {
		return cmp.Or(o, other)
	}
	for k, epsilon := range o.Epsilon {
		if epsilon == 0 {
			o.Epsilon[k], o.Sigma[k] = other.Epsilon[k], other.Sigma[k]
		}
	}
	return o
}
