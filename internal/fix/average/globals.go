package average

import (
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

// globals are inputs that are each one number, or each a vector.
type globals struct {
	scope   *lookup.Scope
	vectors bool
}

func modeManual() [3]string { return [3]string{"mode scalar|vector", "scalar", "what each input is"} }

// readWords reads inputs whose wildcards must wait for the keywords.
func readWords(d fix.Definition) []string { return append([]string{d.Word()}, d.UntilKeyword()...) }

// expand spreads wildcards over elements in mode scalar, and over columns in mode vector.
func (g globals) expand(words []string) []string {
	kind := lookup.AVector
	if g.vectors {
		kind = lookup.AnArray
	}
	words = g.scope.ExpandOver(words, kind)
	for _, word := range words {
		if name, ok := strings.CutPrefix(word, "v_"); ok {
			name, _, indexed := strings.Cut(name, "[")
			requireVariable(g.scope, name, g.vectors || indexed)
		}
	}
	return words
}

func requireVariable(s *lookup.Scope, name string, vector bool) {
	if style := s.Variables.Style(name); style == "" {
		script.Check(&script.Undefined{Kind: "variable", ID: name})
	} else if style == "atom" || vector != (style == "vector") {
		script.Refuse("variable %s has style %s, which does not fit here", name, style)
	}
}

func (g globals) values(word string) []float64 { return g.scope.Series(word, g.vectors).Values() }

// table has a column for each input, and is laid out by rows.
func (g globals) table(words []string) (table []float64) {
	for k, word := range words {
		column := g.values(word)
		if k == 0 {
			table = make([]float64, len(column)*len(words))
		} else if len(column)*len(words) != len(table) {
			script.Refuse("%s and %s differ in length", words[0], word)
		}
		for row, value := range column {
			table[row*len(words)+k] = value
		}
	}
	return table
}

// describe checks the inputs, and says which are extensive and how many rows are known to come.
func (g globals) describe(words []string) (extensive []bool, rows int) {
	for _, word := range words {
		series := g.scope.Series(word, g.vectors)
		if rows > 0 && series.Length > 0 && series.Length != rows {
			script.Refuse("%s differs in length from the inputs before it", word)
		}
		extensive, rows = append(extensive, series.Extensive), max(rows, series.Length)
	}
	return extensive, rows
}

// tableOutput gives values by rows, of which there may come more: as a vector for one column, and else an array.
func tableOutput(values *[]float64, extensive []bool) lookup.Source {
	columns := len(extensive)
	out := lookup.Source{Grows: true}
	out.Refresh = func(s *lookup.Source) { s.Length, s.Rows = len(*values), len(*values)/columns }
	if columns == 1 {
		out.Vector = func() []float64 { return *values }
	} else {
		out.Array, out.Columns = func() [][]float64 { return rowsOf(*values, columns) }, columns
	}
	if !slices.Contains(extensive, false) {
		out.Extensive = lookup.AVector | lookup.AnArray
	}
	return out
}
