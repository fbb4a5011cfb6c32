package bonded

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/lmp-go/lmp-go/internal/script"
)

// descriptors lists every style of a kind.
func descriptors(k Kind) []descriptor {
	return [][]descriptor{
		Bond:     {bondFENE(), bondHarmonic(), zero("[R0]", "1", 1)},
		Angle:    {angleCosine(), angleHarmonic(), zero("[THETA0]", "110", degree)},
		Dihedral: {dihedralHarmonic(), dihedralOPLS(), zero("", "", 0)},
	}[k]
}

// descriptor is the one description of a style. Its evaluator is in the header beside it, as link.h describes.
type descriptor struct {
	name, help string
	parameters string // of its coeff command; those in brackets may be left out
	example    string // values for them

	resolve func(values) coefficients // nil for a style with no force
	rest    func(values) float64      // of a bond or an angle; see Rest

	// These may be left out.
	check   func(values)         // refuses
	longest func(values) float64 // about the most that a bond stretches to, if that is not 1.25 × rest
	alarm   string               // why the evaluator raises one, as in fix.Alarm.Explain
}

// values are a type's, as the script gave them.
type values = []float64

// coefficients is a struct that is generated from an evaluator's header.
type coefficients interface{ evaluator() string }

func zero(parameters, example string, unit float64) descriptor {
	return descriptor{
		name: "zero", parameters: parameters, example: example,
		rest: func(v values) float64 { return v[0] * unit },
		help: "No force. With 'nocoeff', the coefficients are skipped.",
	}
}

// Manuals describes a kind's styles. Each example goes on to set the coefficients.
func Manuals(k Kind) (manuals []script.Manual) {
	for _, d := range descriptors(k) {
		m := script.Manual{
			Syntax:  d.name,
			Help:    d.help + "\n\n'" + strings.TrimSpace(k.String()+"_coeff TYPES "+d.parameters) + "'.",
			Example: strings.TrimSpace(d.name + "\n" + k.String() + "_coeff * " + d.example),
		}
		if d.resolve == nil {
			m.Syntax += " [nocoeff]"
		}
		manuals = append(manuals, m)
	}
	return manuals
}

// Style is a bond_style, angle_style or dihedral_style, with its coefficients.
type Style struct {
	descriptor
	Coefficients map[int][]float64 // by type

	kind    Kind
	noCoeff bool
}

// Name is the one that scripts use.
func (s *Style) Name() string { return s.name }

func (s *Style) set(linkType int, words []string) {
	if s.noCoeff {
		words = nil
	}
	v, most := (&script.Args{Words: words}).Floats(), len(strings.Fields(s.parameters))
	if len(v) > most || len(v) < most-strings.Count(s.parameters, "[") {
		script.Refuse("%s_style %s takes %d coefficients: %s", s.kind, s.name, most, s.parameters)
	}
	if s.check != nil {
		s.check(v)
	}
	s.Coefficients[linkType] = v
}

// Rest is the length, or the angle in radians, that a constraint on a type holds.
func (s *Style) Rest(k Kind, linkType int) (float64, error) {
	if s == nil || len(s.Coefficients[linkType]) == 0 {
		return 0, fmt.Errorf("%s_coeff %d is not set, so that type has no rest value", k, linkType)
	}
	return s.rest(s.Coefficients[linkType]), nil
}

// table has the evaluator's Coefficients for each type.
func (s *Style) table(types int) (evaluator string, table []float64) {
	for t := 1; t <= types; t++ {
		v, set := s.Coefficients[t]
		if !set {
			script.Refuse("%s_coeff %d is not set", s.kind, t)
		}
		c := s.resolve(v)
		evaluator, table = c.evaluator(), appendReals(table, reflect.ValueOf(c))
	}
	return evaluator, table
}

// appendReals takes a struct of reals and arrays of them.
func appendReals(table []float64, c reflect.Value) []float64 {
	for _, field := range c.Fields() {
		if field.CanFloat() {
			table = append(table, field.Float())
			continue
		}
		for _, element := range field.Seq2() {
			table = append(table, element.Float())
		}
	}
	return table
}

func (s *Style) longestBond() (longest float64) {
	if s == nil {
		return 0
	}
	for _, v := range s.Coefficients {
		if s.longest != nil {
			longest = max(longest, s.longest(v))
		} else if len(v) > 0 {
			longest = max(longest, 1.25*s.rest(v))
		}
	}
	return longest
}
