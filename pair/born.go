package pair

import (
	"math"
	"slices"
)

// The option in born.h.
const bornInFull = 1 << screenedOptions

func buckinghamCoulombLong() Descriptor {
	d := born(0, "c")
	d.name, d.example[1] = "buck/coul/long", "100 0.25 1"
	d.help = "'coul/long', and Buckingham's U = A exp(−r/ρ) − C/r⁶."
	return d
}

func bornCoulombLong() Descriptor {
	d := born(bornInFull, "sigma", "c", "d")
	d.name, d.example[1] = "born/coul/long", "1 0.25 1.2 1 0.5"
	d.help = "'coul/long', and the Born-Mayer-Huggins U = A exp((σ − r)/ρ) − C/r⁶ + D/r⁸."
	return d
}

// born takes the names of the coefficients that follow A and rho.
func born(options int, names ...string) Descriptor {
	own := slices.Concat(unmixed.named("a"), positive.named("rho"), unmixed.named(names...))
	return Descriptor{
		example:      [2]string{"2.5"},
		settings:     withCutoffs(length.named("cutoff"), "coulomb_cutoff"),
		coefficients: withCutoffs(own, "cutoff"),
		charged:      true,
		singularity:  "two particles that have crossed the barrier, within which the attraction has no bound",
		begin: func(r *resolver) error {
			r.screen(r.setting("coulomb_cutoff"))
			r.p.shared, r.p.options = slices.Insert(r.p.shared, bornStrength, r.Coulomb), r.p.options|options
			return nil
		},
		resolve: resolveBorn,
	}
}

func resolveBorn(t typePair) (float64, coefficients) {
	if !t.covers(t.i, t.j) {
		return 0, bornCoefficients{ownCutoff2: -1}
	}
	rho, cutoff := t.of("rho"), t.of("cutoff")
	c := bornCoefficients{ownCutoff2: cutoff * cutoff, repulsion: t.of("a"), invRho: 1 / rho, sixth: t.of("c")}
	if t.p.options&bornInFull != 0 {
		c.sigma, c.eighth = t.of("sigma"), t.of("d")
	}
	// The three terms of U, at the cutoff.
	wall := c.repulsion * math.Exp((c.sigma-cutoff)/rho)
	sixth, eighth := -c.sixth/math.Pow(cutoff, 6), c.eighth/math.Pow(cutoff, 8)
	last := wall + sixth + eighth
	c.offset = t.shift(func(float64) float64 { return last })
	if t.Tail && cutoff > 0 {
		// The integral of r² U from the cutoff on. That of the virial follows by parts.
		cube := cutoff * cutoff * cutoff
		moment := wall*rho*(cutoff*cutoff+2*rho*cutoff+2*rho*rho) + cube*(sixth/3+eighth/5)
		pairs := 2 * math.Pi * float64(t.types[t.i-1].Count) * float64(t.types[t.j-1].Count)
		t.p.TailEnergy += pairs * moment
		t.p.TailPressure += pairs * (moment + cube*last/3)
	}
	return max(cutoff, t.of("coulomb_cutoff")), c
}
