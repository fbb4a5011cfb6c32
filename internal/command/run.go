package command

import (
	"maps"
	"slices"
	"time"

	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/progress"
	"github.com/lmp-go/lmp-go/internal/report"
	"github.com/lmp-go/lmp-go/internal/system"
)

func runCommands() []command {
	return []command{
		{"run N [KEYWORD VALUES]...", afterBox, run, `Keywords: 'upto', 'start STEP', 'stop STEP', 'post yes|no', 'every M COMMAND...|NULL'.
'pre no' is accepted, but every run still rebuilds its lists and forces first.`},
		{"run_style verlet", anyTime, func(s *Session, a *args) { (&args{[]string{s.style(a)}, a.syntax}).choice("verlet") }, `Velocity Verlet is the only integrator.`},
	}
}

func run(s *Session, a *args) {
	clock := s.scope.Clock
	steps := a.step()
	last, rampFrom, rampTo, post, every := clock.Step+steps, int64(-1), int64(-1), true, int64(0)
	var between []string
	a.keywords(map[string]func(){
		"upto":  func() { last = steps },
		"start": func() { rampFrom = a.int64Within(0, clock.Step) },
		"stop":  func() { rampTo = a.step() },
		"pre":   func() { a.flag() },
		"post":  func() { post = a.flag() },
		"every": func() {
			if every = a.int64Within(1, lastStep); !a.accept("NULL") {
				between = append([]string{a.word()}, a.until()...)
			}
		},
	})
	if last < clock.Step || last > lastStep || rampTo >= 0 && rampTo < last {
		refuse("the run cannot go from step %d to step %d", clock.Step, last)
	}
	for first := true; (first || clock.Step < last) && !s.timedOut; first = false {
		stop := last
		if every > 0 {
			stop = min(last, clock.Step+every)
		}
		span := system.Run{First: clock.Step, Last: stop, RampFrom: rampFrom, RampTo: max(rampTo, stop)}
		if rampFrom < 0 {
			span.RampFrom = clock.Step
		}
		s.runTo(span, post || every > 0 && stop == last)
		if clock.Step < stop {
			return
		}
		if stop < last {
			check(s.interrupted()) // a short stretch may end before its first watcher is called
		}
		for _, line := range between {
			check(s.interpreter.Command(line))
		}
		if s.scope.Clock != clock {
			refuse("the simulation was cleared in the middle of a run")
		}
	}
}

func (s *Session) ensureEngine() *engine.Engine {
	if s.engine == nil {
		s.engine = engine.New(s.system, s.grid(), s.members)
		if s.loaded.hasCuts(s.grid()) {
			s.engine.SetCuts(s.loaded.Cuts)
		}
	}
	return s.engine
}

func (s *Session) runOutput() *output.Run {
	return &output.Run{Log: s.log, Scope: s.scope, Thermo: s.thermo, Interval: s.thermoEvery, Dumps: s.dumps, Restarts: s.checkpoints(),
		Record: s.recordRow(), Pending: s.watchersPending, Watchers: []output.Watcher{s.showProgress, s.watchTime, s.watchSignals}}
}

func (s *Session) watchersPending() bool {
	signalled := s.options.Signal != nil && s.options.Signal() != 0
	return signalled || s.log.Columns != nil || !s.deadline.IsZero() && time.Now().After(s.deadline)
}

// timeLeft is collective, so that every rank takes the same branch on it.
func (s *Session) timeLeft() float64 {
	if s.deadline.IsZero() || s.timedOut {
		return 0
	}
	return max(0, -time.Duration(s.comm.Largest(int64(time.Since(s.deadline)))).Seconds())
}

func (s *Session) watchTime() (bool, error) {
	if !s.deadline.IsZero() && !s.timedOut && s.timeLeft() == 0 {
		s.timedOut = true
		s.log.Warn("Wall time limit reached")
	}
	return s.timedOut, nil
}

func (s *Session) showProgress() (bool, error) {
	if clock := s.scope.Clock; s.log.Columns != nil {
		s.log.Status(progress.Line(clock.Step-clock.Run.First, clock.Run.Last-clock.Run.First, time.Since(clock.Run.Started), s.log.Columns()))
	}
	return false, nil
}

// perform makes the plan of a run or a minimization, has it carried out, and returns its report.
func (s *Session) perform(span system.Run, carryOut func(engine.Plan, *output.Run) (engine.Statistics, error)) *report.Run {
	sys, schedule := s.system, s.settings.Schedule
	check(sys.CheckMasses())
	if schedule.Delay%schedule.Every != 0 {
		refuse("neigh_modify delay must be 0 or a multiple of every")
	}
	sys.Narrow()
	sys.ForgetPlaces()
	sys.Demands = system.Demands{}
	out := s.runOutput()
	plan := engine.Plan{Settings: s.settings, Potential: s.potential(), Fixes: s.activeFixes(), Output: out, Resume: s.resume,
		Balanced: s.loaded.hasCuts(s.ensureEngine().Grid())}
	s.planMolecules(&plan)
	for _, id := range slices.Sorted(maps.Keys(s.scope.Computes)) {
		check(s.scope.Computes[id].Prepare())
	}
	s.advise()
	plan.AlwaysTally, out.Volume = s.fixesReadEnergy(), s.boxChanges()
	span.Active, span.Number = true, sys.Clock.Run.Number+1
	sys.Clock.Run = span
	defer func() {
		sys.Clock.Run.Active = false
		s.log.Status("")
	}()
	s.unfinished++
	stats, err := carryOut(plan, out)
	check(err)
	s.unfinished--
	check(out.Finish())
	r := must(report.Gather(sys, stats, s.request.Place.Node, s.settings.ListBuilder != nil))

	if s.settings.Timing == "off" || s.settings.Timing == "loop" {
		r.OnlyLoopTimed()
	}
	s.record(r)
	return r
}

func (s *Session) runTo(span system.Run, post bool) {
	if s.runInstead != nil {
		s.runInstead(span)
		return
	}
	s.checkIntegration()
	span.Continued = s.continues()
	r := s.perform(span, func(plan engine.Plan, _ *output.Run) (engine.Statistics, error) { return s.ensureEngine().Run(plan) })
	text := r.LoopLine()
	if post && s.settings.Timing != "off" {
		text += r.Performance(s.units, s.system.Clock.Dt)
	}
	if post {
		text += s.tables(r)
	}
	s.log.Send(text, true, true)
}

func (s *Session) tables(r *report.Run) string {
	counts := r.Counts(s.settings.Schedule.Check)
	if s.settings.Timing == "normal" || s.settings.Timing == "full" {
		return r.TaskTable() + counts + r.DeviceBlock() + r.RankTable()
	}
	return counts
}
