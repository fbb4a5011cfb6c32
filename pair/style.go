// Package pair has the pair styles: coefficients in Go, and beside each the evaluator that every
// back end compiles. A new style is a Go file, a header as evaluator.h describes, a line in Names
// and New and one in styles.h, and a test.
package pair

import (
	"fmt"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
)

// Style gathers what a script says about a pair potential. Types count from 1.
type Style interface {
	// Configure takes the arguments of pair_style. Coefficients already set are kept.
	Configure(args []float64) error
	// SetCoefficients takes the arguments of pair_coeff, for types i <= j.
	SetCoefficients(i, j int, args []float64) error
	// Coefficients returns such arguments, the cutoff last. A pair that was not set is mixed.
	Coefficients(i, j int, m Modifiers) ([]float64, error)
	// Potential resolves the coefficients for a run.
	Potential(types []Type, m Modifiers) (*Potential, error)
}

// Names lists the styles.
func Names() []string { return []string{"gayberne", "lj/cut"} }

// New returns a style that Configure must prepare.
func New(name string) (Style, error) {
	switch name {
	case "gayberne":
		return &gayBerne{wells: map[int]geom.Vec3{}}, nil
	case "lj/cut":
		return &ljCut{}, nil
	}
	return nil, fmt.Errorf("unsupported pair style %q; there are %s", name, strings.Join(Names(), ", "))
}

// Type is what a style may need to know of a particle type.
type Type struct {
	Count         int64
	Oriented      bool      // its particles have quaternions
	SeveralShapes bool      // they do not all have Shape
	Shape         geom.Vec3 // semi-axes; zero for points
}

// Modifiers are the settings of pair_modify.
type Modifiers struct {
	Mix         Mixing
	Shift, Tail bool
}

// Potential is a style, ready for a device.
type Potential struct {
	Cutoffs []float64 // for each pair of types
	Costly  bool      // a pruned list pays
	// The long-range corrections, times the volume and times its square.
	TailEnergy, TailPressure float64
	// Singularity says what makes this potential infinite.
	Singularity string

	evaluator string
	options   int       // the style's own
	table     []float64 // for each pair of types, the evaluator's Coefficients
}

// None is the potential of a system with no pair style.
func None(types int) *Potential {
	return &Potential{Cutoffs: make([]float64, types*types), evaluator: "lj_cut", table: make([]float64, 4*types*types)}
}
