package external

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/script"
)

func fieldStyles() []fix.Style {
	return []fix.Style{{
		Syntax: "gravity MAGNITUDE chute ANGLE|spherical PHI THETA|vector X Y Z", Example: "gravity 1 vector 0 0 -1",
		Help: "Angles are in degrees. Any number may be an equal-style variable. The scalar is the energy.",
		New:  newGravity,
	}, {
		Syntax: "viscous GAMMA", Example: "viscous 0.1 scale 2 3", New: newViscous, Help: "Adds the force -GAMMA v.",
		Keywords: script.Keywords{{"scale TYPE RATIO", "(1)", "multiplies GAMMA for one type"}},
	}}
}

func newGravity(d fix.Definition) fix.Fix {
	s, k, sums, inputs := d.System, kernelsOn(d.Memory.Device), d.Memory.Sums(d.Comm), fix.ReadInputs(d, 1)
	inputs = append(inputs, fix.ReadInputs(d, 1+d.Index("chute", "spherical", "vector"))...)
	var adds fix.Contribution
	return fix.Fix{
		Prepare: inputs.Check,
		AfterForces: func(step fix.Step) {
			values, p := inputs.Values(), s.Atoms.OnDevice()
			down := direction(values[1:], d.Dimension)
			if down.Norm() == 0 {
				script.Refuse("the direction of fix gravity is zero")
			}
			k.gravity(s.Atoms.Len(), sums.When(step.Seen), s.In(d.Group), step.Step, p.X, p.Mass, p.Force,
				down.Scale(values[0]/down.Norm()), adds.Tally(s, step))
		},
		Traits: fix.Traits{NeedsHost: inputs.NeedsHost},
		Output: fix.First(1, sums).Output(true, 0), Modify: adds.Modify,
	}
}

// direction takes the angle of a chute, phi and theta, or a vector.
func direction(v []float64, dimension int) (d geom.Vec3) {
	if len(v) == 3 {
		copy(d[:dimension], v)
		return d
	}
	if len(v) == 1 {
		v = []float64{0, 180 - v[0]}
	}
	sinPhi, cosPhi := math.Sincos(v[0] * math.Pi / 180)
	sin, cos := math.Sincos(v[1] * math.Pi / 180)
	if dimension == 2 {
		return geom.Vec3{sin, cos, 0}
	}
	return geom.Vec3{sin * cosPhi, sin * sinPhi, cos}
}

func newViscous(d fix.Definition) fix.Fix {
	s, k, gamma, onDevice := d.System, kernelsOn(d.Memory.Device), d.Float(), d.Memory.Coords()
	byType := slices.Repeat([]float64{gamma}, s.Atoms.Types())
	d.Keywords(script.Readers{"scale": func() {
		t := d.AtomType()
		byType[t-1] = gamma * d.Float()
	}})
	onDevice.Set(byType)
	return fix.Fix{
		AfterForces: func(step fix.Step) {
			p := s.Atoms.OnDevice()
			k.viscous(s.Atoms.Len(), nil, s.In(d.Group), step.Step, p.V, p.Type, p.Force, onDevice)
		},
		Traits: fix.Traits{InMinimization: true},
	}
}
