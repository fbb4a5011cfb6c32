package minimize

import (
	"math"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
)

const (
	tinyEnergy     = 1e-8
	sufficientDrop = 0.4 // Armijo's fraction of the first slope
)

func descentStyles() []style {
	return []style{{
		name: "cg", help: "Polak and Ribière's conjugate gradients.",
		minimize: func(m *search) string { return m.descend(true) },
	}, {
		name: "sd", help: "Steepest descent.",
		minimize: func(m *search) string { return m.descend(false) },
	}}
}

// descend searches along one line after another.
func (m *search) descend(conjugate bool) string {
	direction := atom.Register(m.system.Atoms, gpuaccel.Coord, atom.Owned, geom.Vec3{})
	defer direction.Unregister()
	last := atom.Register(m.system.Atoms, gpuaccel.Coord, atom.Owned, geom.Vec3{})
	defer last.Unregister()
	for beta, squared := 0.0, m.products(last)[0]; ; {
		m.blend(last, 0, 1, nil)
		m.blend(direction, beta, 1, nil)
		if beta > 0 && m.products(direction)[1] <= 0 {
			m.blend(direction, 0, 1, nil)
		}
		reason := m.next()
		if reason != "" {
			return reason
		}
		reason = m.searchLine(direction)
		if reason != "" {
			return reason
		}
		p := m.products(last)
		switch {
		case m.evaluations >= m.limits.evaluations:
			return "max force evaluations"
		case m.energyIsSteady():
			return "energy tolerance"
		case m.forceIsSmall(p[0]):
			return "force tolerance"
		}
		beta, squared = max(0, (p[0]-p[1])/squared), p[0]
		if !conjugate || (m.iterations+1)%(3*m.system.Count) == 0 {
			beta = 0
		}
	}
}

// searchLine halves its step until the energy falls enough. Where the energy is near a parabola,
// it also tries the step at which the slope would vanish. It returns a reason to stop, or "".
func (m *search) searchLine(direction vectors) string {
	slope := func() float64 { return m.products(direction)[1] / m.divisor }
	start, firstSlope, reach := m.energies[2], slope(), m.magnitudes(direction)[0]
	if reach == 0 {
		return "forces are zero"
	} else if firstSlope <= 0 {
		return "search direction is not downhill"
	}
	m.alpha = 0
	try := func(alpha float64) float64 {
		m.shift(alpha-m.alpha, direction)
		m.alpha = alpha
		return m.evaluate()
	}
	longest := min(1, m.mostMove/reach)
	lastAlpha, lastEnergy, lastSlope := 0.0, start, firstSlope
	for alpha := longest; m.err == nil; alpha /= 2 {
		energy := try(alpha)
		if m.line != "backtrack" {
			now := slope()
			if min(math.Abs(now), math.Abs(now-lastSlope)) < 1e-28 {
				try(0)
				return "quadratic factors are zero"
			}
			mismatch := math.Abs(1 - (energy+(alpha-lastAlpha)*(now+lastSlope)/2)/lastEnergy)
			flat := alpha - (alpha-lastAlpha)*now/(now-lastSlope)
			if mismatch <= 0.1 && flat > 0 && flat < longest {
				energy = try(flat)
				if energy-start < tinyEnergy {
					return ""
				}
			}
			lastAlpha, lastEnergy, lastSlope = alpha, energy, now
		}
		if wanted := sufficientDrop * alpha * firstSlope; start-energy >= wanted {
			return ""
		} else if wanted <= tinyEnergy {
			break
		}
	}
	try(0)
	return "linesearch alpha is zero"
}
