package command

import (
	"cmp"
	"math"
	"time"

	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/system"
)

func rerunCommands() []command {
	return []command{
		{"rerun FILE... [KEYWORD VALUE]... dump FIELD... [KEYWORD VALUES]...", afterBox, rerun, `Finds forces, and writes thermo rows, dumps and averages, for the frames of dumps.
Keywords: 'first STEP', 'last STEP', 'every N', 'skip N', 'start STEP', 'stop STEP', and 'post yes|no' (no effect). After 'dump' come those of 'read_dump'.`},
	}
}

// frameChoice picks the frames of a rerun.
type frameChoice struct {
	first, last, every, skip int64
	passed                   int64 // since the first that was picked, and counting it
}

func (c *frameChoice) picks(step int64) bool {
	if c.passed == 0 && step < c.first {
		return false
	}
	c.passed++
	return c.passed == 1 || (c.passed-1)%c.skip == 0 && (c.every == 0 || step%c.every == 0)
}

func rerun(s *Session, a *args) {
	choice, start, stop := frameChoice{last: math.MaxInt64, skip: 1}, int64(-1), int64(0)
	paths := a.until("first", "last", "every", "skip", "start", "stop", "post", "dump")
	before := &args{a.until("dump"), a.syntax}
	before.keywords(map[string]func(){
		"first": func() { choice.first = before.step() },
		"last":  func() { choice.last = before.step() },
		"every": func() { choice.every = before.step() },
		"skip":  func() { choice.skip = before.int64Within(1, lastStep) },
		"start": func() { start = before.int64Within(0, choice.last) },
		"stop":  func() { stop = before.step() },
		"post":  func() { before.flag() },
	})
	a.choice("dump")
	options, _ := s.readDumpOptions(a)
	clock, frames, began := s.scope.Clock, 0, time.Now()
	s.perform(system.Run{RampTo: min(cmp.Or(stop, choice.last), lastStep)}, func(plan engine.Plan, run *output.Run) (engine.Statistics, error) {
		out := &output.Replay{Run: run}
		plan.Output, plan.Resume = out, nil
		for reader := range s.frames(paths...) {
			if reader.Step > choice.last {
				break
			} else if !choice.picks(reader.Step) {
				continue
			}
			// A frame is measured once the next one's header is read, since the last always has a thermo row.
			if frames++; frames > 1 {
				must(s.ensureEngine().Run(plan))
				check(out.Finish()) // the next frame overwrites what the dumps are copying
				check(s.interrupted())
			} else if clock.Run.First, clock.Run.RampFrom = reader.Step, start; start < 0 {
				clock.Run.RampFrom = reader.Step
			}
			s.applyFrame(reader, options)
			s.jumpToStep(reader.Step)
			clock.Run.Last = reader.Step
		}
		if out.Final = true; frames == 0 {
			refuse("the files have no frame within the chosen steps")
		}
		return s.ensureEngine().Run(plan)
	})
	s.log.Printf("Loop time of %g on %d procs for %d steps with %d atoms\n\n", time.Since(began).Seconds(), s.comm.Size(), frames, s.system.Count)
}
