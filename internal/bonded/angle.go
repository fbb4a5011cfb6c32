package bonded

import "math"

const degree = math.Pi / 180

func angleHarmonic() descriptor {
	return descriptor{
		name: "harmonic", parameters: "K THETA0", example: "50 110",
		help:    "U = K (θ − θ₀)². 'THETA0' is in degrees, and 'K' is per radian squared.",
		resolve: func(v values) terms { return terms{angleHarmonicCoefficients{k: v[0], angle: v[1] * degree}} },
		rest:    func(v values) float64 { return v[1] * degree },
	}
}

func angleCosine() descriptor {
	return descriptor{
		name: "cosine", parameters: "K", example: "1.5", help: "U = K (1 + cos θ).",
		resolve: func(v values) terms { return terms{angleCosineCoefficients{k: v[0]}} },
		rest:    func(values) float64 { return math.Pi },
	}
}

func angleCHARMM() descriptor {
	harmonic := angleHarmonic()
	return descriptor{
		name: "charmm", parameters: "K THETA0 KUB RUB", example: "50 110 20 1.7",
		help: "As 'harmonic', plus the Urey-Bradley term KUB (r − RUB)² between the two ends.",
		resolve: func(v values) terms {
			if v[2] == 0 {
				return harmonic.resolve(v)
			}
			return append(harmonic.resolve(v), ureyBradleyCoefficients{k: v[2], length: v[3]})
		},
		rest: harmonic.rest,
	}
}
