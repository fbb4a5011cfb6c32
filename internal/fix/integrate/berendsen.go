package integrate

import (
	"github.com/lmp-go/lmp-go/internal/compute/thermo"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/nonbonded/body"
	"github.com/lmp-go/lmp-go/internal/script"
)

func berendsenStyle() fix.Style {
	return fix.Style{
		Syntax: "press/berendsen", Example: "press/berendsen iso 1 1 100", New: newBerendsen,
		Help: `Scales the box towards a pressure; it needs an integrator.
It makes the computes 'ID_temp' and 'ID_press'.`,
		Keywords: append(stressManual("x|y|z"),
			[3]string{"modulus B", "10", "the bulk modulus"},
			[3]string{"dilate all|partial", "all", "whether all particles follow the box, or only the group"}),
	}
}

func newBerendsen(d fix.Definition) fix.Fix {
	s, k, goals, before := d.System, kernelsOn(d.Memory.Device), d.Memory.Coords(), newShape(d)
	var target stress
	var modulus float64
	readers := target.readers(d, 3)
	readers["modulus"] = func() { modulus = d.Positive() }
	readers["dilate"] = func() { target.dilated = []system.Group{system.All, d.Group}[d.Index("all", "partial")] }
	d.Keywords(readers)
	if !target.active() {
		script.Refuse("no pressure is given")
	}
	target.check(&s.Box)
	g := &gauges{}
	g.OwnTemperature(d, system.All, false)
	g.OwnPressure(d)
	return fix.Fix{
		Prepare: func() {
			if s.Box.Triclinic {
				script.Refuse("fix press/berendsen needs a box that is not triclinic")
			}
			values, unit := make([]float64, 9), s.Units.EnergyToPressure
			for axis, t := range target.ramps[:3] {
				if t.period > 0 {
					rate := s.Clock.Dt / t.period / modulus * unit
					copy(values[3*axis:], []float64{t.start / unit, t.stop / unit, rate})
				}
			}
			goals.Set(values)
			g.find()
		},
		Advise: func(map[int]body.Body) { g.adviseOnPressure(d) },
		EndOfStep: func(step fix.Step) {
			kinetic := g.kineticTerm(thermo.Pending{Group: system.All})
			k.relaxBox(1, s.DeviceBox(), before, goals, kinetic, s.Units.KineticToEnergy, g.pressure.Virial(),
				g.pressure.Tail(), target.coupled, d.Dimension, step.Step)
			k.carryAlong(s.Atoms.Len(), s.In(target.dilated), s.Atoms.OnDevice().X, before, s.DeviceBox(), step.Status)
		},
		Traits: fix.Traits{Every: 1, ChangesBox: target.changes(), NeedsVirial: true, NeedsHost: g.needHost},
		Modify: g.Modify,
	}
}
