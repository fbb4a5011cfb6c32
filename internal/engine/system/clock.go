package system

import "time"

// Clock is the simulation's time.
type Clock struct {
	Step int64
	Dt   float64
	Run  Run
	// Ticks counts every step ever taken, whatever reset_timestep says. Noise is keyed by it.
	Ticks int64

	// Time counts from the step Mark.
	TimeAtMark float64
	Mark       int64
}

// Run describes the present run, or the last one.
type Run struct {
	Number           int64 // counts the runs
	Active           bool
	Continued        bool // from another run's restart file, with nothing changed: set-up must change nothing
	GoesOn           bool // from the last run, with no set-up
	IsCutShort       bool // so that Last is a step which the script did not choose
	First, Last      int64
	RampFrom, RampTo int64 // wider than First and Last with run start and stop

	Started           time.Time // zero during set-up
	Builds, Dangerous int64
	Earlier           Earlier

	JustSorted bool  // this step's rebuild has left the particles and the lists as a set-up would
	NextSort   int64 // no rebuild before this step will
}

// EndBy cuts the run short, if it would go past a step.
func (r *Run) EndBy(step int64) {
	if step < r.Last {
		r.Last, r.IsCutShort = step, true
	}
}

// Earlier is the part of a run that another process did, before --resume took it up at First.
// Its counts of builds also have those of the runs that this one GoesOn from.
type Earlier struct {
	Steps, Builds, Dangerous int64
	Seconds                  float64
}

// Time is the sum of all timesteps so far.
func (c *Clock) Time() float64 { return c.TimeAtMark + float64(c.Step-c.Mark)*c.Dt }

// MoveTo is for a run, on its way.
func (c *Clock) MoveTo(step int64) { c.Ticks, c.Step = c.Ticks+step-c.Step, step }

// Visit does something with the clock on another step of the run.
func (c *Clock) Visit(step int64, act func()) {
	defer c.MoveTo(c.Step)
	c.MoveTo(step)
	act()
}

// JumpTo sets the step between runs. As in LAMMPS, going back restarts the time from zero.
func (c *Clock) JumpTo(step int64) {
	back := step < c.Step
	c.Step = step
	if back {
		c.SetTime(0)
	}
}

// Ramp goes from 0 to 1 over the run.
func (c *Clock) Ramp() float64 {
	return float64(c.Step-c.Run.RampFrom) / float64(max(1, c.Run.RampTo-c.Run.RampFrom))
}

// SetDt changes the timestep from now on.
func (c *Clock) SetDt(dt float64) {
	c.SetTime(c.Time())
	c.Dt = dt
}

// SetTime sets the time of the present step.
func (c *Clock) SetTime(t float64) { c.TimeAtMark, c.Mark = t, c.Step }
