// Package fix says how a fix joins the step. Its folders are the families of styles.
//
// The host queues steps ahead of the device, and goes back when a kernel halts the queue. So a hook may be
// called more than once for a step. It only launches kernels, which do nothing once halted, and keeps whatever
// changes from step to step in device memory. Everything here is collective, and fails with script.Refuse.
package fix

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/nonbonded/body"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/neighbor"
)

type (
	// Definition is what a fix is made from.
	Definition = lookup.Definition
	// Style describes one kind.
	Style = script.Style[Definition, Fix]
	// Hook is a fix's part in a step.
	Hook func(Step)
)

// Fix is the hooks that a style needs. It leaves the others nil.
type Fix struct {
	// Before a run. Prepare also comes before Output is used outside one, and must leave that as it is.
	Prepare func()
	Advise  func(bodies map[int]body.Body) // warns of likely mistakes

	// GoOn takes the place of Prepare and of the set-up, for a run that follows the last one's End under pre no.
	// Nothing has changed but the clock's Run.
	GoOn func()

	// A step, in order. A run's set-up goes from BeforeRebuild to AfterForces, and then calls Start.
	StartOfStep   Hook // undoes what its EndOfStep did for output's sake
	FirstHalf     Hook // an integrator's kick and drift
	AfterDrift    Hook // moves particles further
	BeforeRebuild Hook // on the host, before particles migrate; a small upright system may skip it, unless RebuildsOn
	AfterRebuild  Hook // finds particles' rows again
	BeforeForces  Hook
	AfterForces   Hook
	Start         Hook
	SecondHalf    Hook
	EndOfStep     Hook                   // on multiples of Every
	Sample        func()                 // once, on the host, with the clock, the energy and the virial current
	NextSample    func(from int64) int64 // the first such step from the given one on, or Never
	End           func()                 // after the run

	// Foresee, if it holds after a run's set-up, has added all that Sample reads from the device. The host then does
	// not wait on its steps: it calls Sample later, in order, with the clock, the box and the readings of the step.
	// So Sample must launch nothing, and NextSample must also look past the samples that are still to be taken.
	// Gather comes before each Sample, within the step, for kernels that keep a sample on the device.
	Foresee func(*system.Needs) bool
	Gather  Hook

	// Edit adds or removes particles or links on the steps of EditsOn: once, on the host, after AfterDrift. Lists are
	// built anew if it did, or if it returns true. In the first case every fix's Revise comes before that, for what
	// it keeps of the particles or their number. New particles have the initial value of each field.
	// With a Look the host does not wait on those steps. Its kernels come first, and halt with EditDue if Edit may
	// have anything to do. Edit may be called without it.
	Look   Hook
	Edit   func(Step) (rebuild bool)
	Revise func()

	Traits
	Tempering

	Output   lookup.Source                    // for f_ID
	Absorbed func() float64                   // the energy that it has taken, for ecouple
	Modify   func(lookup.Args) script.Readers // the keywords of fix_modify
	Adds     *Contribution                    // in place of Modify, for a fix that has a potential energy
	Explain  func() error                     // why its kernels halted the queue, or nil
	Relaxer  Relaxer

	// Restart files keep what Save returns. Restore comes when the fix is defined again. Resume follows Start, if
	// the run takes up the one that wrote the file.
	Save            func() []float64
	Restore, Resume func(state []float64)
	WriteBeside     func(restartPath string) // a file of its own
}

// Traits tell the engine what it may leave out, and what it must add.
type Traits struct {
	// NeedsHost, if it holds after Prepare, lets hooks read variables, the clock, the box and the particles on the
	// host, which then sees every step and calls each hook once.
	NeedsHost func() bool
	// Idle, if it holds after Prepare or Revise, leaves the fix out of the steps.
	Idle func() bool
	// Fuses, if it holds, lets FirstHalf do the last step's SecondHalf too.
	Fuses func() bool
	// RebuildsOn asks for new lists on a step. It is asked once the step before has been queued.
	RebuildsOn func(step int64) bool
	// EditsOn goes with Edit. The host waits on no other step.
	EditsOn func(step int64) bool

	Every           int64
	ChangesBox      [6]bool // x, y, z, xy, xz, yz
	NeedsVirial     bool    // on every step
	OnlyKicks       bool    // its SecondHalf may wait for an EndOfStep that IgnoresVelocity
	IgnoresVelocity bool
	LeavesForces    bool // its AfterForces only reads them, so those of a restart file hold with or without it
	PlacesFirst     bool // its AfterDrift also comes before a run's first forces
	EndsRuns        bool // its Sample may, so the host waits for each
	InMinimization  bool
	Order           Order
	Phase           gpuaccel.Phase // its row in the timing report, if that is not Modify
}

// Order moves a fix behind those that the script defines later.
type Order int

// Sites hand back the forces of all other fixes. If there are any, constraints must then see those.
const (
	AsDefined Order = iota
	Sites
	Constraints
	Last
)

// EditDue is the reason that a Look halts with. It lies beyond those of gpuaccel.
const EditDue gpuaccel.Reason = 1 << 16

// Never is later than any step.
const Never = 1 << 62

// Step is the step that is being queued.
type Step struct {
	kernel.Step
	Number    int64
	SetUp     bool // the forces before a run's first step
	Continued bool // SetUp, of a run that is system.Run.Continued
	Tally     bool // energy and virial are wanted
	Seen      bool // output may follow, so a fix must find the sums that it reports

	// For integrators.
	Motion      kernel.Motion
	Fused       bool // the last step's second half is still to do
	Undisturbed bool // nothing else has changed a velocity since the last forces

	// Lists is for Edit: which pairs the run's lists hold.
	Lists *neighbor.Options

	// Framed is for AfterRebuild: the box before the rebuild flipped or shrink-wrapped it.
	Framed system.Shape
}
