package output

import (
	"time"

	"github.com/lmp-go/lmp-go/internal/system"
)

// beat is about how often a run looks up from its work.
const beat = 250 * time.Millisecond

// pulse picks the steps at which it does. Where a run pauses has no effect on its numbers.
type pulse struct {
	last, next int64
	at         time.Time
}

// start goes by the time of the set-up, which includes the work of a step.
func (p *pulse) start(s *system.System) {
	p.last, p.at = s.Clock.Step, time.Now()
	setUp := s.Comm.Largest(int64(time.Since(s.Clock.Run.SetUpAt)))
	p.next = p.last + min(max(1, int64(beat)/(setUp+1)), 1000)
}

// advance is collective, and gives every rank the same next step.
func (p *pulse) advance(s *system.System) {
	steps, took := s.Clock.Step-p.last, s.Comm.Largest(int64(time.Since(p.at)))
	p.last, p.at = s.Clock.Step, time.Now()
	p.next = p.last + max(1, int64(float64(steps)*min(16, float64(beat)/float64(took+1))))
}
