package lookup

import (
	"github.com/lmp-go/lmp-go/internal/script"
	"math"
)

// Global is one number for the whole system.
type Global struct {
	Header    string
	Integer   bool
	Extensive bool
	value     func() float64
}

// Value evaluates it.
func (g Global) Value() (float64, error) { return caught(g.value) }

// Global resolves a column of thermo output. Its value is normalized as thermo_modify says.
func (s *Scope) Global(word string) (Global, error) {
	return caught(func() (g Global) {
		if ref, ok := parseReference(word); ok {
			g = s.globalReference(ref, true)
			g.Header = word
		} else {
			g = s.keyword(word)
		}
		if plain := g.value; g.Extensive {
			g.value = func() float64 { return plain() / s.Norm() }
		}
		return g
	})
}

// Norm divides extensive values.
func (s *Scope) Norm() float64 {
	if chosen := s.Thermo.Normalize; chosen != nil && *chosen || chosen == nil && s.System.Units.Reduced() {
		return float64(max(1, s.System.Count))
	}
	return 1
}

// globalReference is not normalized. With padded, as in LAMMPS, an element beyond the end of a vector whose
// length changes is zero.
func (s *Scope) globalReference(ref reference, padded bool) Global {
	if len(ref.indices) == 0 && ref.kind == 'v' {
		return Global{value: func() float64 { return script.Must(s.Variables.Scalar(ref.id)) }}
	} else if len(ref.indices) == 0 {
		c := s.find(ref, AScalar)
		return Global{Extensive: c.Extensive&AScalar != 0, value: c.Scalar}
	}
	series := s.series(reference{ref.kind, ref.id, ref.indices[1:]})
	c := s.source(ref)
	grows := c == nil || c.Grows
	if grows {
		series.Length = math.MaxInt32
	}
	k := ref.index(series.Length)
	if c != nil && c.ExtensiveElement != nil && len(ref.indices) == 1 {
		series.Extensive = c.ExtensiveElement(k)
	}
	return Global{Extensive: series.Extensive, value: func() float64 {
		values := series.Values()
		if k >= len(values) && grows && (padded || len(values) == 0) {
			return 0
		}
		return values[ref.index(len(values))]
	}}
}

// Series is a global vector, or a column of a global array.
type Series struct {
	Extensive bool
	Values    func() []float64
	Length    int // if that is known without evaluating it
}

// Series resolves a reference to a vector, or else to one number, which it gives as a vector.
func (s *Scope) Series(word string, vector bool) Series {
	ref, ok := parseReference(word)
	if !ok {
		script.Refuse("%q is not a compute, a fix or a variable: c_ID, f_ID or v_name", word)
	}
	if vector {
		return s.series(ref)
	}
	g := s.globalReference(ref, true)
	return Series{g.Extensive, func() []float64 { return []float64{g.value()} }, 1}
}

func (s *Scope) series(ref reference) Series {
	switch {
	case len(ref.indices) > 1 || len(ref.indices) > 0 && ref.kind == 'v':
		script.Refuse("%c_%s has too many indices", ref.kind, ref.id)
	case ref.kind == 'v':
		return Series{Values: func() []float64 {
			value := script.Must(s.Variables.Formula(ref.id, s))
			if value.Vector == nil {
				script.Refuse("variable %s is not vector-style", ref.id)
			}
			return value.Vector
		}}
	case len(ref.indices) == 1:
		return s.arrayColumn(ref)
	}
	c := s.find(ref, AVector)
	return Series{c.Extensive&AVector != 0, c.Vector, c.Length}
}

func (s *Scope) arrayColumn(ref reference) Series {
	c := s.find(ref, AnArray)
	k := ref.index(c.Columns)
	return Series{c.Extensive&AnArray != 0, func() []float64 {
		rows := c.Array()
		column := make([]float64, len(rows))
		for at, row := range rows {
			column[at] = row[k]
		}
		return column
	}, c.Rows}
}
