package minimize

import (
	"math"

	"github.com/lmp-go/lmp-go/internal/script"
)

func fireStyle() style {
	return style{
		name: "fire", help: "Damped dynamics from rest: FIRE 2.0 (Guénolé and others, 2020).",
		startsAtRest: true, minimize: (*search).damp,
	}
}

func fireKeywords() script.Keywords {
	return script.Keywords{
		{"integrator eulerimplicit", "eulerimplicit", "for 'fire', as are all below: the only one"},
		{"tmax FACTOR", "10", "the longest step, in timesteps"},
		{"tmin FACTOR", "0.02", "the shortest step, in timesteps"},
		{"delaystep N", "20", "iterations downhill before the step grows"},
		{"dtgrow FACTOR", "1.1", "how the step then grows"},
		{"dtshrink FACTOR", "0.5", "how it shrinks after a move uphill"},
		{"alpha0 FRACTION", "0.25", "how much of the forces' direction is mixed into the velocities at first"},
		{"alphashrink FACTOR", "0.99", "how that decays while the step grows"},
		{"halfstepback yes|no", "yes", "goes half a step back after a move uphill"},
		{"initialdelay yes|no", "yes", "keeps the step from shrinking in the first 'delaystep' iterations"},
		{"vdfmax N", "2000", "stops after more moves uphill in a row; 0 for no limit"},
		{"abcfire no", "no", "the bias-corrected variant, which is not supported"},
	}
}

type fireSettings struct {
	longestStep, shortestStep  float64
	growth, shrinkage          float64
	mixing, mixingDecay        float64
	delay, mostUphill          int64
	halfStepBack, initialDelay bool
}

func (c *fireSettings) readers(a *script.Args) script.Readers {
	positive := func(value *float64) func() { return func() { *value = a.Positive() } }
	return script.Readers{
		"tmax": positive(&c.longestStep), "tmin": positive(&c.shortestStep),
		"dtgrow": positive(&c.growth), "dtshrink": positive(&c.shrinkage),
		"alpha0": positive(&c.mixing), "alphashrink": positive(&c.mixingDecay),
		"halfstepback": a.Switch(&c.halfStepBack), "initialdelay": a.Switch(&c.initialDelay),
		"delaystep":  func() { c.delay = a.Step() },
		"vdfmax":     func() { c.mostUphill = a.Step() },
		"integrator": func() { a.Choice("eulerimplicit") },
		"abcfire":    func() { a.Choice("no") },
	}
}

// farthest is how many times dmax a move may be, as in LAMMPS, before it is cut back.
const farthest = 2

// damp integrates by the semi-implicit Euler method.
func (m *search) damp() string {
	s, c, v := m.system, m.fire, m.system.Atoms.V
	dt, mixing, lastUphill, uphill := s.Clock.Dt, c.mixing, int64(0), int64(0)
	kick := func(time float64) { m.blend(v, 1, time/s.Units.KineticToEnergy, s.Atoms.Mass) }
	for {
		reason := m.next()
		if reason != "" {
			return reason
		}
		p := m.products(v)
		downhill, settled := p[1] > 0, m.iterations-lastUphill > c.delay
		keep, push := 1-mixing, mixing*math.Sqrt(p[2]/max(p[0], 1e-300))
		if downhill {
			uphill = 0
			if settled {
				dt, mixing = min(dt*c.growth, c.longestStep*s.Clock.Dt), mixing*c.mixingDecay
			}
		} else {
			lastUphill, uphill = m.iterations, uphill+1
			if !c.initialDelay || m.iterations >= c.delay {
				mixing = c.mixing
				if dt*c.shrinkage >= c.shortestStep*s.Clock.Dt {
					dt *= c.shrinkage
				}
			}
			if c.mostUphill > 0 && uphill > c.mostUphill {
				return "max iterations with v.f negative"
			}
			if c.halfStepBack {
				m.shift(-min(dt/2, farthest*m.mostMove/m.magnitudes(v)[0]), v)
			}
			m.evaluate()
			m.blend(v, 0, 0, nil)
			kick(dt) // only to see how far a whole step would go
		}
		step := min(dt, m.mostMove/m.magnitudes(v)[0])
		if !downhill {
			m.blend(v, 0, 0, nil)
		}
		kick(step)
		if downhill {
			m.blend(v, keep, push, nil)
		}
		most := step * m.magnitudes(v)[0]
		if most > farthest*m.mostMove { // the kick has made the step too long
			m.blend(v, m.mostMove/most, 0, nil)
		}
		m.shift(step, v)
		m.energies[1] = m.energies[2]
		m.evaluate()
		if m.iterations-lastUphill > c.delay && m.energyIsSteady() {
			return "energy tolerance"
		} else if m.forceIsSmall(m.products(v)[0]) {
			return "force tolerance"
		}
	}
}
