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
}

// New returns an engine whose ranks divide the box as the grid says.
func New(s *system.System, grid domain.Grid, members team.Members) *Engine {
	device := s.Atoms.Device()
	e := &Engine{system: s, list: neighbor.NewList(s.Atoms), status: device.NewStatus(), timer: device.NewTimer()}
	e.domain = domain.New(s.Comm, &s.Box, s.Atoms, grid, e.timer)
	e.forces = pair.NewForces(s.Atoms, e.list)
	e.team = team.New(team.Owner{Atoms: s.Atoms, List: e.list, Forces: e.forces, Status: e.status, Timer: e.timer}, members)
	e.members, e.work.comm = members, s.Comm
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
	Write() error
	// Lost is told of particles that left the box. It returns nil if the run may go on.
	Lost(cause error) error
}

// Plan is one run, up to the clock's Run.Last.
type Plan struct {
	Settings
	Potential *pair.Potential
	Fixes     []fix.Fix
	Output    Output
}

// run is the state of one Run.
type run struct {
	*Engine
	Plan
	integrators []fix.Integrator
	adjusters   []fix.ForceAdjuster
	balancers   []*fix.Balance
	helperFault *gpuaccel.Report // a helper's force that was not finite
	segment     segment
	builds      buildLog
	sampler     sampler
	interior    int  // particles known to meet no ghost; they come first
	waitedLast  bool // of all ranks, for the device
}

// longestSegment keeps the steps that kernels count within an int.
const longestSegment = 1 << 24

// Run sets up, and then steps the system. It is collective.
func (e *Engine) Run(plan Plan) (Statistics, error) {
	r := &run{Engine: e, Plan: plan,
		integrators: fix.Having[fix.Integrator](plan.Fixes), adjusters: fix.Having[fix.ForceAdjuster](plan.Fixes),
		balancers: fix.Having[*fix.Balance](plan.Fixes)}
	clock := e.system.Clock
	if err := r.setUp(); err != nil {
		return Statistics{}, err
	}
	if err := plan.Output.Start(); err != nil {
		return Statistics{}, err
	}
	meter := r.startMeter()
	for clock.Step < clock.Run.Last {
		next, tally := plan.Output.Next()
		steps := min(next-clock.Step, longestSegment)
		if err := r.advance(int(steps), tally); err != nil {
			return Statistics{}, err
		}
		start := time.Now()
		if err := plan.Output.Write(); err != nil {
			return Statistics{}, err
		}
		meter.output += time.Since(start)
	}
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
	if options.Lanes == 0 {
		options.Lanes = neighbor.LanesFor(s.Atoms.Device().Info(), int(s.Count)/s.Comm.Size())
	}
	r.list.Configure(options)
	r.team.Configure(r.Potential, options)
	r.segment = segment{first: s.Clock.Step}
	r.status.Restart(0)
	r.timer.Weigh(0, 0)
	return r.domain.SetReach(max(options.Radius(), r.GhostCutoff))
}

func (r *run) setUp() error {
	for _, f := range r.Fixes {
		if err := f.Prepare(); err != nil {
			return err
		}
	}
	if err := r.configure(); err != nil {
		return err
	}
	r.forces.Use(r.Potential)
	r.builds = buildLog{settled: r.system.Clock.Step}
	r.sampler = newSampler(r)
	if err := r.rebuildAndWait(); err != nil {
		return err
	}
	r.segment.tally = true
	if err := r.computeForces(listWork{rebuild: true}); err != nil {
		return err
	}
	r.adjustForces()
	return r.endSegment()
}

// endSegment waits for the device, and publishes the state for output.
func (r *run) endSegment() error {
	s := r.system
	r.timer.Enter(gpuaccel.Untimed)
	if !r.segment.confirmed {
		if _, err := r.synchronize(); err != nil {
			return err
		}
	}
	s.Atoms.DeviceChanged()
	s.Clock.Step = r.now()
	r.builds.settle()
	s.Clock.Run.Builds, s.Clock.Run.Dangerous = r.builds.count(), r.builds.dangerous
	if !r.segment.tally {
		return nil
	}
	totals, err := r.team.Totals()
	if err != nil {
		return r.atStep(err)
	}
	s.Comm.Sum(totals)
	s.Tally = system.Tally{Valid: true, Step: s.Clock.Step, Energy: totals[0], Virial: [6]float64(totals[1:]),
		TailEnergy: r.Potential.TailEnergy, TailPressure: r.Potential.TailPressure}
	return nil
}
