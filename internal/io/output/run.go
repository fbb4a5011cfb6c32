package output

import (
	"fmt"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Run is everything that one run writes. It implements engine.Output, and its methods may also refuse.
type Run struct {
	Scope    *lookup.Scope
	Thermo   *Thermo
	Dumps    *Dumps
	Restarts []Checkpoint
	Watchers []Watcher
	Pending  func() bool // a watcher has something to do
	Volume   bool        // the box can change, which adds a column to the usual rows
	// Record is shown each thermo row. It may be nil.
	Record func(step int64, names []string, values []float64)

	table      thermoTable
	nextThermo int64
}

// Watcher is called on every rank a few times a second, and says whether the run should stop. The
// run then takes one more step, so that it can end with a row of thermo output.
type Watcher func() (stop bool)

// Checkpoint is a restart file that is written during a run.
type Checkpoint interface {
	// Start comes before a run's first step.
	Start()
	// Next is the first step after the present one at which it is written.
	Next() int64
	Write()
}

// Start writes the header, and the output of the first step.
func (r *Run) Start() {
	step := r.Scope.Clock.Step
	r.table = r.Thermo.table(r.Scope, r.Volume)
	for _, d := range r.Dumps.list {
		blame("dump "+d.id, d.start())
		d.visit(d.interval.divides(step) && step != d.last || d.first && d.frames == 0)
	}
	for _, c := range r.Restarts {
		c.Start()
	}
	memory := ""
	if !r.Scope.Clock.Run.GoesOn {
		memory = r.memoryLine()
	}
	r.Scope.Log.Printf("%s%s", memory, r.table.header())
	r.thermo()
}

func (r *Run) memoryLine() string {
	s := r.Scope.System
	memory := s.Comm.Each(s.Atoms.Device().Counters().Memory)
	var total int64
	for _, bytes := range memory {
		total += bytes
	}
	mb := gpuaccel.Megabytes
	return fmt.Sprintf("Per MPI rank memory allocation (min/avg/max) = %.4g | %.4g | %.4g Mbytes\n",
		mb(slices.Min(memory)), mb(total)/float64(len(memory)), mb(slices.Max(memory)))
}

// Next implements engine.Output.
func (r *Run) Next() (step int64, tally bool) {
	step = r.nextThermo
	for _, d := range r.Dumps.list {
		step = min(step, d.next)
	}
	for _, c := range r.Restarts {
		step = min(step, c.Next())
	}
	perAtom := r.Scope.System.Demands.PerAtomTally || r.Scope.System.Demands.Neighbors
	needsTally := func(d *dump) bool { return d.next == step && (perAtom || d.needsTally()) }
	return step, step == r.nextThermo || slices.ContainsFunc(r.Dumps.list, needsTally)
}

// Foresee implements engine.Output.
func (r *Run) Foresee(step int64, needs *system.Needs) {
	switch step {
	case r.Scope.Clock.Run.First: // a column may not be valid until Start, which says what is wrong
		_ = script.Catch(func() { needs.Include(r.Thermo.table(r.Scope, r.Volume).needs) })
	case r.nextThermo:
		needs.Include(r.table.needs)
	}
}

// Write implements engine.Output.
func (r *Run) Write(watch bool, rebuild func()) {
	step := r.Scope.Clock.Step
	for _, d := range r.Dumps.list {
		if d.next == step {
			d.visit(true)
		}
	}
	if step == r.nextThermo || step == r.Scope.Clock.Run.Last {
		r.thermo()
	}
	if watch {
		r.watch()
	}
	for _, c := range r.Restarts {
		if c.Next() == step {
			rebuild()
			c.Write()
		}
	}
}

// HasNews implements engine.Output.
func (r *Run) HasNews() bool {
	return r.Pending() || slices.ContainsFunc(r.Dumps.list, func(d *dump) bool { return d.file.ownErr() != nil })
}

func (r *Run) watch() {
	clock := r.Scope.Clock
	for _, d := range r.Dumps.list { // the next frame may be hours away
		script.Check(d.file.err())
	}
	for _, watcher := range r.Watchers {
		if watcher() {
			clock.Run.EndBy(clock.Step + 1)
			r.nextThermo = min(r.nextThermo, clock.Run.Last)
		}
	}
}

// Conclude makes every dump write the present step, as the end of a minimization does.
func (r *Run) Conclude() {
	for _, d := range r.Dumps.list {
		d.next = r.Scope.Clock.Step
	}
}

func (r *Run) thermo() {
	clock := r.Scope.Clock
	r.Scope.Log.Printf("%s", r.table.row(clock.Step))
	if r.Record != nil {
		r.Record(clock.Step, r.table.names, r.table.values)
	}
	if clock.Step == clock.Run.Last {
		r.Scope.Log.Printf("%s", r.table.footer())
	} else {
		r.nextThermo = min(r.Thermo.interval.After(clock.Step, r.Scope), clock.Run.Last)
	}
	script.Check(r.Scope.Log.Err())
}

// Finish waits for the dumps, so that the next command finds their files whole.
func (r *Run) Finish() {
	for _, d := range r.Dumps.list {
		blame("dump "+d.id, d.file.wait())
	}
}

// Lost implements engine.Output.
func (r *Run) Lost(cause error) error {
	t := r.Thermo
	if t.lost == "warn" && !t.warnedOfLoss {
		r.Scope.Log.Warn("%v", cause)
		t.warnedOfLoss = true
	}
	return either(t.lost == "warn" || t.lost == "ignore", nil, cause)
}

// blame is script.Check, with the source of the error before it.
func blame(source string, err error) {
	if err != nil {
		script.Refuse("%s: %w", source, err)
	}
}
