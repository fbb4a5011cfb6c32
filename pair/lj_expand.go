package pair

func ljExpand() Descriptor {
	return Descriptor{
		name:         "lj/expand",
		help:         "Lennard-Jones in r − Δ, which reaches to the cutoff plus Δ.",
		example:      [2]string{"2.5", "1 0.8 0.2"},
		settings:     length.named("cutoff"),
		coefficients: withCutoffs(append(epsilonAndSigma(), mean.named("delta")...), "cutoff"),
		singularity:  "two particles about delta apart",
		resolve: func(t typePair) (float64, coefficients) {
			delta := t.of("delta")
			reach, lj := max(0, t.of("cutoff")+delta), t.lennardJonesTerm(delta)
			return reach, ljExpandCoefficients{
				cutoff2: reach * reach, sigma2: lj.sigma2, epsilon4: lj.epsilon4, offset: lj.offset, delta: delta,
			}
		},
	}
}
