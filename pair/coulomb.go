package pair

import (
	"math"
	"slices"
)

// The options in coulomb.h.
const (
	withLJ = 1 << iota
	debye
	dsf
)

func coulombStyles() (styles []Descriptor) {
	for _, lj := range []int{0, withLJ} {
		styles = append(styles,
			coulomb(lj, "cut", "", "Coulomb's law, cut off."),
			coulomb(lj|debye, "debye", "kappa", "Coulomb's law, screened by exp(−κ r)."),
			coulomb(lj|dsf, "dsf", "alpha", "Coulomb's law, damped and force-shifted (Fennell and Gezelter, 2006)."))
	}
	return styles
}

func coulomb(options int, form, damping, help string) Descriptor {
	d := Descriptor{
		name: "coul/" + form, help: help, example: [2]string{"2.5"}, charged: true, singularity: coincidence,
	}
	cutoffs := []string{"cutoff"} // the last is that of the charges
	if options&withLJ != 0 {
		d.name, d.help, d.example[1] = "lj/cut/"+d.name, "'lj/cut' and '"+d.name+"' together.", "1 1"
		d.coefficients, cutoffs = epsilonAndSigma(), append(cutoffs, "coulomb_cutoff")
	}
	d.settings = withCutoffs(length.named("cutoff"), cutoffs[1:]...)
	if damping != "" {
		d.settings, d.example[0] = slices.Concat(nonNegative.named(damping), d.settings), "0.5 2.5"
	}
	coulombCutoff := cutoffs[len(cutoffs)-1]
	if options&dsf != 0 { // whose shift is the same for all types
		cutoffs = cutoffs[:len(cutoffs)-1]
	}
	d.coefficients = withCutoffs(d.coefficients, cutoffs...)
	d.resolve = func(t typePair) (float64, coefficients) {
		t.p.options, t.p.NeedsExcluded = options, options&dsf != 0
		c, reach := coulombCoefficients{strength: t.Coulomb}, t.of(coulombCutoff)
		if damping != "" {
			c.damping = t.of(damping)
		}
		if options&dsf != 0 && reach > 0 {
			t.shiftForce(&c, reach)
		}
		if !t.covers(t.i, t.j) {
			reach = 0
		}
		c.coulombCutoff2 = reach * reach
		if options&withLJ != 0 {
			lj := t.lennardJonesTerm(0)
			c.ljCutoff2, c.sigma2, c.epsilon4, c.offset = lj.cutoff2, lj.sigma2, lj.epsilon4, lj.offset
			reach = max(reach, t.of("cutoff"))
		}
		c.cutoff2 = reach * reach
		return reach, c
	}
	return d
}

func (t typePair) shiftForce(c *coulombCoefficients, rc float64) {
	a := c.damping
	c.forceShift = (math.Erfc(a*rc)/rc + 2*a/math.SqrtPi*math.Exp(-a*a*rc*rc)) / rc
	c.energyShift = math.Erfc(a*rc)/rc + c.forceShift*rc
	if t.coversAny(t.i, len(t.types)) {
		c.selfEnergy = -t.Coulomb * (c.energyShift/2 + a/math.SqrtPi)
	}
}
