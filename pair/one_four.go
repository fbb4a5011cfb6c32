package pair

// OneFour is what a CHARMM style leaves to the dihedrals, for the pairs at their ends.
type OneFour struct {
	Epsilon, Sigma []float64 // for each pair of types
	Coulomb        float64   // Coulomb's constant
	// The cutoffs of Lennard-Jones, if its force is switched off between them, or else zero.
	Inner, Outer float64
}
