package compute

import (
	"errors"

	"github.com/lmp-go/lmp-go/internal/system"
)

// Temperature is compute temp, or compute temp/asphere.
type Temperature struct {
	kinetic
	// Removed is subtracted from the degrees of freedom; it starts as the dimension.
	Removed float64
	// Dynamic counts the group at every use, instead of at the start of a run.
	Dynamic bool
	members int64
}

// NewTemperature returns the temperature of the given motions.
func NewTemperature(s *system.System, group system.Group, motions Motions) *Temperature {
	return &Temperature{kinetic: kinetic{system: s, group: group, motions: motions}, Removed: float64(s.Box.Dimension)}
}

// Prepare implements Compute.
func (t *Temperature) Prepare() error {
	t.members = t.system.Size(t.group)
	return t.prepare("compute temp/asphere")
}

// Freedom is the number of degrees of freedom.
func (t *Temperature) Freedom() float64 {
	if t.Dynamic {
		t.members = t.system.Size(t.group)
	}
	dimension, n := float64(t.system.Box.Dimension), float64(t.members)
	var freedom float64
	if t.motions.Translation {
		freedom += dimension*n - t.Removed
	}
	if t.motions.Rotation {
		freedom += (2*dimension - 3) * n
	}
	return freedom
}

// Scalar implements Scalar.
func (t *Temperature) Scalar() (float64, error) {
	twice, err := t.trace()
	freedom := t.Freedom()
	if freedom < 0 && t.members > 0 {
		return 0, errors.New("a temperature has fewer than zero degrees of freedom")
	}
	if freedom <= 0 {
		return 0, err
	}
	return twice / (freedom * t.system.Units.Boltzmann), err
}

// Energy is the kinetic energy that goes with Scalar.
func (t *Temperature) Energy() (float64, error) {
	temperature, err := t.Scalar()
	return temperature * max(t.Freedom(), 0) * t.system.Units.Boltzmann / 2, err
}

// ScalarIsExtensive implements Scalar.
func (*Temperature) ScalarIsExtensive() bool { return false }

// VectorLen implements Vector.
func (*Temperature) VectorLen() int { return 6 }

// Vector is twice the kinetic energy tensor.
func (t *Temperature) Vector() ([]float64, error) { return t.tensor() }

// VectorIsExtensive implements Vector.
func (*Temperature) VectorIsExtensive() bool { return true }
