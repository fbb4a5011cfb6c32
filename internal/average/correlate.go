package average

import (
	"fmt"
	"slices"
	"strings"
)

// Correlate is fix ave/correlate. Its Schedule has a window for each sample.
type Correlate struct {
	Schedule
	File
	Lags      int
	Output    int64  // steps between results
	Type      string // auto, upper, lower, auto/upper, auto/lower, full or first
	Running   bool
	Prefactor float64

	pairs        [][2]int    // of inputs: the earlier and the later
	recent       [][]float64 // the newest sample first
	sums, result [][]float64 // by lag: the steps, the count, and then each pair
}

// Begin checks the inputs and opens the file.
func (f *Correlate) Begin(id string) error {
	if _, _, err := (globals{scope: f.Scope}).describe(f.Inputs); err != nil {
		return err
	}
	names := []string{"# Index TimeDelta Ncount"}
	for i, earlier := range f.Inputs {
		for j, later := range f.Inputs {
			kind := map[bool]string{i == j: "auto", i < j: "upper", i > j: "lower"}[true]
			if f.Type == "full" || f.Type == "first" && i == 0 || strings.Contains(f.Type, kind) {
				f.pairs, names = append(f.pairs, [2]int{i, j}), append(names, earlier+"*"+later)
			}
		}
	}
	f.sums, f.result = f.emptyTable(), f.emptyTable()
	return f.Open(f.Scope.System, "# Time-correlated data for fix "+id, "# Timestep Number-of-time-windows", strings.Join(names, " "))
}

func (f *Correlate) emptyTable() [][]float64 {
	rows := rowsOf(make([]float64, f.Lags*(2+len(f.pairs))), 2+len(f.pairs))
	for lag, row := range rows {
		row[0] = float64(lag) * float64(f.Every)
	}
	return rows
}

// Prepare implements fix.Fix. No sample is correlated across a gap in the steps.
func (f *Correlate) Prepare() error {
	if f.broken() {
		f.recent = nil
	}
	return f.Schedule.Prepare()
}

// Period implements compute.Periodic.
func (f *Correlate) Period() int64 { return f.Output }

// Sample implements fix.Sampler.
func (f *Correlate) Sample() error {
	step := f.Scope.Clock.Step
	if f.take(); step < f.Start {
		return nil
	}
	sample, err := globals{scope: f.Scope}.table(f.Inputs)
	if err != nil {
		return err
	}
	f.recent = slices.Insert(f.recent[:min(len(f.recent), f.Lags-1)], 0, sample)
	if f.accumulate(); step%f.Output != 0 {
		return nil
	}
	for lag, sums := range f.sums {
		f.result[lag] = slices.Clone(sums)
		for k := 2; k < len(sums); k++ {
			f.result[lag][k] = f.Prefactor * sums[k] / max(1, sums[1])
		}
	}
	if !f.Running {
		f.sums, f.recent = f.emptyTable(), f.recent[:1]
		f.accumulate()
	}
	return f.write(f.text)
}

func (f *Correlate) accumulate() {
	for lag, earlier := range f.recent {
		f.sums[lag][1]++
		for k, pair := range f.pairs {
			f.sums[lag][2+k] += earlier[pair[0]] * f.recent[0][pair[1]]
		}
	}
}

func (f *Correlate) text() []byte {
	text, format := fmt.Appendf(nil, "%d %d\n", f.Scope.Clock.Step, f.Lags), UsualFormat()
	for lag, row := range f.result {
		if text = fmt.Appendf(text, "%d %.0f %.0f", lag+1, row[0], row[1]); row[1] > 0 {
			text = appendValues(text, format, row[2:]...)
		} else {
			text = append(text, strings.Repeat(" 0.0", len(f.pairs))...)
		}
		text = append(text, '\n')
	}
	return text
}

// ArraySize implements compute.Array.
func (f *Correlate) ArraySize() (rows, columns int) { return f.Lags, 2 + len(f.pairs) }

// Array implements compute.Array.
func (f *Correlate) Array() ([][]float64, error) { return f.result, nil }

// ArrayIsExtensive implements compute.Array.
func (*Correlate) ArrayIsExtensive() bool { return false }
