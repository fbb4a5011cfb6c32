package script

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/support/random"
)

// Args are the words of a command that have not been read yet. A method that cannot read its value refuses.
type Args struct {
	Words  []string
	Manual Manual
}

// Over reads other words for the same command.
func (a *Args) Over(words ...string) *Args { return &Args{words, a.Manual} }

// More reports whether any are left.
func (a *Args) More() bool { return len(a.Words) > 0 }

// Peek is the next word, or empty.
func (a *Args) Peek() string {
	if !a.More() {
		return ""
	}
	return a.Words[0]
}

// Word reads any.
func (a *Args) Word() string {
	if !a.More() {
		Check(Malformed{error: errors.New("an argument is missing. The syntax is: " + a.Manual.Syntax)})
	}
	word := a.Words[0]
	a.Words = a.Words[1:]
	return word
}

// Accept reads the next word if it is the given one.
func (a *Args) Accept(word string) bool { return a.More() && a.Peek() == word && a.Word() == word }

// Until reads the words before any of the given ones, or all the rest.
func (a *Args) Until(stops ...string) (words []string) {
	for a.More() && !slices.Contains(stops, a.Peek()) {
		words = append(words, a.Word())
	}
	return words
}

// UntilKeyword reads the words before any of the manual's keywords.
func (a *Args) UntilKeyword(others ...string) []string {
	for _, keyword := range a.Manual.Keywords {
		others = append(others, Names(keyword[0])...)
	}
	return a.Until(others...)
}

// End refuses words that are left over. Commands call it before they do anything lasting.
func (a *Args) End() { a.Changes(nil) }

// Readers each read the values of one keyword.
type Readers map[string]func()

// Keywords gives each reader the manual's default, and then reads keywords to the end.
func (a *Args) Keywords(readers Readers) {
	a.Defaults(readers)
	a.Changes(readers)
}

// Defaults is the first half of Keywords.
func (a *Args) Defaults(readers Readers) {
	given := a.Words
	for _, keyword := range a.Manual.Keywords {
		for _, name := range Names(keyword[0]) {
			if read := readers[name]; read != nil && keyword[1] != "" && keyword[1][0] != '(' {
				a.Words = strings.Fields(keyword[1])
				read()
			}
		}
	}
	a.Words = given
}

// Changes reads keywords to the end, for a command that leaves the other settings as they are.
func (a *Args) Changes(readers Readers) {
	for name := range readers {
		if testing.Testing() && a.Over(name).UntilKeyword() != nil {
			panic(name + " is not in the manual of " + a.Manual.Syntax)
		}
	}
	for a.More() {
		name := a.Word()
		if readers[name] == nil {
			known := slices.Collect(maps.Keys(readers))
			Check(&Unsupported{What: "keyword or extra argument", Word: name, Known: known, Role: Keyword})
		}
		readers[name]()
	}
}

// Choice reads one of some words.
func (a *Args) Choice(choices ...string) string { return a.ChoiceAmong("", choices...) }

// ChoiceAmong is Choice for the styles of a catalog, as in Unsupported.
func (a *Args) ChoiceAmong(catalog string, choices ...string) string {
	word := a.Word()
	if !slices.Contains(choices, word) {
		advice := "The choices are " + strings.Join(choices, ", ")
		Check(&Unsupported{What: "choice", Word: word, Known: choices, Catalog: catalog, Advice: advice})
	}
	return word
}

// Index is Choice, for the place of the word.
func (a *Args) Index(choices ...string) int { return slices.Index(choices, a.Choice(choices...)) }

// NewID reads a name for a fix or a compute.
func (a *Args) NewID() string {
	word := a.Word()
	if !regexp.MustCompile(`^\w+$`).MatchString(word) {
		Refuse("the ID %q may hold only letters, digits and underscores", word)
	}
	return word
}

// VariableName reads v_name.
func (a *Args) VariableName() string {
	name, ok := strings.CutPrefix(a.Word(), "v_")
	if !ok {
		Refuse("expected v_name but found %q", name)
	}
	return name
}

// AtVariable reports whether the next word is v_name.
func (a *Args) AtVariable() bool { return strings.HasPrefix(a.Peek(), "v_") }

// Flag reads yes or no, in any of their spellings.
func (a *Args) Flag() bool {
	return a.Index("yes", "no", "on", "off", "true", "false", "1", "0")%2 == 0
}

// Switch is a reader that sets a flag.
func (a *Args) Switch(flag *bool) func() { return func() { *flag = a.Flag() } }

// Axis reads x, y or z.
func (a *Args) Axis() int { return a.Index("x", "y", "z") }

// Float reads a number.
func (a *Args) Float() float64 { return Must(Float(a.Word())) }

// Floats reads numbers to the end.
func (a *Args) Floats() (values []float64) {
	for a.More() {
		values = append(values, a.Float())
	}
	return values
}

// Vector reads three numbers.
func (a *Args) Vector() geom.Vec3 { return geom.Vec3{a.Float(), a.Float(), a.Float()} }

func (a *Args) floatThat(fits func(float64) bool, complaint string) float64 {
	word, v := a.Peek(), a.Float()
	if !fits(v) {
		Check(Malformed{fmt.Errorf("%g %s", v, complaint), word})
	}
	return v
}

// FloatUpTo reads a number from zero.
func (a *Args) FloatUpTo(most float64) float64 {
	return a.floatThat(func(v float64) bool { return v >= 0 && v <= most }, fmt.Sprintf("is not within 0 to %g", most))
}

// NonNegative reads such a number.
func (a *Args) NonNegative() float64 {
	return a.floatThat(func(v float64) bool { return v >= 0 }, "must not be negative")
}

// Positive reads such a number.
func (a *Args) Positive() float64 {
	return a.floatThat(func(v float64) bool { return v > 0 }, "must be positive")
}

// Int64Within reads a whole number.
func (a *Args) Int64Within(least, most int64) int64 {
	v := Must(Int(a.Word()))
	if v < least || v > most {
		Refuse("%d is not within %d to %d", v, least, most)
	}
	return v
}

// IntWithin reads a whole number.
func (a *Args) IntWithin(least, most int) int { return int(a.Int64Within(int64(least), int64(most))) }

// AtLeast reads a whole number of 32 bits.
func (a *Args) AtLeast(least int) int { return a.IntWithin(least, math.MaxInt32) }

// LastStep keeps steps exact in formulas.
const LastStep = 1 << 53

// Step reads one, or a count of them.
func (a *Args) Step() int64 { return a.Int64Within(0, LastStep) }

// Period reads a positive count of steps.
func (a *Args) Period() int64 { return a.Int64Within(1, LastStep) }

// Seed reads one.
func (a *Args) Seed() int { return a.IntWithin(1, random.Modulus-1) }

// Wildcard reads n, *, n*, *n or m*n.
func (a *Args) Wildcard(most int64) (first, last int64) {
	first, last, err := Range(a.Word(), most)
	Check(err)
	return first, last
}

// Comparison reads an operator. The last, |^, holds if just one side is zero.
func (a *Args) Comparison() func(value, limit float64) bool {
	operator := a.Choice("<", "<=", ">", ">=", "==", "!=", "|^")
	return func(v, limit float64) bool {
		switch operator {
		case "|^":
			return (v == 0) != (limit == 0)
		case "!=":
			return v != limit
		}
		return v < limit && operator[0] == '<' || v > limit && operator[0] == '>' || v == limit && len(operator) == 2
	}
}
