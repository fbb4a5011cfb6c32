// Package engine runs the time steps. Within it a failure unwinds by script.Refuse, as those of fixes do, and
// exported methods return it as an error.
package engine

import (
	"time"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/domain"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/engine/workers"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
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
	team    *workers.Team
	members workers.Members
	work    workClock

	potential    *pair.Potential
	clock        kernel.Int64s // as in fix/step.h
	survey       survey
	version      int64 // of the host's edits, when the last run ended
	restoredCuts bool
	relistings   gpuaccel.Relistings // as last reported
	last         *run                // for a Plan that GoesOn
}

// New returns an engine whose ranks divide the box as the grid says.
func New(s *system.System, grid domain.Grid, members workers.Members) *Engine {
	device := s.Atoms.Device()
	e := &Engine{system: s, list: neighbor.NewList(s.Atoms), status: device.NewStatus(), timer: device.NewTimer()}
	e.domain = domain.New(s.Comm, &s.Box, s.Atoms, grid, e.timer)
	e.forces = pair.NewForces(s.Atoms, e.list)
	owner := workers.Owner{Atoms: s.Atoms, List: e.list, Forces: e.forces, Status: e.status, Timer: e.timer}
	e.team = workers.New(owner, members)
	e.members, e.work.comm, e.clock.Buffer = members, s.Comm, device.NewBuffer(gpuaccel.Int64)
	return e
}

// Connect chooses how halos travel between the ranks, and describes that if there are any. It comes before any run.
func (e *Engine) Connect(h domain.Halos) (string, error) { return e.domain.Connect(h) }

// Settings are a script's choices of how to run.
type Settings struct {
	Skin        float64
	Schedule    neighbor.Schedule
	GhostCutoff float64          // ghosts reach at least this far
	ListBuilder *gpuaccel.Device // the host, if it builds the lists
	Lanes       int              // GPU threads a particle, or zero to choose
	Parts       int              // of the host's half list, or zero to choose
	Timing      string           // as in the timer command; empty is normal
}

// Output is what a run writes.
type Output interface {
	// Start is called once forces are known, before the first step.
	Start()
	// Next returns the next step with output, and whether that needs energy and virial.
	Next() (step int64, tally bool)
	// Foresee adds what the output of a step is known to read from the device, so that one wait serves it all.
	Foresee(step int64, needs *system.Needs)
	// Write may call rebuild, which leaves particles and lists as the start of a run would.
	// A few times a second it is told to watch for signals and timeouts.
	Write(watch bool, rebuild func())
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
	Fixes     []fix.Fix // as they were defined
	Output    Output
	// Relist gives Cutoffs and Filter again, after a fix has changed the particles or their links.
	Relist func() ([]float64, neighbor.Filter)
	// RelistsAfterLoss treats particles that leave the box as if a fix had removed them.
	RelistsAfterLoss bool
	// Resume, if it is set, may replace the first forces by those of a restart file.
	Resume func()
	// ExcludedTypes are pairs that even computes do not see.
	ExcludedTypes [][2]int
	// AlwaysTally says that a fix may read the energy or the virial on any step.
	AlwaysTally bool
	// Unreported says that of the Statistics only the loop's time is wanted.
	Unreported bool
	// GoesOn skips the set-up, since nothing has changed. Only Output and Unreported may differ from the last plan.
	GoesOn bool
}

// run is the state of one Run.
type run struct {
	*Engine
	Plan
	hooks       hooks
	samplings   samplings
	settingUp   bool
	relaxing    bool
	relisting   bool             // see canRelist
	sorted      bool             // by the last rebuild
	inHook      bool             // a failure is a fix's, which does not name the step
	sendsFields bool             // some have the scope atom.EveryStep
	written     int64            // the last step whose output is out
	edited      int64            // the last step on which fixes could change the particles
	lively      bool             // they did, so the next Look would likely halt, and waste the steps behind it
	helperFault *gpuaccel.Report // a helper's force that was not finite
	segment     segment
	builds      buildLog
	sampler     sampler
	meter       meter
	pulse       pulse
	pace        pace
	framed      system.Shape // the box before the host last flipped or shrink-wrapped it
	interior    int          // particles known to meet no ghost; they come first
	waitedLast  bool         // of all ranks, for the device
}

// longestSegment keeps the steps that kernels count within an int.
const longestSegment = 1 << 24

// Run sets up, and then steps the system. It is collective.
func (e *Engine) Run(plan Plan) (stats Statistics, err error) {
	if !plan.GoesOn {
		e.last = &run{Engine: e, Plan: plan, builds: buildLog{interval: e.listLifetime()}}
	}
	r, clock := e.last, e.system.Clock
	err = r.catch(func() {
		if plan.GoesOn {
			r.goOn(plan)
		} else {
			r.setUp()
		}
		r.foresee()
		r.startMeter()
		for clock.Step < clock.Run.Last {
			next, tally := plan.Output.Next()
			sample := r.samplings.nextAwaited(clock.Step + 1)
			if sample <= next {
				next, tally = sample, true
			}
			r.advance(int(min(next-clock.Step, longestSegment)), tally)
			r.write()
		}
		stats = r.end()
	})
	return stats, err
}

