// Package compute measures the system. Every method is collective.
package compute

// Compute is prepared before each run, and before its first use outside one.
type Compute interface {
	Prepare() error
}

// Scalar is a compute with one global value.
type Scalar interface {
	Scalar() (float64, error)
	// ScalarIsExtensive reports whether thermo may divide the value by the number of particles.
	ScalarIsExtensive() bool
}

// Vector is a compute with several global values.
type Vector interface {
	VectorLen() int
	Vector() ([]float64, error)
	VectorIsExtensive() bool
}

// PerAtom is a compute with values for each particle.
type PerAtom interface {
	Columns() int
	// Column counts from zero. The function holds until the particles change.
	Column(k int) func(i int) float64
}
