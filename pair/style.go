// Package pair has the pair styles. Each is a Descriptor in a Go file, and beside it the evaluator that every
// back end compiles, as evaluator.h describes.
package pair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/nonbonded/feed"
	"github.com/lmp-go/lmp-go/internal/script/algebra"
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

// Adaptable is a style whose coefficients fix adapt can change.
type Adaptable interface {
	Parameters() []string
	// Adapt changes a pair that was set, and returns the old value. Pairs that mix follow.
	Adapt(parameter, i, j int, value float64) (old float64)
}

// Names lists the styles that Forces can evaluate alone.
func Names() (names []string) {
	for _, d := range Descriptors() {
		if d.standsAlone() {
			names = append(names, d.name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

// New returns one of them, which Configure must prepare.
func New(name string) (Style, error) {
	for _, d := range Descriptors() {
		if d.name == name && d.standsAlone() {
			return d.New(), nil
		}
	}
	return nil, fmt.Errorf("unsupported pair style %q; there are %s", name, strings.Join(Names(), ", "))
}

// Type is what a style may need to know of a particle type.
type Type struct {
	Count         int64
	Oriented      bool      // its particles have quaternions
	SeveralShapes bool      // they do not all have Shape
	Shape         geom.Vec3 // semi-axes; zero for points
	Charged       bool
	Dipolar       bool // its particles have dipoles, and feel torques

	Spherical, SeveralRadii bool // its particles have radii; they do not all have Radius
	Radius                  float64
}

// Modifiers are the settings of pair_modify.
type Modifiers struct {
	Mix         Mixing
	Shift, Tail bool
	Coulomb     float64 // the energy of two unit charges, a unit length apart
	Special     Special // takes effect through Combine
	Screening   Screening

	only *func(i, j int) bool
}

func (m Modifiers) covers(i, j int) bool { return m.only == nil || (*m.only)(min(i, j), max(i, j)) }

func (m Modifiers) coversAny(i, types int) bool {
	for j := 1; j <= types; j++ {
		if m.covers(i, j) {
			return true
		}
	}
	return false
}

// Potential is a style, ready for a device.
type Potential struct {
	Cutoffs []float64 // for each pair of types
	Costly  bool      // a pruned list pays
	// The long-range corrections, times the volume and times its square.
	TailEnergy, TailPressure float64
	// Singularity says what makes this potential infinite.
	Singularity string
	Charged     bool
	// NeedsExcluded says that pairs with a weight of zero still have a term.
	NeedsExcluded bool
	Water         *Water     // or nil
	LongRange     *LongRange // or nil
	OneFour       *OneFour   // or nil
	Spica         []Mie      // for each pair of types, or nil

	evaluator     string
	prelude       string                                    // its formula, for a GPU
	strain        func(i, j int, in algebra.Inputs) float64 // nil without a formula
	options       int                                       // the style's own
	table         []float64                                 // for each pair of types, the evaluator's Coefficients
	shared        []float64                                 // for all of them
	records       []float64                                 // of four values each, which the evaluator looks up
	feed          *feed.Feed
	factor        *float64 // or nil
	weights       Special
	weighsCharges bool
	others        []*Potential // added to this one
	ownReach      float64      // in a hybrid, whose first part has the Cutoffs of all
}

// None is the potential of a system with no pair style.
func None(types int) *Potential {
	p := &Potential{}
	for range types * types {
		p.add(0, ljCutCoefficients{})
	}
	return p
}
