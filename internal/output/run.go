package output

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/quantity"
)

// Run is everything that one run writes. It implements engine.Output.
type Run struct {
	Log      *Log
	Scope    *quantity.Scope
	Thermo   *Thermo
	Interval Interval // of thermo rows
	Dumps    []*Dump
	Restarts []Checkpoint
	Watchers []Watcher
	Pending  func() bool                                        // a watcher has something to do
	Volume   bool                                               // the box can change, which adds a column to the usual rows
	Record   func(step int64, names []string, values []float64) // is shown each thermo row; it may be nil

	table      thermoTable
	names      []string
	values     []float64 // of the last row
	nextThermo int64
}

// Watcher is called on every rank a few times a second, and says whether the run should stop. The
// run then takes one more step, so that it can end with a row of thermo output.
type Watcher func() (stop bool, err error)

// Checkpoint is a restart file that is written during a run.
type Checkpoint interface {
	// Start comes before a run's first step.
	Start() error
	// Next is the first step after the present one at which it is written.
	Next() int64
	Write() error
}

// Start writes the header, and the output of the first step.
func (r *Run) Start() (err error) {
	s := r.Scope.System
	if r.table, err = r.Thermo.table(r.Scope, r.Volume); err != nil {
		return err
	}
	r.keepValues()
	for _, d := range r.Dumps {
		if err := d.Start(); err != nil {
			return fmt.Errorf("dump %s: %w", d.ID, err)
		}
		step := s.Clock.Step
		onInterval := d.Interval.Variable == "" && step%d.Interval.Steps == 0
		if err := r.dump(d, onInterval && step != d.last || d.First && d.frames == 0); err != nil {
			return err
		}
	}
	for _, c := range r.Restarts {
		if err := c.Start(); err != nil {
			return err
		}
	}

	memory := s.Comm.Each(s.Atoms.Device().Counters().Memory)
	var total int64
	for _, bytes := range memory {
		total += bytes
	}
	r.Log.Printf("Per MPI rank memory allocation (min/avg/max) = %.4g | %.4g | %.4g Mbytes\n%s", gpuaccel.Megabytes(slices.Min(memory)),
		gpuaccel.Megabytes(total)/float64(len(memory)), gpuaccel.Megabytes(slices.Max(memory)), r.table.header())
	return r.thermo()
}

// keepValues notes each value as it is printed, since a random one cannot be asked for twice.
func (r *Run) keepValues() {
	r.names, r.values = nil, make([]float64, len(r.table.columns))
	for k, c := range r.table.columns {
		r.names = append(r.names, c.Header)
		r.table.columns[k].Value = func() (_ float64, err error) {
			r.values[k], err = c.Value()
			return r.values[k], err
		}
	}
}

// Next implements engine.Output.
func (r *Run) Next() (step int64, tally bool) {
	step = r.nextThermo
	for _, d := range r.Dumps {
		step = min(step, d.next)
	}
	for _, c := range r.Restarts {
		step = min(step, c.Next())
	}
	perAtom := r.Scope.System.Demands.PerAtomTally || r.Scope.System.Demands.Neighbors
	return step, step == r.nextThermo || slices.ContainsFunc(r.Dumps, func(d *Dump) bool { return d.next == step && (perAtom || d.needsTally()) })
}

// Write implements engine.Output.
func (r *Run) Write(watch bool, rebuild func() error) error {
	step := r.Scope.Clock.Step
	for _, d := range r.Dumps {
		if d.next == step {
			if err := r.dump(d, true); err != nil {
				return err
			}
		}
	}
	if step == r.nextThermo || step == r.Scope.Clock.Run.Last {
		if err := r.thermo(); err != nil {
			return err
		}
	}
	if watch {
		if err := r.watch(); err != nil {
			return err
		}
	}
	for _, c := range r.Restarts {
		if c.Next() != step {
			continue
		}
		if err := rebuild(); err != nil {
			return err
		}
		if err := c.Write(); err != nil {
			return err
		}
	}
	return nil
}

// HasNews implements engine.Output.
func (r *Run) HasNews() bool {
	return r.Pending() || slices.ContainsFunc(r.Dumps, func(d *Dump) bool { return d.file.ownErr() != nil })
}

func (r *Run) watch() error {
	clock := r.Scope.Clock

	for _, d := range r.Dumps { // the next frame may be hours away
		if err := d.file.Err(); err != nil {
			return err
		}
	}
	for _, watcher := range r.Watchers {
		if stop, err := watcher(); err != nil {
			return err
		} else if stop {
			clock.Run.Last = min(clock.Run.Last, clock.Step+1)
			r.nextThermo = min(r.nextThermo, clock.Run.Last)
		}
	}
	return nil
}

// Conclude makes every dump write the present step, as the end of a minimization does.
func (r *Run) Conclude() {
	for _, d := range r.Dumps {
		d.next = r.Scope.Clock.Step
	}
}

func (r *Run) dump(d *Dump, due bool) (err error) {
	step := r.Scope.Clock.Step
	if due && step >= d.Delay {
		if err := d.Write(); err != nil {
			return err
		}
	}
	d.next, err = d.Interval.after(step, r.Scope)
	return err
}

func (r *Run) thermo() error {
	clock := r.Scope.Clock
	row, err := r.table.row(clock.Step)
	if s := r.Scope.System; errors.Is(err, errBlownUp) {
		return fmt.Errorf("%w. The fastest is particle %d", err, s.Atoms.Extreme(s.Atoms.V, s.Comm.Largest))
	} else if err != nil {
		return err
	}
	if r.Log.Send(row, true, true); r.Record != nil {
		r.Record(clock.Step, r.names, r.values)
	}
	if clock.Step == clock.Run.Last {
		r.Log.Send(r.table.footer(), true, true)
		return r.Log.Err()
	}
	if r.nextThermo, err = r.Interval.after(clock.Step, r.Scope); err != nil {
		return err
	}
	r.nextThermo = min(r.nextThermo, clock.Run.Last)
	return r.Log.Err()
}

// Finish waits for the dumps, so that the next command finds their files whole.
func (r *Run) Finish() error {
	for _, d := range r.Dumps {
		if err := d.file.Wait(); err != nil {
			return fmt.Errorf("dump %s: %w", d.ID, err)
		}
	}
	return nil
}

// Lost implements engine.Output.
func (r *Run) Lost(cause error) error {
	if r.Thermo.Lost == "error" {
		return cause
	}
	if r.Thermo.Lost == "warn" && !r.Thermo.warnedOfLoss {
		r.Thermo.warnedOfLoss = true
		r.Log.Warn("%v", cause)
	}
	return nil
}
