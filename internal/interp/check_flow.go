package interp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

// flow is what a check knows of loops and conditions. Its times count events.
type flow struct {
	now                                      int
	labels                                   map[[2]string]int // by file and name: when it was passed
	labelLines                               map[[2]string]int
	lastGuess, lastNext, lastIf, lastFailure int
	guessing                                 bool // within an if that depends on results

	formulas map[string]string // of variables
	measured map[string]bool   // the variables into whose definitions results were substituted
}

func newFlow() flow {
	return flow{
		now: 1, labels: map[[2]string]int{}, labelLines: map[[2]string]int{},
		formulas: map[string]string{}, measured: map[string]bool{},
	}
}

func (f *flow) tick() int {
	f.now++
	return f.now
}

// usesResults reports whether the substitutions in a text bring in something that only a real run can tell.
func (f *flow) usesResults(text string) bool {
	substitution := regexp.MustCompile(`\$(?:\{(\w+)\}|(\w)|(\([^"']*\)))`)
	for _, found := range substitution.FindAllStringSubmatch(text, -1) {
		if f.measures("v_"+found[1]+found[2]+" "+found[3], map[string]bool{}) {
			return true
		}
	}
	return false
}

func (f *flow) measures(formula string, seen map[string]bool) bool {
	results := regexp.MustCompile(`\b([cfCF]_\w+|temp|press|pe|ke|vol|density|l[xyz]|[xyz](lo|hi)|p?[xyz][xyz]|` +
		`e(total|vdwl|coul|pair|bond|angle|dihed|mol|tail|nthalpy|couple|conserve)|cell\w+|fmax|fnorm|` +
		`nbuild|ndanger|\w*cpu\w*|timeremain|is_timeout|is_file|` +
		`[xvf]cm|bound|gyration|count|angmom|torque|inertia|omega)\b|\b[vf]?[xyz]\[`)
	for _, found := range regexp.MustCompile(`\bv_(\w+)`).FindAllStringSubmatch(formula, -1) {
		if name := found[1]; !seen[name] {
			seen[name] = true
			if f.measured[name] || f.measures(f.formulas[name], seen) {
				return true
			}
		}
	}
	return results.MatchString(formula)
}

func (c *checker) variable(a lookup.Args, usual func()) {
	words, measured := slices.Clone(a.Words), c.guessing || c.runs > 0 && c.usesResults(c.interpreter.Written)
	usual()
	c.formulas[words[0]], c.measured[words[0]] = "", measured && words[1] != "delete"
	c.lost = slices.DeleteFunc(c.lost, func(lost script.Undefined) bool {
		return lost == script.Undefined{Kind: "variable", ID: words[0]}
	})
	switch words[1] {
	case "equal", "vector", "atom":
		c.formulas[words[0]] = words[2]
	case "format":
		c.formulas[words[0]] = "v_" + words[2]
	case "timer":
		c.measured[words[0]] = true
	}
}

func (c *checker) branch(a lookup.Args, usual func()) {
	c.lastIf = c.tick()
	conditions, _, _ := strings.Cut(c.interpreter.Written, " then")
	var commands []string
	for k, word := range a.Words {
		if k == 0 || a.Words[k-1] == "elif" {
			conditions += " " + word
		} else if !slices.Contains([]string{"then", "elif", "else"}, word) {
			commands = append(commands, word)
		}
	}
	if c.guessing || c.runs == 0 || !c.usesResults(conditions) {
		usual()
		return
	}
	for _, line := range commands {
		words := append(script.Words(line), "", "")
		if words[0] == "jump" && c.passed(words[1], words[2]) > 0 {
			c.note("the loop depends on the results of a run, and is walked once")
		} else if words[0] == "jump" || words[0] == "quit" {
			c.note("whether to %s depends on the results of a run; the check goes straight on", strings.TrimSpace(line))
			c.lastGuess = c.tick()
		}
		c.vet(script.Words(line))
	}
	c.guessing = true
	defer func() { c.guessing = false }()
	usual()
}

func (c *checker) label(a lookup.Args, usual func()) {
	key := [2]string{c.at.file, a.Peek()}
	c.labels[key], c.labelLines[key] = c.tick(), c.at.line
	usual()
}

func (c *checker) next(_ lookup.Args, usual func()) {
	usual()
	c.lastNext = c.tick()
}

// passed is when the target of a jump was last passed, or zero if it lies ahead.
func (c *checker) passed(file, label string) int {
	if file == "SELF" {
		file = c.at.file
	}
	key := [2]string{file, label}
	if file == c.at.file && c.labelLines[key] > c.at.line {
		return 0 // only an outer loop has passed it
	} else if file == c.at.file && label == "" {
		return max(1, c.labels[key])
	}
	return c.labels[key]
}

func (c *checker) jump(a lookup.Args, usual func()) {
	words := append(slices.Clone(a.Words), "", "")
	since := c.passed(words[0], words[1])
	switch {
	case c.interpreter.SkipsJump():
		usual()
	case c.guessing:
		a.Until()
	case since == 0 || c.lastGuess < since && (c.lastNext > since || c.lastIf > since && c.lastFailure < since):
		if words[1] == "" {
			c.labels[[2]string{strings.Replace(words[0], "SELF", c.at.file, 1), ""}] = c.tick()
		}
		usual()
	case c.lastGuess > since:
		a.Until()
		c.note("the loop depends on the results of a run, and is walked once")
		c.lastGuess = 0 // a loop around this one may go on
	default:
		a.Until()
		c.note("no end of the loop is in sight, so it is walked once")
	}
}

func (c *checker) quit(a lookup.Args, usual func()) {
	status := a.Peek()
	if err := script.Catch(usual); !script.Is[Quit](err) {
		script.Check(err)
	}
	c.ended = !c.guessing
	if c.ended && status != "" && status != "0" {
		script.Refuse("the script ends with status %s", status)
	}
}
