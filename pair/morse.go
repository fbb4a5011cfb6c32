package pair

import "math"

func morse() Descriptor {
	return Descriptor{
		name:         "morse",
		help:         "U = D₀ (e² − 2 e), with e = exp(−α (r − r₀)).",
		example:      [2]string{"2.5", "1 2 1.1"},
		settings:     length.named("cutoff"),
		coefficients: withCutoffs(unmixed.named("d0", "alpha", "r0"), "cutoff"),
		singularity:  "an alpha or an r0 that is too large",
		resolve: func(t typePair) (float64, coefficients) {
			depth, alpha, r0, cutoff := t.of("d0"), t.of("alpha"), t.of("r0"), t.of("cutoff")
			offset := t.shift(func(r float64) float64 {
				e := math.Exp(-alpha * (r - r0))
				return depth * e * (e - 2)
			})
			return cutoff, morseCoefficients{
				cutoff2: cutoff * cutoff, depth: depth, alpha: alpha, length: r0, offset: offset,
			}
		},
	}
}
