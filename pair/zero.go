package pair

func zero() Descriptor {
	return Descriptor{
		name:         "zero",
		help:         "Lists pairs, and gives them no force. With 'nocoeff', the words of 'pair_coeff' are skipped.",
		example:      [2]string{"2.5", ""},
		settings:     length.named("cutoff"),
		flags:        []string{"nocoeff", "full"},
		coefficients: withCutoffs(nil, "cutoff"),
		resolve:      func(t typePair) (float64, coefficients) { return t.of("cutoff"), ljCutCoefficients{} },
	}
}
