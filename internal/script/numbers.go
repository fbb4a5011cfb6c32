package script

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// Float reads a decimal number, and refuses nan, inf and Go's other spellings.
func Float(word string) (float64, error) {
	v, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) || strings.ContainsAny(word, "xX_") {
		return 0, notA("a number", word)
	}
	return v, nil
}

// Int reads a whole number.
func Int(word string) (int64, error) {
	v, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		return 0, notA("an integer", word)
	}
	return v, nil
}

func notA(kind, word string) error {
	return Malformed{fmt.Errorf("expected %s but found %.40q%s", kind, word, formula.Mistyped(word)), word}
}

// Range reads n, *, n*, *n or m*n, within 1 to most.
func Range(word string, most int64) (first, last int64, err error) {
	from, to, wild := strings.Cut(word, "*")
	first, last = 1, most
	if !wild {
		to = from
	}
	if from != "" || !wild {
		first, err = Int(from)
	}
	if to != "" && err == nil {
		last, err = Int(to)
	}
	if err == nil && (first < 1 || last > most || first > last) {
		err = fmt.Errorf("%s is not within 1 to %d", word, most)
	}
	return first, last, err
}
