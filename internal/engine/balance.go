package engine

import (
	"math"
	"time"

	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/mpi"
)

// workClock measures the time that a rank spends in steps, less its waits for other ranks.
type workClock struct {
	comm    *mpi.Comm
	total   time.Duration
	started time.Time // zero while it is stopped
	waited  time.Duration
}

func (c *workClock) start() { c.started, c.waited = time.Now(), c.comm.Waited() }

func (c *workClock) stop() {
	c.total += time.Since(c.started) - (c.comm.Waited() - c.waited)
	c.started = time.Time{}
}

// take returns the seconds since the last take.
func (c *workClock) take() float64 {
	if !c.started.IsZero() {
		c.stop()
		defer c.start()
	}
	seconds := c.total.Seconds()
	c.total = 0
	return seconds
}

// Rebalance moves the faces between ranks, outside a run. Times are those of the steps since the last one.
func (e *Engine) Rebalance(request domain.Balance, settings Settings, output Output) (domain.Outcome, error) {
	if err := e.Settle(settings, output); err != nil {
		return domain.Outcome{}, err
	}
	return e.domain.Rebalance(request, e.work.take())
}

// Grid is the number of ranks along each axis.
func (e *Engine) Grid() domain.Grid { return e.domain.Grid() }

// Cuts are the faces between ranks, as fractions of the box.
func (e *Engine) Cuts() [3][]float64 { return e.domain.Cuts() }

// SetCuts must come before the first run.
func (e *Engine) SetCuts(cuts [3][]float64) { e.domain.SetCuts(cuts) }

// rebalance comes before a migration: the first of a run, or one that a fix balance asks for.
func (r *run) rebalance() (err error) {
	for _, f := range r.hooks.balancers {
		if f.Every == 0 || f.ForcesRebuild(r.now()) || r.settingUp {
			request := f.Request
			if r.continuing() && r.Balanced {
				request.Threshold = math.Inf(1)
			}
			if f.Outcome, err = r.domain.Rebalance(request, r.work.take()); err != nil {
				return r.atStep(err)
			}
		}
	}
	return nil
}
