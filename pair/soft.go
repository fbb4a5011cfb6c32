package pair

import "math"

func soft() Descriptor {
	return Descriptor{
		name:         "soft",
		help:         "U = A [1 + cos(π r / cutoff)], which pushes overlapped particles apart.",
		example:      [2]string{"1.5", "10"},
		settings:     length.named("cutoff"),
		coefficients: withCutoffs(energy.named("a"), "cutoff"),
		singularity:  "a height that is too large",
		resolve: func(t typePair) (float64, coefficients) {
			cutoff := t.of("cutoff")
			return cutoff, softCoefficients{
				cutoff2: cutoff * cutoff, height: t.of("a"), wavenumber: math.Pi / max(cutoff, 1e-30),
			}
		},
	}
}
