// Package quantity turns the names that scripts use for measurements into values: thermo keywords,
// per-atom attributes, and references to computes and variables. Evaluation is collective.
package quantity

import (
	"errors"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Scope is what names can refer to.
type Scope struct {
	System    *system.System // nil until there is a box
	Disk      files.Disk
	Clock     *system.Clock
	Variables *script.Variables
	Computes  map[string]compute.Compute
	Fixes     func(id string) compute.Compute // a fix gives values as a compute does; nil if there is none
	Spacing   func() geom.Vec3                // of the lattice
	Absorbed  func() (float64, error)         // the energy that thermostats and barostats have taken
	TimeLeft  func() float64                  // seconds until timer timeout, or zero without one
	Thermo    ThermoChoices
	Session   Session

	machine     *formula.Machine
	regions     map[string]*system.Source
	regionEpoch int64
	random      randomness
	depth       int // of computes within computes, and of functions within functions
	failure     error
}

// Session is what formulas ask of the script's other definitions.
type Session interface {
	// Has takes the category region or dump.
	Has(category, id string) bool
	// InRegion and RegionOnDevice give 1 for each particle within a region, and 0 for the others.
	InRegion(id string) (func() (func(i int) float64, error), error)
	RegionOnDevice(id string) *system.Source
	TimedOut() bool
	// Agreed returns the value that rank 0 has.
	Agreed(value float64) float64
}

// ThermoChoices are the settings of thermo_modify that change the values of keywords.
type ThermoChoices struct {
	Temperature, Pressure string // IDs of computes
	Normalize             *bool  // nil to follow the units
}

// DefaultThermoChoices name the computes that every box starts with.
func DefaultThermoChoices() ThermoChoices {
	return ThermoChoices{Temperature: "thermo_temp", Pressure: "thermo_press"}
}

var errNoBox = errors.New("the box is not defined yet")

// Machine is for whoever uses its result at once.
func (s *Scope) Machine() *formula.Machine {
	if s.machine == nil {
		s.machine = &formula.Machine{System: s.System}
	}
	return s.machine
}

// Agreed implements script.Clocked.
func (s *Scope) Agreed(value float64) float64 {
	if s.Session == nil {
		return value
	}
	return s.Session.Agreed(value)
}
