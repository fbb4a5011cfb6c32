package bonded

import "github.com/lmp-go/lmp-go/internal/script"

func bondHarmonic() descriptor {
	return descriptor{
		name: "harmonic", parameters: "K R0", example: "100 1.1", help: "U = K (r − R₀)².",
		resolve: func(v values) terms { return terms{bondHarmonicCoefficients{k: v[0], length: v[1]}} },
		rest:    func(v values) float64 { return v[1] },
	}
}

func bondFENE() descriptor {
	rest := func(v values) float64 { return 0.97 * v[3] }
	return descriptor{
		name: "fene", parameters: "K R0 EPSILON SIGMA", example: "30 1.5 1 1",
		help: "U = −½ K R₀² ln(1 − r²/R₀²), plus Lennard-Jones that is cut and shifted at its minimum.",
		resolve: func(v values) terms {
			return terms{bondFeneCoefficients{k: v[0], longest: v[1], epsilon: v[2], sigma: v[3]}}
		},
		rest: rest,
		check: func(v values) {
			if v[1] <= 0 {
				script.Refuse("R0 must be positive")
			}
		},
		longest: func(v values) float64 { return min(v[1], 1.3*max(rest(v), v[1]*0.7)) },
		alarm: "a FENE bond is stretched beyond R0, between %s. " +
			"Likely causes: overlapping particles, or a timestep that is too long",
	}
}
