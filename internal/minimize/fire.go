package minimize

import "math"

// Fire holds the parameters of FIRE 2.0 (Guénolé and others, 2020). Steps are in units of the timestep.
type Fire struct {
	LongestStep, ShortestStep  float64
	Growth, Shrinkage          float64
	Mixing, MixingDecay        float64
	Delay, MostUphill          int64
	HalfStepBack, InitialDelay bool
}

// farthest is how many times dmax a move may be, as in LAMMPS, before it is cut back.
const farthest = 2

// fire is damped dynamics, by the semi-implicit Euler method. The particles start at rest.
func (m *search) fire() string {
	s, c, v := m.system, m.Fire, m.system.Atoms.V
	dt, mixing, lastUphill, uphill := s.Clock.Dt, c.Mixing, int64(0), int64(0)
	kick := func(time float64) { m.blend(v, 1, time/s.Units.KineticToEnergy, s.Atoms.Mass) }
	for {
		if reason := m.next(); reason != "" {
			return reason
		}
		p := m.products(v)
		downhill, settled := p[1] > 0, m.Iterations-lastUphill > c.Delay
		keep, push := 1-mixing, mixing*math.Sqrt(p[2]/max(p[0], 1e-300))
		if downhill {
			if uphill = 0; settled {
				dt, mixing = min(dt*c.Growth, c.LongestStep*s.Clock.Dt), mixing*c.MixingDecay
			}
		} else {
			if lastUphill, uphill = m.Iterations, uphill+1; !c.InitialDelay || m.Iterations >= c.Delay {
				if mixing = c.Mixing; dt*c.Shrinkage >= c.ShortestStep*s.Clock.Dt {
					dt *= c.Shrinkage
				}
			}
			if c.MostUphill > 0 && uphill > c.MostUphill {
				return "max iterations with v.f negative"
			}
			if c.HalfStepBack {
				m.shift(-min(dt/2, farthest*m.MostMove/m.magnitudes(v)[0]), v)
			}
			m.evaluate()
			m.blend(v, 0, 0, nil)
			kick(dt) // only to see how far a whole step would go
		}
		step := min(dt, m.MostMove/m.magnitudes(v)[0])
		if !downhill {
			m.blend(v, 0, 0, nil)
		}
		if kick(step); downhill {
			m.blend(v, keep, push, nil)
		}
		if most := step * m.magnitudes(v)[0]; most > farthest*m.MostMove { // the kick has made the step too long
			m.blend(v, m.MostMove/most, 0, nil)
		}
		m.shift(step, v)
		m.Energies[1] = m.Energies[2]
		m.evaluate()
		if m.Iterations-lastUphill > c.Delay && m.energyIsSteady() {
			return "energy tolerance"
		} else if m.forceIsSmall(m.products(v)[0]) {
			return "force tolerance"
		}
	}
}
