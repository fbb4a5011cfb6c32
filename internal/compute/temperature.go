package compute

import (
	"errors"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Temperature is compute temp, in any of its forms.
type Temperature struct {
	kinetic
	// Removed is subtracted from the degrees of freedom; it starts as the dimension, if translation counts.
	Removed float64
	// Dynamic counts the group at every use, instead of at the start of a run.
	Dynamic bool

	members     int64
	constrained float64
}

// NewTemperature returns the temperature of the given motions, with no bias.
func NewTemperature(s *system.System, group system.Group, motions Motions) *Temperature {
	return &Temperature{kinetic: kinetic{system: s, Group: group, DriftGroup: group, Motions: motions}, Removed: float64(s.Box.Dimension)}
}

// Prepare implements Compute.
func (t *Temperature) Prepare() error {
	t.members, t.constrained = t.system.Size(t.Group), t.system.Constrained(t.Group)
	return t.prepare("compute temp/asphere")
}

// Biased reports whether some translation does not count.
func (t *Temperature) Biased() bool { return t.Bias != Bias{} }

// freedom gives the degrees of freedom as so many for each particle that counts now, and a rest.
func (t *Temperature) freedom() (each, rest float64) {
	dimension, axes := float64(t.system.Box.Dimension), 0.0
	for _, without := range t.Bias.Without[:t.system.Box.Dimension] {
		if !without {
			axes++
		}
	}
	if t.Motions.Translation {
		if each, rest = axes, -t.Removed; t.Bias.Region == nil {
			rest -= t.constrained
		}
		if !t.Motions.Rotation {
			rest *= axes / dimension
		}
	}
	if !t.Motions.Translation {
		rest = -t.Removed
	}
	if t.Motions.Rotation {
		if each += 2*dimension - 3; t.Motions.SpinAxis != 0 && dimension == 3 {
			each--
		}
	}
	if t.Dynamic || t.Bias.Region != nil || t.system.Groups.Dynamic&t.Group != 0 {
		return each, rest
	}
	return 0, rest + each*float64(t.members)
}

// Gauge queues a measurement, as it will be after what is pending, and returns GAUGE_PARAMETERS.
// With one rank it does not wait.
func (t *Temperature) Gauge(p Pending) (gpuaccel.Args, error) {
	err := t.queue(p)
	each, rest := t.freedom()
	return gpuaccel.Args{t.sums.OnDevice(), each, rest, t.system.Units.KineticToEnergy}, err
}

// Freedom is the number of degrees of freedom.
func (t *Temperature) Freedom() (float64, error) {
	each, rest := t.freedom()
	if each == 0 {
		return rest, nil
	}
	sums, err := t.measure()
	if err != nil {
		return 0, err
	}
	return each*sums[6] + rest, nil
}

// Energy is the kinetic energy that goes with Scalar.
func (t *Temperature) Energy() (float64, error) {
	sums, err := t.measure()
	if err != nil {
		return 0, err
	}
	freedom, err := t.Freedom()
	if freedom < 0 && sums[6] > 0 {
		return 0, errors.New("a temperature has fewer than zero degrees of freedom")
	}
	if freedom <= 0 {
		return 0, err
	}
	return (sums[0] + sums[1] + sums[2]) / 2, err
}

// Scalar implements Scalar.
func (t *Temperature) Scalar() (float64, error) {
	energy, err := t.Energy()
	if energy == 0 {
		return 0, err
	}
	freedom, err := t.Freedom()
	return 2 * energy / (freedom * t.system.Units.Boltzmann), err
}

// ScalarIsExtensive implements Scalar.
func (*Temperature) ScalarIsExtensive() bool { return false }

// VectorLen implements Vector.
func (*Temperature) VectorLen() int { return 6 }

// Vector is twice the kinetic energy tensor.
func (t *Temperature) Vector() ([]float64, error) {
	sums, err := t.measure()
	if err != nil {
		return nil, err
	}
	return slices.Clone(sums[:6]), nil
}

// VectorIsExtensive implements Vector.
func (*Temperature) VectorIsExtensive() bool { return true }
