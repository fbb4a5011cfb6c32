// Package engine runs the time steps.
package engine

import (
	"time"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/team"
	"github.com/lmp-go/lmp-go/neighbor"
	"github.com/lmp-go/lmp-go/pair"
)

// Engine holds what lasts from one run to the next.
type Engine struct {
	system  *system.System
	domain  *domain.Domain
	list    *neighbor.List
	forces  *pair.Forces
	status  *gpuaccel.Status
	timer   *gpuaccel.Timer
	team    *team.Team
	members team.Members
	work    workClock

	potential *pair.Potential
	clock     *gpuaccel.Buffer // as in fix/step.h
	survey    survey
	version   int64 // of the host's edits, when the last run ended
}

// New returns an engine whose ranks divide the box as the grid says.
func New(s *system.System, grid domain.Grid, members team.Members) *Engine {
	device := s.Atoms.Device()
	e := &Engine{system: s, list: neighbor.NewList(s.Atoms), status: device.NewStatus(), timer: device.NewTimer()}
	e.domain = domain.New(s.Comm, &s.Box, s.Atoms, grid, e.timer)
	e.forces = pair.NewForces(s.Atoms, e.list)
	e.team = team.New(team.Owner{Atoms: s.Atoms, List: e.list, Forces: e.forces, Status: e.status, Timer: e.timer}, members)
	e.members, e.work.comm, e.clock = members, s.Comm, device.NewBuffer(gpuaccel.Int64)
	return e
}

// Settings are a script's choices of how to run.
type Settings struct {
	Skin        float64
	Schedule    neighbor.Schedule
	GhostCutoff float64          // ghosts reach at least this far
	ListBuilder *gpuaccel.Device // the host, if it builds the lists
	Lanes       int              // GPU threads a particle, or zero to choose
	Timing      string           // as in the timer command; empty is normal
}

// Output is what a run writes.
type Output interface {
	// Start is called once forces are known, before the first step.
	Start() error
	// Next returns the next step with output, and whether that needs energy and virial.
	Next() (step int64, tally bool)
	// Write may call rebuild, which leaves particles and lists as the start of a run would.
	// A few times a second it is told to watch for signals and timeouts.
	Write(watch bool, rebuild func() error) error
	// HasNews reports whether watching is worth a wait for the device. It is not collective.
	HasNews() bool
	// Lost is told of particles that left the box. It returns nil if the run may go on.
	Lost(cause error) error
}

// Plan is one run, up to the clock's Run.Last.
type Plan struct {
	Settings
	Potential *pair.Potential
	Cutoffs   []float64 // of the lists, if they are not the potential's
	Filter    neighbor.Filter
	Fixes     []fix.Fix
	Output    Output
	// Resume, if it is set, may replace the first forces by those of a restart file.
	Resume func() error
	// Balanced says that the faces between ranks are those of the run that this one continues.
	Balanced bool
	// ExcludedTypes are pairs that even computes do not see.
	ExcludedTypes [][2]int
	// AlwaysTally says that a fix may read the energy or the virial on any step.
	AlwaysTally bool
}

// run is the state of one Run.
type run struct {
	*Engine
	Plan
	hooks       hooks
	settingUp   bool
	relaxing    bool
	written     int64            // the last step whose output is out
	helperFault *gpuaccel.Report // a helper's force that was not finite
	segment     segment
	builds      buildLog
	sampler     sampler
	pulse       pulse
	framed      system.Shape // the box before the host last flipped or shrink-wrapped it
	interior    int          // particles known to meet no ghost; they come first
	waitedLast  bool         // of all ranks, for the device
}

// longestSegment keeps the steps that kernels count within an int.
const longestSegment = 1 << 24

// Run sets up, and then steps the system. It is collective.
func (e *Engine) Run(plan Plan) (Statistics, error) {
	r, clock := &run{Engine: e, Plan: plan}, e.system.Clock
	if err := r.setUp(); err != nil {
		return Statistics{}, err
	}
	meter := r.startMeter()
	for clock.Step < clock.Run.Last {
		next, tally := plan.Output.Next()
		if sample := r.hooks.nextSample(clock.Step + 1); sample <= next {
			next, tally = sample, true
		}
		if err := r.advance(int(min(next-clock.Step, longestSegment)), tally); err != nil {
			return Statistics{}, err
		}
		if err := r.write(meter); err != nil {
			return Statistics{}, err
		}
	}
	return r.end(meter)
}

// write ends a step that the host has seen.
func (r *run) write(meter *meter) error {
	start := time.Now()
	if err := r.finishStep(); err != nil {
		return err
	}
	meter.sampling += time.Since(start)
	r.written = r.system.Clock.Step
	start = time.Now()
	err := r.Output.Write(r.pulse.take(), r.rebuildBetweenSteps)
	meter.output += time.Since(start)
	return err
}

