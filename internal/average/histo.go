package average

import (
	"errors"
	"fmt"
	"math"

	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Histogram is fix ave/histo, or fix ave/histo/weight.
type Histogram struct {
	Schedule
	History
	File
	Group            system.Group
	Lo, Hi           float64
	Bins             int    // between Lo and Hi
	Beyond           string // ignore, end or extra
	PerAtom, Vectors bool
	Weighted         bool // the second input is the weight of the first

	// Both have the four statistics, and then the bins.
	sums, result []float64
}

// The statistics.
const (
	counted = iota
	missed
	least
	most
	statistics
)

// size counts the extra bins too.
func (f *Histogram) size() int { return f.Bins + 2*int(expr.Truth(f.Beyond == "extra")) }

func (f *Histogram) empty() []float64 {
	return append([]float64{least: 1e20, most: -1e20}, make([]float64, f.size())...)
}

// Begin checks the inputs and opens the file.
func (f *Histogram) Begin(id string) (err error) {
	for k := 0; err == nil && k < len(f.Inputs); k++ {
		if f.PerAtom {
			err = f.Scope.CheckPerAtom(f.Inputs[k])
		} else {
			_, err = globals{f.Scope, f.Vectors}.resolve(f.Inputs[k])
		}
	}
	if f.result = make([]float64, statistics+f.size()); err != nil {
		return err
	}
	return f.Open(f.Scope.System, "# Histogrammed data for fix "+id,
		"# TimeStep Number-of-bins Total-counts Missing-counts Min-value Max-value", "# Bin Coord Count Count/Total")
}

// bin counts from 1. The one after the last is for values that are missed.
func (f *Histogram) bin(value expr.Value) expr.Value {
	below, above, extra := 1, f.size(), int(expr.Truth(f.Beyond == "extra"))
	if f.Beyond == "ignore" {
		below, above = f.size()+1, f.size()+1
	}
	return expr.Build("ternary(a < b, d, ternary(a > c, e, clamp(floor((a-b)*f)+g, 1, h)))",
		value, f.Lo, f.Hi, below, above, 1/((f.Hi-f.Lo)/float64(f.Bins)), 1+extra, f.size())
}

func (f *Histogram) add(bin int, weight float64) {
	if bin > f.size() {
		f.sums[missed] += weight
		return
	}
	f.sums[counted] += weight
	f.sums[statistics+bin-1] += weight
}

func (f *Histogram) input(word string) (value expr.Value, err error) {
	if f.PerAtom {
		return f.Scope.Formula(word)
	}
	values, err := globals{f.Scope, f.Vectors}.values(word)
	return expr.Value{Vector: append([]float64{}, values...)}, err
}

func (f *Histogram) addGlobal(value, weight expr.Value) error {
	if f.Weighted && len(weight.Vector) != len(value.Vector) {
		return errors.New("the values and their weights differ in length")
	}
	for k, bin := range f.bin(value).Vector {
		if f.Weighted {
			weight.Number = weight.Vector[k]
		}
		if math.IsNaN(value.Vector[k]) {
			return errors.New("a value is not a number")
		}
		f.add(int(bin), weight.Number)
		f.sums[least], f.sums[most] = min(f.sums[least], value.Vector[k]), max(f.sums[most], value.Vector[k])
	}
	return nil
}

func (f *Histogram) addPerAtom(value, weight expr.Value) error {
	m, members := f.Scope.Machine(), formula.InGroup(f.Scope.System, f.Group)
	sums, err := m.SumsByBin(formula.Where(members, f.bin(value), 0), f.size()+1, weight, value)
	if err != nil {
		return err
	}
	for k, row := range sums {
		f.add(k+1, row[0])
	}
	ends, err := m.Maxima(members, -1e20, expr.Build("-a", value), value)
	f.sums[least], f.sums[most] = min(f.sums[least], -ends[0]), max(f.sums[most], ends[1])
	return err
}

// Sample implements fix.Sampler.
func (f *Histogram) Sample() (err error) {
	first, last := f.take()
	if first {
		f.sums = f.empty()
	}
	words, weight, add := f.Inputs, expr.Value{Number: 1}, f.addGlobal
	if f.PerAtom {
		add = f.addPerAtom
	}
	if f.Weighted {
		weight, err = f.input(words[1])
		words = words[:1]
	}
	for k := 0; err == nil && k < len(words); k++ {
		var value expr.Value
		if value, err = f.input(words[k]); err == nil {
			err = add(value, weight)
		}
	}
	if err != nil || !last {
		return err
	}
	if f.result, _, err = f.History.add(f.sums, combineHistograms); err != nil {
		return err
	}
	return f.write(f.text)
}

func combineHistograms(k int, a, b float64) float64 {
	switch k {
	case least:
		return min(a, b)
	case most:
		return max(a, b)
	}
	return a + b
}

func (f *Histogram) text() []byte {
	text, format := fmt.Appendf(nil, "%d %d", f.Scope.Clock.Step, f.size()), UsualFormat()
	for _, value := range f.result[:statistics] {
		text = append(text, " "+cformat.Exact(value)...)
	}
	rows, _ := f.Array()
	for k, row := range rows {
		text = appendValues(fmt.Appendf(text, "\n%d", k+1), format, row...)
	}
	return append(text, '\n')
}

// VectorLen implements compute.Vector.
func (*Histogram) VectorLen() int { return statistics }

// Vector implements compute.Vector.
func (f *Histogram) Vector() ([]float64, error) { return f.result[:statistics], nil }

// VectorIsExtensive implements compute.Vector.
func (*Histogram) VectorIsExtensive() bool { return false }

// ArraySize implements compute.Array.
func (f *Histogram) ArraySize() (rows, columns int) { return f.size(), 3 }

// Array has the centre of each bin, its count and its share of the total.
func (f *Histogram) Array() (rows [][]float64, _ error) {
	width := (f.Hi - f.Lo) / float64(f.Bins)
	for k, count := range f.result[statistics:] {
		centre := f.Lo + (float64(k)+0.5-expr.Truth(f.Beyond == "extra"))*width
		if rows = append(rows, []float64{max(f.Lo, min(centre, f.Hi)), count, 0}); f.result[counted] != 0 {
			rows[k][2] = count / f.result[counted]
		}
	}
	return rows, nil
}

// ArrayIsExtensive implements compute.Array.
func (*Histogram) ArrayIsExtensive() bool { return false }
