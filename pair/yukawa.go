package pair

import "math"

func yukawa() Descriptor {
	return Descriptor{
		name:         "yukawa",
		help:         "A screened repulsion: U = A exp(−κ r) / r.",
		example:      [2]string{"1.5 2.5", "10"},
		settings:     append(unmixed.named("kappa"), length.named("cutoff")...),
		coefficients: withCutoffs([]parameter{{name: "a", kind: energy, alias: "alpha"}}, "cutoff"),
		singularity:  coincidence,
		resolve: func(t typePair) (float64, coefficients) {
			strength, kappa, cutoff := t.of("a"), t.of("kappa"), t.of("cutoff")
			offset := t.shift(func(r float64) float64 { return strength * math.Exp(-kappa*r) / r })
			return cutoff, yukawaCoefficients{
				cutoff2: cutoff * cutoff, strength: strength, kappa: kappa, offset: offset,
			}
		},
	}
}
