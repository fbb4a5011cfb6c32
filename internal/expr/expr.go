// Package expr evaluates the formulas of variables, and the conditions of the if command.
package expr

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// DeepestNesting bounds parentheses and signs within one formula.
const DeepestNesting = 200

// Value is a number, or a number for each atom.
type Value struct {
	Number  float64
	PerAtom func(i int) float64
	text    string // a bare word in a condition
}

// ForEach gives either kind of value for each atom.
func (v Value) ForEach() func(i int) float64 {
	if v.PerAtom != nil {
		return v.PerAtom
	}
	return func(int) float64 { return v.Number }
}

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
}

func (p *parser) whole() (Value, error) {
	v, err := p.binary(0)
	if p.accept(""); err == nil && p.rest != "" {
		err = p.unexpected()
	}
	return v, err
}

func (p *parser) unexpected() error {
	if p.rest == "" {
		return errors.New("the formula ends too soon")
	}
	return fmt.Errorf("unexpected %.20q in a formula", p.rest)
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
		op, ok := operatorAt(p.rest)
		if !ok || op.precedence < precedence {
			break
		}
		p.accept(op.symbol)
		var right Value
		if right, err = p.binary(op.precedence + 1); err == nil {
			left, err = op.combine(left, right)
		}
	}
	return left, err
}

func (p *parser) operand() (Value, error) {
	if p.depth++; p.depth > DeepestNesting {
		return Value{}, fmt.Errorf("the formula is nested deeper than the limit of %d", DeepestNesting)
	}
	defer func() { p.depth-- }()
	for sign, f := range map[string]func(x []float64) float64{
		"-": func(x []float64) float64 { return -x[0] },
		"!": func(x []float64) float64 { return truth(x[0] == 0) },
	} {
		if p.accept(sign) {
			v, err := p.operand()
			if err != nil {
				return v, err
			}
			return apply(sign, f, v)
		}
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
		return c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_') || p.names == nil && strings.ContainsRune("-/.", c)
	})
	switch {
	case name == "":
		return Value{}, p.unexpected()
	case p.names == nil:
		return Value{text: name}, nil
	case strings.HasPrefix(p.rest, "("):
		return p.call(name)
	}
	if number, ok := map[string]float64{"PI": math.Pi, "on": 1, "true": 1, "yes": 1, "off": 0, "false": 0, "no": 0}[name]; ok {
		return Value{Number: number}, nil
	}
	var indices []int64
	for p.accept("[") {
		index, err := p.binary(0)
		if err == nil && (index.PerAtom != nil || !p.accept("]")) {
			err = p.unexpected()
		}
		if err != nil {
			return index, err
		}
		indices = append(indices, int64(index.Number))
	}
	return p.names.Lookup(name, indices)
}

func (p *parser) call(name string) (Value, error) {
	texts, err := p.arguments()
	if err != nil {
		return Value{}, err
	}
	f, count := mathFunction(name)
	if f == nil {
		return p.names.Call(name, texts)
	}
	if len(texts) != count {
		return Value{}, fmt.Errorf("%s takes %d arguments", name, count)
	}
	args := make([]Value, count)
	for k, text := range texts {
		if args[k], err = (&parser{text, p.names, p.depth}).whole(); err != nil {
			return Value{}, err
		}
	}
	return apply(name, f, args...)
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
			if depth--; depth == 0 {
				p.rest = p.rest[at+1:]
				return texts, nil
			}
		}
	}
	return nil, errors.New("a ( is not closed")
}
