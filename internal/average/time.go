package average

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/quantity"
)

// globals are inputs that are each one number, or each a vector.
type globals struct {
	scope   *quantity.Scope
	vectors bool
}

// resolve gives either kind as a vector.
func (g globals) resolve(word string) (quantity.Series, error) {
	if g.vectors {
		return g.scope.Series(word)
	}
	scalar, err := g.scope.Scalar(word)
	return quantity.Series{Extensive: scalar.Extensive, Length: 1, Values: func() ([]float64, error) {
		value, err := scalar.Value()
		return []float64{value}, err
	}}, err
}

func (g globals) values(word string) ([]float64, error) {
	series, err := g.resolve(word)
	if err != nil {
		return nil, err
	}
	return series.Values()
}

// table has a column for each input, and is laid out by rows.
func (g globals) table(words []string) (table []float64, err error) {
	for k, word := range words {
		column, err := g.values(word)
		if k == 0 {
			table = make([]float64, len(column)*len(words))
		}
		if err == nil && len(column)*len(words) != len(table) {
			err = fmt.Errorf("%s and %s differ in length", words[0], word)
		}
		if err != nil {
			return nil, err
		}
		for row, value := range column {
			table[row*len(words)+k] = value
		}
	}
	return table, nil
}

// describe checks the inputs, and says which are extensive and how many rows are known to come.
func (g globals) describe(words []string) (extensive []bool, rows int, err error) {
	for _, word := range words {
		series, err := g.resolve(word)
		if err == nil && rows > 0 && series.Length > 0 && series.Length != rows {
			err = fmt.Errorf("%s differs in length from the inputs before it", word)
		}
		if err != nil {
			return nil, 0, err
		}
		extensive, rows = append(extensive, series.Extensive), max(rows, series.Length)
	}
	return extensive, rows, nil
}

// table is output with a column for each input: a vector if there is one input, and else an array.
type table struct {
	values    []float64 // by rows
	extensive []bool    // by column
}

func (t *table) Gives(kind compute.Kind) bool {
	return kind == compute.AVector && len(t.extensive) == 1 || kind == compute.AnArray && len(t.extensive) > 1
}
func (t *table) VectorLen() int             { return len(t.values) }
func (t *table) Vector() ([]float64, error) { return t.values, nil }
func (t *table) VectorIsExtensive() bool    { return !slices.Contains(t.extensive, false) }
func (t *table) ArraySize() (rows, columns int) {
	return len(t.values) / len(t.extensive), len(t.extensive)
}
func (t *table) Array() ([][]float64, error) { return rowsOf(t.values, len(t.extensive)), nil }
func (t *table) ArrayIsExtensive() bool      { return t.VectorIsExtensive() }

// Time is fix ave/time.
type Time struct {
	Schedule
	History
	File
	table
	Vectors bool         // mode vector
	Off     map[int]bool // inputs whose last sample stands for their average
	Format  cformat.Format

	sums  []float64
	wrote bool
}

// Begin checks the inputs and opens the file.
func (f *Time) Begin(id string) (err error) {
	var rows int
	if f.extensive, rows, err = (globals{f.Scope, f.Vectors}).describe(f.Inputs); err != nil {
		return err
	}
	f.values = make([]float64, rows*len(f.Inputs))
	names := strings.Join(f.Inputs, " ")
	titles := []string{"# Time-averaged data for fix " + id, "# TimeStep " + names}
	if f.Vectors {
		titles = append(titles[:1], "# TimeStep Number-of-rows", "# Row "+names)
	} else {
		f.Titles[2] = nil
	}
	if f.isYAML() {
		titles = append(titles, "---")
	}
	return f.Open(f.Scope.System, titles...)
}

func (f *Time) isYAML() bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(f.Path)))
}

// Sample implements fix.Sampler.
func (f *Time) Sample() error {
	sample, err := globals{f.Scope, f.Vectors}.table(f.Inputs)
	first, last := f.take()
	if first {
		f.sums = make([]float64, len(sample))
	}
	if err == nil && len(sample) != len(f.sums) {
		err = fmt.Errorf("the length of %s has changed within an average", f.Inputs[0])
	}
	for k := 0; err == nil && k < len(sample); k++ {
		f.sums[k] += sample[k]
	}
	if err != nil || !last {
		return err
	}
	for k := range f.sums {
		f.sums[k] /= float64(f.Repeat)
	}
	if f.values, _, err = f.mean(f.sums); err != nil {
		return err
	}
	for k := range sample {
		if f.Off[k%len(f.Inputs)] {
			f.values[k] = sample[k]
		}
	}
	if f.isYAML() {
		return f.write(f.yaml)
	}
	return f.write(f.text)
}

func (f *Time) text() []byte {
	text, rows := fmt.Append(nil, f.Scope.Clock.Step), rowsOf(f.values, len(f.Inputs))
	if !f.Vectors {
		return append(appendValues(text, f.Format, f.values...), '\n')
	}
	text = fmt.Appendf(text, " %d\n", len(rows))
	for k, row := range rows {
		text = append(appendValues(fmt.Append(text, k+1), f.Format, row...), '\n')
	}
	return text
}

func (f *Time) yaml() (text []byte) {
	step, names, lead := f.Scope.Clock.Step, f.Inputs, ""
	if !f.Vectors {
		names, lead = append([]string{"Step"}, names...), fmt.Sprint(step, ", ")
	}
	if !f.wrote || f.Overwrite {
		text = fmt.Appendf(text, "keywords: ['%s', ]\ndata:\n", strings.Join(names, "', '"))
	}
	if f.wrote = true; f.Vectors {
		text = fmt.Appendf(text, "  %d:\n", step)
	}
	for _, row := range rowsOf(f.values, len(f.Inputs)) {
		text = append(text, "  - ["+lead...)
		for _, value := range row {
			text = append(text, cformat.Exact(value)+", "...)
		}
		text = append(text, "]\n"...)
	}
	return text
}

// Gives implements compute.Selective.
func (f *Time) Gives(kind compute.Kind) bool {
	if f.Vectors {
		return f.table.Gives(kind)
	}
	return kind == compute.AScalar && len(f.Inputs) == 1 || kind == compute.AVector && len(f.Inputs) > 1
}

// Scalar implements compute.Scalar.
func (f *Time) Scalar() (float64, error) { return f.values[0], nil }

// ScalarIsExtensive implements compute.Scalar.
func (f *Time) ScalarIsExtensive() bool { return f.extensive[0] }

// ElementIsExtensive implements compute.MixedVector.
func (f *Time) ElementIsExtensive(k int) bool { return f.extensive[k%len(f.extensive)] }

// LengthChanges implements compute.Growing.
func (f *Time) LengthChanges() bool { return f.Vectors }

// Vector is fix vector.
type Vector struct {
	Schedule
	table
	Most int // rows that are kept, or zero for all
}

// Begin checks the inputs.
func (f *Vector) Begin() (err error) {
	f.extensive, _, err = globals{scope: f.Scope}.describe(f.Inputs)
	return err
}

// Sample implements fix.Sampler.
func (f *Vector) Sample() error {
	f.take()
	row, err := globals{scope: f.Scope}.table(f.Inputs)
	if f.values = append(f.values, row...); f.Most > 0 {
		f.values = f.values[max(0, len(f.values)-f.Most*len(row)):]
	}
	return err
}

// LengthChanges implements compute.Growing.
func (*Vector) LengthChanges() bool { return true }
