package external

import (
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/fix"
)

func torqueStyle() fix.Style {
	return fix.Style{
		Syntax: "addtorque TX TY TZ", Example: "addtorque 0 0 v_t", New: newTorque,
		Help: `Adds forces that turn the group as a rigid body. Each may be an equal-style variable. The vector is the
total torque before the change.`,
	}
}

func newTorque(d fix.Definition) fix.Fix {
	s, inputs, whole, sums := d.System, fix.ReadInputs(d, 3), newBulk(d, d.Group), d.Memory.Sums(d.Comm)
	var adds fix.Contribution
	return fix.Fix{
		Prepare: inputs.Check,
		AfterForces: func(step fix.Step) {
			torque, toEnergy, p := geom.Vec3(inputs.Values()), s.Units.KineticToEnergy, s.Atoms.OnDevice()
			moments := whole.moments()
			rotation := whole.rotation(moments, torque.Scale(1/toEnergy))
			whole.kernels.addTorque(s.Atoms.Len(), sums.When(step.Seen), s.In(d.Group), step.Step, unwrapped(s), p.Mass,
				p.Force, moments, rotation, toEnergy, adds.Tally(s, step))
		},
		Traits: fix.Traits{NeedsHost: inputs.NeedsHost, InMinimization: true},
		Output: fix.First(4, sums).Output(true, 3), Modify: adds.Modify,
	}
}
