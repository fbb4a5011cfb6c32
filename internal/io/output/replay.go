package output

import (
	"fmt"

	"github.com/lmp-go/lmp-go/internal/script"
)

// Replay is the output of a rerun, in which each frame is a run of no steps. It implements engine.Output.
type Replay struct {
	*Run
	Final   bool // the present frame is the last
	started bool
}

// Start writes what is due at the present frame. Only the first has a header.
func (r *Replay) Start() {
	clock := r.Scope.Clock
	step := clock.Step
	if !r.Final { // or this row would close the table
		clock.Run.Last = never
		defer func() { clock.Run.Last = step }()
	}
	if !r.started {
		r.started = true
		r.Run.Start()
		return
	}
	for _, d := range r.Dumps.list {
		if d.interval.names(step, d.next) {
			blame(fmt.Sprint("step ", step), script.Catch(func() { d.visit(true) }))
		}
	}
	if r.Final || r.Thermo.interval.names(step, r.nextThermo) {
		r.thermo()
	}
}

// names reports whether output is due at a step that was jumped to.
func (i Interval) names(step, next int64) bool {
	return i.Variable != "" && step >= next || i.divides(step)
}
