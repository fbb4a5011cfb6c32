package interp

import (
	"slices"
	"time"

	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/io/output"
)

// A rebuild of the lists changes later bits. So a script that must stop, for a signal or a timeout, first goes on to a
// step on which it rebuilds and sorts anyway, and leaves its checkpoint there. These bound the wait.
const (
	longestWait    = time.Second / 4
	fewestSteps    = 20
	longestForSort = 10 * time.Second // on a GPU, where most rebuilds do not sort
)

// stopping is how far that has got.
type stopping struct {
	hasRun, inRun bool
	calm          time.Time // when nothing was known to stop the script
	wanted        time.Time // when something was, or zero
	steps         int       // that runs have taken since
	isSettled     bool      // the wait is over
	cutShort      bool      // by a timeout, so that what follows is no part of the job
}

// awaitsCheckpoint is asked, on every rank, when there is a reason to stop.
func (s *Session) awaitsCheckpoint() bool {
	w := &s.stop
	if !w.hasRun || w.isSettled || w.cutShort {
		return false
	}
	if w.wanted.IsZero() {
		w.wanted = w.calm // a long command may have used up the wait
		if w.inRun {
			w.wanted = time.Now()
		}
	}
	w.isSettled = !w.inRun && s.hasWaited()
	return !w.isSettled
}

func (s *Session) hasWaited() bool {
	slowdown := min(s.partition.InProcess(), 16) // by partitions that take turns
	return s.Comm.Largest(int64(time.Since(s.stop.wanted))) > int64(slowdown)*int64(longestWait)
}

// checkpointed is the output of a run that --resume can take up.
type checkpointed struct {
	*output.Run
	session *Session
	course  course
	last    int64 // of the run, unless something ends it early
}

// withCheckpoints is takeSteps, for a job that can be resumed.
func (s *Session) withCheckpoints(c course) task {
	return func(plan engine.Plan, out *output.Run) (engine.Statistics, error) {
		if s.tempering != nil {
			plan.Output = s.temperedOutput(plan, out, c)
		} else if s.options.Job != nil {
			plan.Output = &checkpointed{Run: out, session: s, course: c}
		}
		s.stop.inRun = true
		defer func() { s.stop.inRun, s.stop.calm = false, time.Now() }()
		return s.takeSteps(plan, out)
	}
}

func (o *checkpointed) Start() {
	s, w := o.session, &o.session.stop
	w.hasRun, o.last = true, s.Clock.Run.Last
	if s.resuming != nil {
		s.takeUp(o.Run)
		return // a job must get further than its checkpoint, however short its time
	}
	o.Run.Start()
	s.watchTime()
	s.watchSignals()
	if o.isWaiting() && !s.Clock.Run.GoesOn { // which has not rebuilt
		o.settle("")
	}
}

func (o *checkpointed) isWaiting() bool {
	return !o.session.stop.wanted.IsZero() && !o.session.stop.isSettled
}

func (o *checkpointed) isStopping() bool { return !o.session.stop.wanted.IsZero() }

func (o *checkpointed) settle(written string) {
	o.session.saveCheckpoint(o.Run, o.course, written, nil)
	o.session.stop.isSettled = !o.session.stop.wanted.IsZero()
}

func (o *checkpointed) Next() (step int64, tally bool) {
	step, tally = o.Run.Next()
	next := o.session.Clock.Step + 1
	if o.awaitsSort() {
		next = o.session.Clock.Run.NextSort
	}
	if o.isStopping() && next < step {
		return next, false
	}
	return step, tally
}

func (o *checkpointed) awaitsSort() bool {
	s := o.session
	return o.isWaiting() && s.Clock.Step < s.Clock.Run.NextSort && time.Since(s.stop.wanted) < longestForSort
}

func (o *checkpointed) Write(watch bool, rebuild func()) {
	s, w, clock := o.session, &o.session.stop, o.session.Clock
	s.justWritten = ""
	o.Run.Write(watch || o.isStopping(), rebuild)
	switch {
	case s.justWritten != "":
		if clock.Run.Last == o.last && !w.cutShort && s.interruption == nil {
			o.settle(s.justWritten)
		}
	case !o.isWaiting() || clock.Run.Last != o.last:
	case clock.Run.JustSorted && !s.movesAfterForces():
		o.settle("")
	case o.awaitsSort():
	case w.steps < fewestSteps || !s.hasWaited():
		w.steps++
	case s.options.Job.HasCheckpoint() && s.periodic != [2]*output.Periodic{}: // that one is exact
		w.isSettled = true
	default:
		rebuild()
		o.settle("")
	}
}

// movesAfterForces reports whether a step can end with other positions than those that its lists were built from.
func (s *Session) movesAfterForces() bool {
	moves := func(f *definedFix) bool { return f.ChangesBox != [6]bool{} && f.EndOfStep != nil }
	return slices.ContainsFunc(s.fixes, moves)
}
