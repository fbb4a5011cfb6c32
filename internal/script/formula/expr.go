// Package formula evaluates the formulas of variables, and the conditions of the if command.
package formula

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// DeepestNesting bounds parentheses and signs within one formula.
const DeepestNesting = 200

// TooDeep is the error beyond it.
func TooDeep() error {
	return fmt.Errorf("the formula is nested deeper than the limit of %d", DeepestNesting)
}

// longestCode bounds the operations of a per-atom formula, with those of the variables that it names.
const longestCode = 10_000

// Names resolves what a formula refers to.
type Names interface {
	// Lookup takes a name and the indices in brackets after it.
	Lookup(name string, indices []int64) (Value, error)
	// Call takes a function that is not arithmetic, and the text of its arguments.
	Call(name string, args []string) (Value, error)
}

// Evaluate follows LAMMPS: every operator groups from the left, and signs bind tighter than ^.
func Evaluate(formula string, names Names) (Value, error) {
	return (&parser{rest: formula, names: names}).whole()
}

// Condition evaluates the test of an if command, in which bare words compare as text.
func Condition(formula string) (bool, error) {
	v, err := Evaluate(formula, nil)
	if err == nil && v.text != "" {
		err = fmt.Errorf("the word %q is not a condition", v.text)
	}
	return v.Number != 0, err
}

type parser struct {
	rest  string
	names Names // nil in a condition
	depth int
	own   bool // the formula is the program's, not a script's
}

func (p *parser) whole() (Value, error) {
	v, err := p.binary(0)
	p.accept("")
	if err == nil && p.rest != "" {
		err = p.unexpected()
	}
	return v, err
}

func (p *parser) unexpected() error {
	if p.rest == "" {
		return errors.New("the formula ends too soon")
	}
	first, _ := utf8.DecodeRuneInString(p.rest)
	return fmt.Errorf("a formula has an unexpected %.20q%s", p.rest, Mistyped(string(first)))
}

// Mistyped ends a message about text that a word processor or a locale has changed. It is empty for other text.
func Mistyped(text string) string {
	switch {
	case strings.ContainsAny(text, "−–—‐‑"):
		return ", which has a typographic dash; type a plain -"
	case strings.ContainsAny(text, "“”‘’„"):
		return ", which has a typographic quote; type a plain \" or '"
	case strings.Contains(text, ","):
		return "; use a decimal point, and spaces between values"
	}
	return ""
}

func (p *parser) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimLeftFunc(p.rest, unicode.IsSpace), token)
	return ok
}

// binary parses the operators of the given precedence and higher.
func (p *parser) binary(precedence int) (Value, error) {
	left, err := p.operand()
	for err == nil {
		p.accept("")
		symbol, strength, ok := operatorAt(p.rest)
		if !ok || strength < precedence {
			break
		}
		p.accept(symbol)
		var right Value
		right, err = p.binary(strength + 1)
		if err == nil {
			left, err = apply(symbol, !p.own, left, right)
		}
	}
	return left, err
}

func (p *parser) operand() (Value, error) {
	p.depth++
	if p.depth > DeepestNesting {
		return Value{}, TooDeep()
	}
	defer func() { p.depth-- }()
	for _, sign := range [][2]string{{"-", "negate"}, {"!", "!"}} {
		if p.accept(sign[0]) {
			v, err := p.operand()
			if err != nil {
				return v, err
			}
			return apply(sign[1], !p.own, v)
		}
	}
	if p.depth == 1 && p.names != nil && p.accept("[") {
		return p.list()
	}
	if p.accept("(") {
		v, err := p.binary(0)
		if err == nil && !p.accept(")") {
			err = p.unexpected()
		}
		return v, err
	}
	if p.rest != "" && strings.ContainsRune("0123456789.", rune(p.rest[0])) {
		return p.number()
	}
	return p.named()
}

// list reads the rest of [a, b, c].
func (p *parser) list() (list Value, err error) {
	for more := true; more; more = p.accept(",") {
		element, err := p.scalar("an element of a list")
		list.Vector = append(list.Vector, element)
		if err != nil {
			return list, err
		}
	}
	if !p.accept("]") {
		err = p.unexpected()
	}
	return list, err
}

func (p *parser) scalar(role string) (float64, error) {
	v, err := p.binary(0)
	if err != nil {
		return 0, err
	}
	return v.Scalar(role)
}

func (p *parser) take(belongs func(at int) bool) (word string) {
	end := 0
	for end < len(p.rest) && belongs(end) {
		end++
	}
	word, p.rest = p.rest[:end], p.rest[end:]
	return word
}

func (p *parser) number() (Value, error) {
	word := p.take(func(at int) bool {
		return strings.IndexByte("0123456789.eE", p.rest[at]) >= 0 ||
			strings.IndexByte("+-", p.rest[at]) >= 0 && strings.IndexByte("eE", p.rest[at-1]) >= 0
	})
	number, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return Value{}, fmt.Errorf("%q is not a number", word)
	}
	return Value{Number: number}, nil
}

func (p *parser) named() (Value, error) {
	name := p.take(func(at int) bool {
		c := rune(p.rest[at])
		return c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_') ||
			p.names == nil && strings.ContainsRune("-/.", c)
	})
	switch {
	case name == "":
		return Value{}, p.unexpected()
	case p.names == nil:
		return Value{text: name}, nil
	case strings.HasPrefix(p.rest, "("):
		return p.call(name)
	}
	switch name {
	case "PI":
		return Value{Number: math.Pi}, nil
	case "on", "true", "yes":
		return Value{Number: 1}, nil
	case "off", "false", "no":
		return Value{}, nil
	}
	var indices []int64
	for p.accept("[") {
		index, err := p.scalar("an index")
		if err == nil && !p.accept("]") {
			err = p.unexpected()
		}
		if err != nil {
			return Value{}, err
		}
		indices = append(indices, int64(index))
	}
	return p.names.Lookup(name, indices)
}

func (p *parser) call(name string) (Value, error) {
	texts, err := p.arguments()
	if err != nil {
		return Value{}, err
	}
	code := opcode(name)
	if code < 0 || operations[code].private && !p.own {
		return p.names.Call(name, texts)
	}
	count := operations[code].Operands
	if len(texts) != count {
		return Value{}, fmt.Errorf("%s takes %d arguments", name, count)
	}
	args := make([]Value, count)
	for k, text := range texts {
		args[k], err = (&parser{text, p.names, p.depth, p.own}).whole()
		if err != nil {
			return Value{}, err
		}
	}
	return apply(name, !p.own, args...)
}

// arguments splits the parenthesis that starts the rest at its own commas.
func (p *parser) arguments() (texts []string, err error) {
	depth, start := 0, 1
	for at, c := range p.rest {
		if c == '(' {
			depth++
		}
		if depth == 1 && (c == ',' || c == ')') {
			texts, start = append(texts, strings.TrimSpace(p.rest[start:at])), at+1
		}
		if c == ')' {
			depth--
			if depth == 0 {
				p.rest = p.rest[at+1:]
				return texts, nil
			}
		}
	}
	return nil, errors.New("a ( is not closed")
}