func (r *run) end(meter *meter) (Statistics, error) {
	for _, f := range fix.Having[fix.Ender](r.Fixes) {
		if err := f.End(); err != nil {
			return Statistics{}, err
		}
	}
	r.version = r.system.Atoms.Edits()
	return meter.stop(r)
}

// Settle wraps the particles into the box and hands them to their owners, as the start of a run does.
func (e *Engine) Settle(settings Settings, output Output) error {
	r := &run{Engine: e, Plan: Plan{Settings: settings, Potential: pair.None(e.system.Atoms.Types()), Output: output}}
	if err := r.configure(); err != nil {
		return err
	}
	return r.redistribute()
}

func (r *run) configure() error {
	s := r.system
	s.Atoms.Upload()
	options := neighbor.Options{Cutoffs: r.Potential.Cutoffs, Skin: r.Skin, Prune: r.Potential.Costly,
		Watch: r.Schedule.Check || r.team.HasHelpers(), Lanes: r.Lanes, Builder: r.ListBuilder, Timer: r.timer}
	if options.Filter = r.Filter; r.Cutoffs != nil {
		options.Cutoffs = r.Cutoffs
	}
	if options.Lanes == 0 {
		options.Lanes = neighbor.LanesFor(s.Atoms.Device().Info(), int(s.Count)/s.Comm.Size())
	}
	r.list.Configure(options)
	r.team.Configure(options)
	r.survey.options, r.survey.apart, s.Neighbors, s.ToGhosts = options, r.ExcludedTypes, r.neighbors, r.domain.ToGhosts
	r.timer.Weigh(0, 0)
	r.startSegment(0, true)
	reach := max(options.Radius(), r.GhostCutoff)
	if s.Demands.Reach > 0 {
		reach = max(reach, s.Demands.Reach+r.Skin)
	}
	return r.domain.SetReach(reach)
}

func (r *run) continuing() bool { return r.settingUp && r.system.Clock.Run.Continued }

// setUp finds the first forces, and starts the fixes and the output.
func (r *run) setUp() (err error) {
	r.settingUp = true
	defer func() { r.settingUp = false }()
	for _, f := range r.Fixes {
		if err := f.Prepare(); err != nil {
			return err
		}
	}
	if r.hooks, err = newHooks(r.Fixes); err != nil {
		return err
	}

	if r.relaxing {
		r.hooks.follows, r.hooks.needHost, r.hooks.onlyIntegrate = true, true, false
	}
	r.framed = system.ShapeOf(&r.system.Box)
	if err := r.configure(); err != nil {
		return err
	}
	r.Retune(r.Potential)
	r.builds = buildLog{settled: r.system.Clock.Step}
	r.sampler = newSampler(r)
	for _, stage := range []func() error{
		r.place, r.rebuildAndWait, func() error { return r.computeForces(listWork{rebuild: true}) }, r.endSegment,
		r.start, r.Resume, r.finishStep, r.Output.Start,
	} {
		if stage == nil {
			continue
		}
		if err := stage(); err != nil {
			return err
		}
	}
	if r.continuing() {
		r.team.Rebuilt() // the helpers of the run that wrote the file copied their lists on its next step
	}
	return nil
}

// start ends the set-up again, since a fix may have added to the virial.
func (r *run) start() error {
	starters := fix.Having[fix.Starter](r.Fixes)
	if err := call(r, starters, gpuaccel.Finishing, fix.Starter.Start); err != nil || len(starters) == 0 {
		return err
	}
	return r.endSegment()
}

func (r *run) startSegment(steps int, tally bool) {
	c := r.system.Clock
	r.segment = segment{first: c.Step, steps: steps, tally: tally}
	r.system.Atoms.Upload()
	r.status.Restart(0)
	if r.hooks.readClock {
		gpuaccel.Set(r.clock, []int64{c.Step - c.Run.RampFrom, c.Run.RampTo - c.Run.RampFrom, c.Ticks})
	}
}

// endSegment waits for the device, and publishes the state for output.
func (r *run) endSegment() error {
	s := r.system
	r.timer.Enter(gpuaccel.Untimed)
	r.timer.Weigh(0, r.sampler.tag(r.now(), fromRebuild))
	if !r.segment.confirmed {
		if _, err := r.synchronize(); err != nil {
			return err
		}
	}
	r.builds.settle()
	s.Clock.Run.Builds, s.Clock.Run.Dangerous = r.builds.count(), r.builds.dangerous
	if err := r.publish(); err != nil || !r.segment.tally {
		return err
	}
	return r.atStep(s.FinishTally())
}