// write ends a step that the host has seen.
func (r *run) write() {
	start := time.Now()
	r.finishStep()
	r.meter.sampling += time.Since(start)
	r.written = r.system.Clock.Step
	start = time.Now()
	r.Output.Write(r.pulse.take(), r.rebuildBetweenSteps)
	r.meter.output += time.Since(start)
}

func (r *run) end() Statistics {
	for _, f := range r.Fixes {
		if f.End != nil {
			f.End()
		}
	}
	r.version = r.system.Atoms.Edits()
	return r.stopMeter()
}

// Settle wraps the particles into the box and hands them to their owners, as the start of a run does.
func (e *Engine) Settle(settings Settings, output Output) error {
	r := &run{Engine: e, Plan: Plan{Settings: settings, Potential: pair.None(e.system.Atoms.Types()), Output: output}}
	return r.catch(func() {
		r.configure()
		r.redistribute(true)
	})
}

func (r *run) configure() {
	r.timer.Weigh(0, 0)
	r.startSegment(0, true)
	r.configureLists()
}

func (r *run) configureLists() {
	s := r.system
	s.Atoms.Upload()
	options := neighbor.Options{
		Cutoffs: r.Potential.Cutoffs, Skin: r.Skin, Filter: r.Filter, Prune: r.Potential.Costly,
		Watch: r.Schedule.Check || r.team.HasHelpers(), Lanes: r.Lanes, Builder: r.ListBuilder, Timer: r.timer,
		Half: r.Potential.Mutual() && !r.team.HasHelpers(), Parts: r.Parts,
		Charged: r.Potential.Charged, Interpreted: r.Potential.Interpreted(),
	}
	if r.Cutoffs != nil {
		options.Cutoffs = r.Cutoffs
	}
	if options.Lanes == 0 {
		options.Lanes = neighbor.LanesFor(s.Atoms.Device().Info(), int(s.Count)/s.Comm.Size())
		if r.Potential.LongRange != nil { // its rows are long, and four threads build one in 60% of the time
			options.Lanes = max(options.Lanes, 4*kernel.Bits(s.Atoms.Device().Info().GPU))
		}
	}
	r.pace.tried = false // the hooks may be others
	r.setPace(false)
	r.list.Configure(options)
	r.team.Configure(options)
	r.survey.options, r.survey.apart = options, r.ExcludedTypes
	s.Neighbors, s.ToGhosts = r.neighbors, r.domain.ToGhosts
	r.sendsFields = s.Atoms.RecordWords(atom.EveryStep) > 0
	reach := max(options.Radius(), r.GhostCutoff)
	if s.Demands.Reach > 0 {
		reach = max(reach, s.Demands.Reach+r.Skin)
	}
	script.Check(r.domain.SetReach(reach))
}

func (r *run) continuing() bool { return r.settingUp && r.system.Clock.Run.Continued }

// setUp finds the first forces, and starts the fixes and the output.
func (r *run) setUp() {
	r.settingUp = true
	r.Fixes = inOrder(r.Fixes)
	r.hooks = prepare(r.Fixes, &r.system.Demands)
	if r.relaxing {
		r.hooks.follows, r.hooks.needHost, r.hooks.onlyIntegrate = true, true, false
	}
	r.framed = system.ShapeOf(&r.system.Box)
	r.configure()
	r.forces.UseTypeCharges(r.typeCharges())
	r.Retune(r.Potential)
	r.builds.settled = r.system.Clock.Step
	r.sampler = newSampler(r)

	r.place()
	r.buildFirstLists()
	r.computeForces(listWork{rebuild: true})
	r.awaitTally(len(r.hooks.start) == 0)
	if len(r.hooks.start) > 0 {
		r.call(r.hooks.start, gpuaccel.Finishing)
		r.awaitTally(true) // again, since a fix may have added to the virial
	}
	if r.Resume != nil {
		r.Resume()
	}
	r.refreshNeighbors()
	r.finishStep()
	r.Output.Start()
	if r.continuing() {
		r.team.Rebuilt() // the helpers of the run that wrote the file copied their lists on its next step
	}
	r.settingUp = false
}

// awaitTally is endSegment for the set-up, with one wait for the status, the energy, the virial and the first row.
func (r *run) awaitTally(withOutput bool) {
	needs := system.Needs{Tally: true}
	if withOutput {
		r.Output.Foresee(r.now(), &needs)
	}
	r.system.Record(r.now(), needs, nil)
	r.endSegment()
}

// goOn starts a run with the lists, the forces and the fixes as the last one left them.
func (r *run) goOn(plan Plan) {
	r.Output, r.Unreported = plan.Output, plan.Unreported
	r.sampler = newSampler(r)
	r.builds.settledCount, r.builds.dangerous = 0, 0
	r.inHook = true
	for _, f := range r.Fixes {
		if f.GoOn != nil {
			f.GoOn()
		}
	}
	r.inHook = false
	r.Output.Start()
}
