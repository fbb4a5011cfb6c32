package output

import (
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// threshold keeps the particles whose attribute passes a test.
type threshold struct {
	attribute string
	passes    func(value, limit float64) bool
	limit     float64
	toLast    bool               // the limit is each particle's value at the last frame
	last      *atom.Field[int64] // the bits of doubles, in any precision
}

func (d *dump) readThreshold(a *script.Args) {
	if a.Accept("none") {
		d.clearThresholds()
		return
	}
	t := &threshold{attribute: a.Word(), passes: a.Comparison(), toLast: a.Accept("LAST")}
	if !t.toLast {
		t.limit = a.Float()
	}
	d.thresholds = append(d.thresholds, t)
}

func (d *dump) clearThresholds() {
	for _, t := range d.thresholds {
		if t.last != nil {
			t.last.Unregister()
		}
	}
	d.thresholds = nil
}

func (t *threshold) filter(scope *lookup.Scope, rows []int32) []int32 {
	value := perAtom(scope, t.attribute)
	if !t.toLast {
		return slices.DeleteFunc(rows, func(i int32) bool { return !t.passes(value(int(i)), t.limit) })
	}
	if t.last == nil {
		t.last = atom.Register(scope.System.Atoms, gpuaccel.Int64, atom.Owned, int64(0))
		t.remember(value)
	}
	last := raw.View[float64](t.last.Read())
	rows = slices.DeleteFunc(rows, func(i int32) bool { return !t.passes(value(int(i)), last[i]) })
	t.remember(value)
	return rows
}

func (t *threshold) remember(value func(i int) float64) {
	last := raw.View[float64](t.last.Edit())
	for i := range last {
		last[i] = value(i)
	}
	t.last.Device() // a run takes the device's copy to be current
}
