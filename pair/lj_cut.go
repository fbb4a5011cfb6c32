package pair

import "math"

const coincidence = "two particles at or very near the same place"

func epsilonAndSigma() []parameter { return append(energy.named("epsilon"), length.named("sigma")...) }

func ljCut() Descriptor {
	return Descriptor{
		name:         "lj/cut",
		help:         "Lennard-Jones: U = 4 ε [(σ/r)¹² − (σ/r)⁶].",
		example:      [2]string{"2.5", "1 1"},
		settings:     length.named("cutoff"),
		coefficients: withCutoffs(epsilonAndSigma(), "cutoff"),
		singularity:  coincidence,
		resolve:      func(t typePair) (float64, coefficients) { return t.of("cutoff"), t.lennardJonesTerm(0) },
	}
}

func (t typePair) lennardJones(r float64) float64 {
	s6 := math.Pow(t.of("sigma")/r, 6)
	return 4 * t.of("epsilon") * s6 * (s6 - 1)
}

// lennardJonesTerm is for Lennard-Jones in u = r - delta. It also adds the tail: the integral from the cutoff on,
// over a uniform fluid.
func (t typePair) lennardJonesTerm(delta float64) ljCutCoefficients {
	epsilon, sigma, cutoff := t.of("epsilon"), t.of("sigma"), t.of("cutoff")
	if t.Tail && cutoff > 0 {
		c, d := 8*math.Pi*float64(t.types[t.i-1].Count)*float64(t.types[t.j-1].Count)*epsilon, delta
		for _, term := range []struct{ n, sign float64 }{{12, 1}, {6, -1}} {
			moment := func(k float64) float64 { // of u^k (sigma / u)^n
				return term.sign * math.Pow(sigma/cutoff, term.n) * math.Pow(cutoff, k+1) / (term.n - k - 1)
			}
			t.p.TailEnergy += c * (moment(2) + 2*d*moment(1) + d*d*moment(0))
			t.p.TailPressure += c * term.n / 3 * (moment(2) + 3*d*moment(1) + 3*d*d*moment(0) + d*d*d*moment(-1))
		}
	}
	return ljCutCoefficients{
		cutoff2: cutoff * cutoff, sigma2: sigma * sigma, epsilon4: 4 * epsilon, offset: t.shift(t.lennardJones),
	}
}
