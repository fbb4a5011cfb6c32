package average

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/compute/peratom"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

func correlateStyle() fix.Style {
	return fix.Style{
		Syntax: "ave/correlate NEVERY NREPEAT NFREQ INPUT... [KEYWORD VALUES]...", New: newCorrelation,
		Example: "ave/correlate 2 5 10 c_thermo_press[4] ave running",
		Help:    "Correlates global values over NREPEAT lags.",
		Keywords: withFileManual(script.Keywords{
			{"type auto|upper|lower|auto/upper|auto/lower|full|first", "auto", "which pairs of inputs to correlate"},
			{"ave one|running", "one", "start afresh after each result, or go on"},
			{"prefactor VALUE", "1", "multiplies the results"},
			startManual(),
		}...),
	}
}

type correlation struct {
	schedule
	file
	lags      int
	period    int64 // of the results
	running   bool
	prefactor float64

	pairs        [][2]int    // of inputs: the earlier and the later
	recent       [][]float64 // the newest sample first
	sums, result [][]float64 // by lag: the steps, the count, and then each pair
}

func newCorrelation(d fix.Definition) fix.Fix {
	f := &correlation{schedule: readSingles(d), lags: d.RowCount(), period: readSteps(d)}
	inputs, kinds := globals{scope: d.Scope}, ""
	f.inputs = inputs.expand(readWords(d))
	d.Keywords(f.withFile(d, script.Readers{
		"type":      func() { kinds = d.Choice("auto", "upper", "lower", "auto/upper", "auto/lower", "full", "first") },
		"ave":       func() { f.running = d.Choice("one", "running") == "running" },
		"start":     func() { f.start = d.Step() },
		"prefactor": func() { f.prefactor = d.Float() },
	}))
	if f.period%f.every != 0 || !f.running && int64(f.lags-1)*f.every > f.period {
		script.Refuse("NFREQ must be a multiple of NEVERY, and with ave one at least NEVERY times (NREPEAT - 1)")
	}
	peratom.CheckBins(f.lags, 2+len(f.inputs)*len(f.inputs))
	inputs.describe(f.inputs)
	names := []string{"# Index TimeDelta Ncount"}
	for i, earlier := range f.inputs {
		for j, later := range f.inputs {
			kind := []string{"upper", "auto", "lower"}[1+cmp.Compare(i, j)]
			if kinds == "full" || kinds == "first" && i == 0 || strings.Contains(kinds, kind) {
				f.pairs, names = append(f.pairs, [2]int{i, j}), append(names, earlier+"*"+later)
			}
		}
	}
	f.sums, f.result = f.emptyTable(), f.emptyTable()
	f.open(d, "# Time-correlated data for fix "+d.ID, "# Timestep Number-of-time-windows", strings.Join(names, " "))

	hooks := f.hooks(f.sample, lookup.Source{
		Array: func() [][]float64 { return f.result }, Rows: f.lags, Columns: 2 + len(f.pairs),
	})
	hooks.Output.Period = f.period
	hooks.Prepare = func() {
		if f.broken() { // no sample is correlated across a gap in the steps
			f.recent = nil
		}
		f.prepare()
	}
	return hooks
}

func (f *correlation) emptyTable() [][]float64 {
	rows := rowsOf(make([]float64, f.lags*(2+len(f.pairs))), 2+len(f.pairs))
	for lag, row := range rows {
		row[0] = float64(lag) * float64(f.every)
	}
	return rows
}

func (f *correlation) sample() {
	f.take()
	if f.Clock.Step < f.start {
		return
	}
	sample := globals{scope: f.Scope}.table(f.inputs)
	f.recent = slices.Insert(f.recent[:min(len(f.recent), f.lags-1)], 0, sample)
	f.accumulate()
	if f.Clock.Step%f.period != 0 {
		return
	}
	for lag, sums := range f.sums {
		f.result[lag] = slices.Clone(sums)
		for k := 2; k < len(sums); k++ {
			f.result[lag][k] = f.prefactor * sums[k] / max(1, sums[1])
		}
	}
	if !f.running {
		f.sums, f.recent = f.emptyTable(), f.recent[:1]
		f.accumulate()
	}
	f.write(f.text)
}

func (f *correlation) accumulate() {
	for lag, earlier := range f.recent {
		f.sums[lag][1]++
		for k, pair := range f.pairs {
			f.sums[lag][2+k] += earlier[pair[0]] * f.recent[0][pair[1]]
		}
	}
}

func (f *correlation) text() []byte {
	text, format := fmt.Appendf(nil, "%d %d\n", f.Clock.Step, f.lags), usualFormat()
	for lag, row := range f.result {
		text = fmt.Appendf(text, "%d %.0f %.0f", lag+1, row[0], row[1])
		if row[1] > 0 {
			text = appendValues(text, format, row[2:]...)
		} else {
			text = append(text, strings.Repeat(" 0.0", len(f.pairs))...)
		}
		text = append(text, '\n')
	}
	return text
}
