package pair

import (
	"errors"
	"math"
	"slices"
)

// The options in charmm.h.
const (
	charmmScreened = 1 << (screenedOptions + iota)
	charmmSwitchesForce
)

func charmmCoulombCharmm() Descriptor {
	d := charmm("lj/charmm/coul/charmm", 0)
	d.help = `Lennard-Jones and Coulomb's law, each times CHARMM's switch, which falls to 0 from 'INNER' to 'OUTER'.
As in LAMMPS, the force between charges is Coulomb's times the switch, which is not the slope of their energy.`
	d.example[0] = "1.5 2.5 3.5 4"
	d.settings = withRepeats(length.named("inner", "outer"), "coulomb_inner", "coulomb_outer")
	d.advise = func(r *resolver, _ int, warn warner) {
		warn("switched charges", "As in LAMMPS, the force between the charges of %s is not the slope of their "+
			"energy from %g to %g, so the total energy is not conserved and a minimization may stop early; "+
			"lj/charmm/coul/long has no such fault", r.name, r.setting("coulomb_inner"), r.setting("coulomb_outer"))
	}
	return d
}

func charmmCoulombLong() Descriptor {
	d := charmm("lj/charmm/coul/long", charmmScreened)
	d.help = "'coul/long', and Lennard-Jones times CHARMM's switch, which falls from 1 at 'INNER' to 0 at 'OUTER'."
	return d
}

func charmmForceSwitched() Descriptor {
	d := charmm("lj/charmmfsw/coul/long", charmmScreened|charmmSwitchesForce)
	d.help = `'coul/long', and Lennard-Jones whose force is switched off from 'INNER' to 'OUTER' (Steinbach and Brooks,
1994). In 'real' units, it makes Coulomb's constant CHARMM's 332.0716.`
	d.realCoulomb = 332.0716
	return d
}

func charmm(name string, options int) Descriptor {
	return Descriptor{
		name:         name,
		example:      [2]string{"1.5 2.5", "1 1 0.5 0.9"},
		settings:     withCutoffs(length.named("inner", "outer"), "coulomb_outer"),
		coefficients: withRepeats(epsilonAndSigma(), "epsilon14", "sigma14"),
		mixing:       Arithmetic,
		charged:      true,
		singularity:  coincidence,
		check:        checkSwitches,
		begin: func(r *resolver) error {
			r.beginCharmm(options)
			return nil
		},
		resolve: resolveCharmm,
	}
}

func checkSwitches(settings []float64) error {
	for cutoffs := range slices.Chunk(settings, 2) {
		if len(cutoffs) == 2 && cutoffs[0] >= cutoffs[1] {
			return errors.New("an inner cutoff must be below its outer one")
		}
	}
	return nil
}

func (r *resolver) beginCharmm(options int) {
	fade := func(inner, outer float64) []float64 { return []float64{outer * outer, 1 / (outer*outer - inner*inner)} }
	inner, outer := r.setting("inner"), r.setting("outer")
	shared := make([]float64, charmmFit)
	copy(shared[charmmLjFade:], fade(inner, outer))
	if options&charmmScreened != 0 {
		r.screen(r.setting("coulomb_outer"))
	} else {
		copy(shared[charmmCoulombFade:], fade(r.setting("coulomb_inner"), r.setting("coulomb_outer")))
	}
	r.p.OneFour = &OneFour{Coulomb: r.Coulomb}
	if options&charmmSwitchesForce != 0 {
		r.p.OneFour.Inner, r.p.OneFour.Outer = inner, outer
		shared[charmmInner2], shared[charmmInvOuter2], shared[charmmOuter] = inner*inner, 1/(outer*outer), outer
		for at, m := range map[int]float64{charmmSixth: 3, charmmTwelfth: 6} {
			ratio := math.Pow(inner/outer, m)
			shared[at], shared[at+1] = 1/(1-ratio), 1/ratio
		}
	}
	r.p.shared, r.p.options = append(shared, r.p.shared...), r.p.options|options
}

func resolveCharmm(t typePair) (float64, coefficients) {
	ends := t.p.OneFour
	ends.Epsilon, ends.Sigma = append(ends.Epsilon, t.of("epsilon14")), append(ends.Sigma, t.of("sigma14"))
	if !t.covers(t.i, t.j) {
		return 0, charmmCoefficients{}
	}
	reach, sigma := max(t.of("outer"), t.of("coulomb_outer")), t.of("sigma")
	return reach, charmmCoefficients{
		cutoff2: reach * reach, sigma2: sigma * sigma, epsilon4: 4 * t.of("epsilon"), strength: t.Coulomb,
	}
}
