package output

import (
	"math"

	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

const never = math.MaxInt64

// Interval is every N steps, or the steps that a variable names one after another.
type Interval struct {
	Steps    int64 // zero for never
	Variable string
}

// ReadInterval reads N or v_name.
func ReadInterval(a *script.Args, least int64) Interval {
	if a.AtVariable() && a.Peek() != "v_" {
		return Interval{Variable: a.VariableName()}
	}
	return Interval{Steps: a.Int64Within(least, script.LastStep)}
}

// After is the first step of the interval after the given one.
func (i Interval) After(step int64, scope *lookup.Scope) int64 {
	if i == (Interval{}) {
		return never
	} else if i.Variable == "" {
		return (step/i.Steps + 1) * i.Steps
	}
	next := min(script.Must(scope.Variables.Scalar(i.Variable)), 1<<62)
	if int64(next) <= step {
		script.Refuse("variable %s gives step %g for the next output, which is not after step %d",
			i.Variable, next, step)
	}
	return int64(next)
}

func (i Interval) divides(step int64) bool { return i.Steps > 0 && step%i.Steps == 0 }

// Periodic is a Checkpoint that is written at an interval.
type Periodic struct {
	Interval Interval
	Scope    *lookup.Scope
	Save     func()
	next     int64
}

// Start implements Checkpoint.
func (p *Periodic) Start() { p.next = p.Interval.After(p.Scope.Clock.Step, p.Scope) }

// Next implements Checkpoint.
func (p *Periodic) Next() int64 { return p.next }

// Write implements Checkpoint.
func (p *Periodic) Write() {
	p.Save()
	p.Start()
}
