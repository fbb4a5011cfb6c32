package analysis

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/system"
)

// KineticEnergies is compute ke/atom.
type KineticEnergies struct{ Subject }

// Columns implements compute.PerAtomFormula.
func (KineticEnergies) Columns() int { return 1 }

// Formula implements compute.PerAtomFormula.
func (c KineticEnergies) Formula(int) (expr.Value, error) {
	return c.zeroOutside(compute.Formula(c.System, "a*mass*(vx^2+vy^2+vz^2)", c.System.Units.KineticToEnergy/2)), nil
}

// IsSteady implements compute.Steady.
func (KineticEnergies) IsSteady() bool { return true }

// The places in a row of atom/tally.h.
const tallyEnergy, tallyVirial, tallyCoulomb = 0, 1, 7

// Tallies are the chosen terms of each particle's energy and virial.
type Tallies struct {
	Subject
	Terms system.Terms
}

// Prepare implements compute.Compute.
func (t Tallies) Prepare() error {
	t.System.Demands.PerAtomTally = true
	return nil
}

func (t Tallies) sum(places ...int) (sum expr.Value, err error) {
	if t.Terms == (system.Terms{}) {
		return sum, nil
	}
	terms, err := t.System.PerAtomTally(t.Terms)
	for _, rows := range terms {
		for k := 0; rows != nil && k < len(places); k++ {
			sum = expr.Build("a+b", sum, formula.Buffer(t.System, rows, system.TallyWidth, places[k]))
		}
	}
	return sum, err
}

// PotentialEnergies is compute pe/atom.
type PotentialEnergies struct{ Tallies }

// Columns implements compute.PerAtomFormula.
func (PotentialEnergies) Columns() int { return 1 }

// Formula implements compute.PerAtomFormula.
func (c PotentialEnergies) Formula(int) (expr.Value, error) {
	c.Terms[system.Fix] = false // as in LAMMPS, no fix shares its energy out
	energy, err := c.sum(tallyEnergy, tallyCoulomb)
	return c.zeroOutside(energy), err
}

// Stresses is compute stress/atom.
type Stresses struct {
	Tallies
	Kinetic    bool
	Velocities Thermal
}

// Columns implements compute.PerAtomFormula.
func (*Stresses) Columns() int { return 6 }

// Formula implements compute.PerAtomFormula.
func (c *Stresses) Formula(k int) (expr.Value, error) {
	s := c.System
	stress, err := c.sum(tallyVirial + k)
	if err != nil {
		return stress, err
	}
	if c.Kinetic {
		v, err := c.Velocities.Find(s)
		if err != nil {
			return stress, err
		}
		axes := compute.TensorAxes()[k]
		stress = compute.Formula(s, "a+b*mass*c*d", stress, s.Units.KineticToEnergy, v[axes[0]], v[axes[1]])
	}
	return c.zeroOutside(expr.Build("a*b", stress, -s.Units.EnergyToPressure)), nil
}

// Close frees the device's memory.
func (c *Stresses) Close() { c.Velocities.Close() }

// Thermal is the velocities of particles, less the bias of a temperature.
type Thermal struct {
	Temperature func() (*compute.Temperature, error) // nil for no bias

	buffer *gpuaccel.Buffer
	found  memo[[]expr.Value]
}

// Find returns a formula for each axis.
func (v *Thermal) Find(s *system.System) ([]expr.Value, error) {
	if v.Temperature == nil {
		return compute.ForAxes(s, "v#"), nil
	}
	return v.found.get(s, func() (components []expr.Value, err error) {
		t, err := v.Temperature()
		if err == nil {
			err = t.FindBias()
		}
		if err != nil {
			return nil, err
		}
		if v.buffer == nil {
			v.buffer = s.Atoms.Device().NewBuffer(gpuaccel.Coord)
		}
		v.buffer.Reserve(3 * s.Atoms.Len())
		kernel(s, "thermal_velocities").Launch(s.Atoms.Len(), s.Atoms.X.Device(), s.Atoms.V.Device(), t.ThermalArgs(), v.buffer)
		for axis := range 3 {
			components = append(components, formula.Buffer(s, v.buffer, 3, axis))
		}
		return components, nil
	})
}

// Close frees the device's memory.
func (v *Thermal) Close() {
	if v.buffer != nil {
		v.buffer.Free()
	}
}
