package bonded

import (
	"math"

	"github.com/lmp-go/lmp-go/internal/script"
)

func dihedralHarmonic() descriptor {
	return descriptor{
		name: "harmonic", parameters: "K D N", example: "2 -1 3", help: "U = K (1 + D cos Nφ).",
		resolve: func(v values) coefficients { return dihedralHarmonicCoefficients{k: v[0], sign: v[1], n: v[2]} },
		check: func(v values) {
			if math.Abs(v[1]) != 1 || v[2] < 0 || v[2] != math.Trunc(v[2]) {
				script.Refuse("the sign D must be 1 or -1, and N a whole number that is not negative")
			}
		},
	}
}

func dihedralOPLS() descriptor {
	return descriptor{
		name: "opls", parameters: "K1 K2 K3 K4", example: "1.3 -0.5 0.2 0.1",
		help: "U = ½ [K₁ (1 + cos φ) + K₂ (1 − cos 2φ) + K₃ (1 + cos 3φ) + K₄ (1 − cos 4φ)].",
		resolve: func(k values) coefficients {
			mean := (k[0] + k[1] + k[2] + k[3]) / 2
			return dihedralSeriesCoefficients{amplitude: [5]float64{mean, k[0] / 2, -k[1] / 2, k[2] / 2, -k[3] / 2}}
		},
	}
}
