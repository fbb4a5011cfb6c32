package pair

func coulombLong() Descriptor {
	return Descriptor{
		name:        "coul/long",
		help:        "Coulomb's law, of which 'kspace_style' finds the long-range part.",
		example:     [2]string{"2.5"},
		settings:    length.named("cutoff"),
		charged:     true,
		singularity: coincidence,
		begin:       screenedAt("cutoff"),
		resolve: func(t typePair) (float64, coefficients) {
			strength, reach := t.screenedStrength()
			return reach, coulombLongCoefficients{strength: strength}
		},
	}
}

func ljCoulombLong() Descriptor {
	const withLJ = 1 << screenedOptions
	d := ljCut()
	d.name, d.help, d.charged = "lj/cut/coul/long", "'lj/cut' and 'coul/long' together.", true
	d.settings, d.begin = withCutoffs(d.settings, "coulomb_cutoff"), screenedAt("coulomb_cutoff")
	d.resolve = func(t typePair) (float64, coefficients) {
		t.p.options |= withLJ
		strength, reach := t.screenedStrength()
		lj := t.lennardJonesTerm(0)
		return max(reach, t.of("cutoff")), coulombLongCoefficients{
			ljCutoff2: lj.cutoff2, sigma2: lj.sigma2, epsilon4: lj.epsilon4, offset: lj.offset, strength: strength,
		}
	}
	return d
}

// screenedAt begins a style whose charges have a setting as their cutoff.
func screenedAt(cutoff string) func(*resolver) error {
	return func(r *resolver) error {
		r.screen(r.setting(cutoff))
		return nil
	}
}
