package compute

import (
	"errors"

	"github.com/lmp-go/lmp-go/internal/system"
)

// PotentialEnergy is compute pe.
type PotentialEnergy struct {
	System *system.System
	Pair   bool // the only term that there is
}

// Prepare implements Compute.
func (*PotentialEnergy) Prepare() error { return nil }

// Scalar implements Scalar.
func (p *PotentialEnergy) Scalar() (float64, error) {
	tally, err := p.System.CurrentTally()
	if !p.Pair {
		return 0, err
	}
	return tally.Energy + tally.TailEnergy/p.System.Box.Volume(), err
}

// ScalarIsExtensive implements Scalar.
func (*PotentialEnergy) ScalarIsExtensive() bool { return true }

// Pressure is compute pressure.
type Pressure struct {
	System *system.System
	// Temperature finds the compute that gives the kinetic term. It is nil if that is left out.
	Temperature func() (*Temperature, error)
	Pair        bool
}

// Prepare implements Compute.
func (*Pressure) Prepare() error { return nil }

// Scalar implements Scalar.
func (p *Pressure) Scalar() (float64, error) {
	virial, err := p.virial()
	dimension := p.System.Box.Dimension
	var sum float64
	for _, term := range virial[:dimension] {
		sum += term
	}
	if p.Temperature != nil {
		t, missing := p.Temperature()
		if missing != nil {
			return 0, missing
		}
		energy, failed := t.Energy()
		sum, err = sum+2*energy, errors.Join(err, failed)
	}
	return sum / float64(dimension) * p.perVolume(), err
}

// Vector implements Vector.
func (p *Pressure) Vector() ([]float64, error) {
	tensor, err := p.virial()
	if err != nil {
		return nil, err
	}
	if p.Temperature != nil {
		t, err := p.Temperature()
		if err != nil {
			return nil, err
		}
		kinetic, err := t.Vector()
		if err != nil {
			return nil, err
		}
		for k, term := range kinetic {
			tensor[k] += term
		}
	}
	for k := range tensor {
		tensor[k] *= p.perVolume()
	}
	if p.System.Box.Dimension == 2 {
		tensor[2], tensor[4], tensor[5] = 0, 0, 0
	}
	return tensor[:], nil
}

func (p *Pressure) perVolume() float64 {
	return p.System.Units.EnergyToPressure / p.System.Box.Volume()
}

func (p *Pressure) virial() (virial [6]float64, err error) {
	if !p.Pair {
		return virial, nil
	}
	tally, err := p.System.CurrentTally()
	for axis := range 3 {
		tally.Virial[axis] += tally.TailPressure / p.System.Box.Volume()
	}
	return tally.Virial, err
}

// ScalarIsExtensive implements Scalar.
func (*Pressure) ScalarIsExtensive() bool { return false }

// VectorLen implements Vector.
func (*Pressure) VectorLen() int { return 6 }

// VectorIsExtensive implements Vector.
func (*Pressure) VectorIsExtensive() bool { return false }
