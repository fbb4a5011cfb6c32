package bonded

import (
	"math"

	"github.com/lmp-go/lmp-go/internal/script"
)

func improperHarmonic() descriptor {
	return descriptor{
		name: "harmonic", parameters: "K CHI0", example: "20 35",
		help: `U = K (χ − χ₀)², where χ is the angle between the planes IJK and JKL, from 0 to 180°. 'CHI0' is in
degrees, and 'K' is per radian squared.`,
		resolve: func(v values) terms { return terms{improperHarmonicCoefficients{k: v[0], angle: v[1] * degree}} },
	}
}

func improperCVFF() descriptor {
	d := dihedralHarmonic()
	d.name, d.example = "cvff", "1.1 -1 2"
	d.help = "U = K (1 + D cos Nφ), where φ is the angle between the planes IJK and JKL."
	d.check = func(v values) {
		if !isCount(math.Abs(v[1])) || !isCount(v[2]) { // unused types often have a D of 0
			script.Refuse("D and N must be whole numbers, and N not negative")
		}
	}
	return d
}

func improperUmbrella() descriptor {
	return descriptor{
		name: "umbrella", parameters: "K OMEGA0", example: "10 30",
		help: `U = ½ K (cos ω − cos ω₀)² / sin² ω₀, or K (1 − cos ω) if 'OMEGA0', in degrees, is 0. I is the centre, and
ω is the angle between IL and the plane IJK.`,
		resolve: func(v values) terms {
			if v[1] == 0 {
				return terms{inversionCoefficients{constantPart: v[0], linear: -v[0], turns: 1}}
			}
			sin, cos := math.Sincos(v[1] * degree)
			k := v[0] / (2 * sin * sin)
			return terms{inversionCoefficients{constantPart: k * cos * cos, linear: -2 * k * cos, square: k, turns: 1}}
		},
		check: func(v values) {
			if v[1] != 0 && math.Mod(v[1], 180) == 0 {
				script.Refuse("the energy is infinite for an OMEGA0 of %g; a plane has 0", v[1])
			}
		},
	}
}

func improperFourier() descriptor {
	return descriptor{
		name: "fourier", parameters: "K C0 C1 C2 [ALL]", example: "10 1 -0.8 0.3",
		help: `U = K (C₀ + C₁ cos ω + C₂ cos 2ω), with ω as in 'umbrella'. Unless 'ALL' is 0, the terms of IJ and IK are
added to that of IL.`,
		resolve: func(v values) terms {
			k, turns := v[0], 3.0
			if len(v) > 4 && v[4] == 0 {
				turns = 1
			}
			return terms{inversionCoefficients{
				constantPart: k * (v[1] - v[3]), linear: k * v[2], square: 2 * k * v[3], turns: turns,
			}}
		},
		check: func(v values) {
			if len(v) > 4 && !isCount(v[4]) {
				script.Refuse("ALL must be a whole number that is not negative")
			}
		},
	}
}
