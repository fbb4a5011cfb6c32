package testenv

import (
	"math/rand/v2"
	"regexp"
)

// Seed gives a fuzz target a text, and so many damaged copies of it, the same ones every time.
func Seed(text string, copies int, add func(text string)) {
	odd := []string{"", "0", "-1", "3", "0.5", "1e300", "1e-320", "2147483648", "9223372036854775807",
		"\n", "#", "\"", "(", "[", "$", "&\n", "é", "\x00"}
	random := rand.New(rand.NewPCG(7, uint64(len(text))))
	tokens := regexp.MustCompile(`(?s)[\w.]+|.`).FindAllStringIndex(text, -1)
	add(text)
	for range copies {
		at, other := tokens[random.IntN(len(tokens))], tokens[random.IntN(len(tokens))]
		replacement := text[other[0]:other[1]]
		if random.IntN(3) > 0 {
			replacement = odd[random.IntN(len(odd))]
		}
		add(text[:at[0]] + replacement + text[at[1]:])
	}
}
