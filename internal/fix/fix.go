// Package fix says how a fix joins the step, through small optional interfaces, and has the plain
// integrators. A fix that gives output also has the interfaces of package compute.
//
// The host queues steps ahead of the device, and goes back when a kernel halts the queue. So a hook
// may be called more than once for a step. It only launches kernels, which do nothing once halted,
// and keeps whatever changes from step to step in device memory. Hooks are collective.
package fix

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Fix is prepared before each run, and before its output is used outside one. Prepare must leave
// that output as it is.
type Fix interface {
	Prepare() error
}

// Step is the step that is being queued.
type Step struct {
	Number    int64
	SetUp     bool // the forces before a run's first step
	Continued bool // SetUp, of a run that is system.Run.Continued
	Tally     bool // energy and virial are wanted
	Seen      bool // output may follow, so a fix must find the sums that it reports
	// Undisturbed says that nothing but its one integrator has changed a velocity since the last forces.
	Undisturbed bool

	Status gpuaccel.Args // STATUS_PARAMETERS
	Clock  *gpuaccel.Buffer
	// Framed is for an Indexer: the box before the rebuild flipped or shrink-wrapped it.
	Framed system.Shape
}

// Args are STEP_PARAMETERS.
func (s Step) Args() gpuaccel.Args { return gpuaccel.Args{s.Clock, s.Status} }

// Starter acts once the forces before a run's first step are complete.
type Starter interface {
	Start(step Step) error
}

// Integrator moves particles. Each method is given MOTION_PARAMETERS.
type Integrator interface {
	// FirstHalf may be asked to do the last step's SecondHalf first, if the fix Fuses.
	FirstHalf(step Step, finishLastStep bool, motion gpuaccel.Args) error
	SecondHalf(step Step, motion gpuaccel.Args) error
	Fuses() bool
}

// Mover changes positions after the integrators have. It needs no MOTION_PARAMETERS.
type Mover interface {
	AfterDrift(step Step) error
}

// Tuner acts just before the forces are found, also before the first step.
type Tuner interface {
	BeforeForces(step Step) error
}

// ForceAdjuster acts after the pair and bond forces, also before the first step.
type ForceAdjuster interface {
	AdjustForces(step Step) error
}

// Minimizer marks a ForceAdjuster that also acts in a minimization.
type Minimizer interface {
	ActsInMinimization()
}

// Finisher acts after the second half of the steps that it names.
type Finisher interface {
	Finishes(step int64) bool
	Finish(step Step) error
}

// Reshaper marks a Finisher that neither reads nor changes velocities, so a plain kick may come after it.
type Reshaper interface {
	LeavesVelocities()
}

// Sampler reads the system on the host, in its place among the Finishers, with the clock, energy
// and virial current. It is called once for a step. It ends the run by setting the clock's Run.Last.
type Sampler interface {
	// NextSample is the first step from the given one on that it wants, or Never. A run asks first
	// about the step that it starts from.
	NextSample(from int64) int64
	Sample() error
}

// Never is later than any step.
const Never = 1 << 62

// Hosted is a fix whose hooks may read variables, the clock, the box or the particles on the host.
// If it does, the host sees every step, and calls each hook once.
type Hosted interface {
	NeedsHost() bool
}

// Rebuilder can ask for new lists. It is asked about a step once the one before has been queued.
type Rebuilder interface {
	ForcesRebuild(step int64) bool
}

// Flipper may change the host's box before a migration, when a fix is changing the box.
type Flipper interface {
	BeforeRebuild(step int64) error
}

// Indexer keeps the indices of particles, and finds them again after each rebuild.
type Indexer interface {
	AfterRebuild(step Step) error
}

// Placer marks a Mover that also acts before the first forces of a run.
type Placer interface {
	Mover
	PlacesFirst()
}

// Alarmed can say why the queue halted, if its kernels raised an Alarm or gave a force that is not
// finite. Explain returns nil if they did not.
type Alarmed interface {
	Explain() error
}

// Timed is counted in another row of the timing report than Modify.
type Timed interface {
	Phase() gpuaccel.Phase
}

// BoxChanger changes the box on the device, if it names any of: x, y, z, xy, xz, yz.
type BoxChanger interface {
	Changes() [6]bool
}

// Barostat needs the virial of every step.
type Barostat interface {
	NeedsVirial() bool
}

// Ender acts when a run is over.
type Ender interface {
	End() error
}

// Bath has taken so much energy from the system. The sum of these is ecouple.
type Bath interface {
	Absorbed() (float64, error)
}

// Saver has state that restart files keep. Restore comes before the first Prepare.
type Saver interface {
	Save() ([]float64, error)
	Restore(state []float64) error
}

// Closer frees what it holds when it is deleted. Computes may have this too.
type Closer interface {
	Close()
}

// Gauges are the computes that a fix steers by, for fix_modify to replace. A nil one is not used.
type Gauges struct {
	Temperature func() (*compute.Temperature, error)
	Pressure    func() (*compute.Pressure, error)
}

// ItsGauges lets fix_modify find them.
func (g *Gauges) ItsGauges() *Gauges { return g }

// Contribution says whether a fix adds to the system's energy and virial, as fix_modify does.
type Contribution struct{ Energy, Virial bool }

// ItsContribution lets fix_modify find it.
func (c *Contribution) ItsContribution() *Contribution { return c }

// TallyArgs are FIX_TALLY_PARAMETERS.
func (c *Contribution) TallyArgs(s *system.System, step Step) gpuaccel.Args {
	if !step.Tally || !c.Energy && !c.Virial {
		return gpuaccel.Args{nil, false, false}
	}
	return gpuaccel.Args{s.AddToTally(system.Fix), c.Energy, c.Virial}
}

// Having returns the fixes that have an interface, in order.
func Having[T any](fixes []Fix) (found []T) {
	for _, f := range fixes {
		if t, ok := f.(T); ok {
			found = append(found, t)
		}
	}
	return found
}
