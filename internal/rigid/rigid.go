// Package rigid moves sets of particles as rigid bodies.
package rigid

import (
	"errors"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/ensemble"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Lock switches components of the force, or from Offset 3 of the torque, for the bodies First to Last, from 1.
type Lock struct {
	First, Last int64
	Offset      int
	Free        geom.Vec3
}

// Settings are the arguments of the fix.
type Settings struct {
	KeyOf          func(row int) (key int64, inBody bool) // the same for a body's members
	Heat, Langevin ensemble.Ramp
	Chain          ensemble.Chain
	Seed           int
	Locks          []Lock
}

// Bodies is fix rigid, in any of its forms.
type Bodies struct {
	Settings
	fix.Contribution

	id       string
	system   *system.System
	group    system.Group
	module   *gpuaccel.Module
	surveyed int64   // particles, when the bodies were assigned
	first    []int32 // each body's first slot

	moving, turning float64 // degrees of freedom
	member          *atom.Field[[2]int32]
	place           *atom.Field[[7]float64]
	earlier         *atom.Field[[6]float64]
	motion          system.Sums
	saved           []float64 // the bodies and loads of a restart file, until the next run
	resumed         bool      // this run took those

	bodies, loads, chains, factors, firstSlot, rows, frame *gpuaccel.Buffer
}

const chainValues = 2 * 2 * ensemble.LongestChain

// New is collective.
func New(id string, s *system.System, group system.Group, settings Settings) *Bodies {
	a, d := s.Atoms, s.Atoms.Device()
	f := &Bodies{Settings: settings, Contribution: fix.Contribution{Virial: true}, id: id, system: s, group: group, module: build(s),
		member: atom.Register(a, gpuaccel.Int32, atom.Owned, [2]int32{}), place: atom.Register(a, gpuaccel.Coord, atom.Owned, [7]float64{}).SaveAs("rigid " + id),
		earlier: atom.Register(a, gpuaccel.Coord, atom.Owned, [6]float64{}),
		bodies:  d.NewBuffer(gpuaccel.Coord), loads: d.NewBuffer(gpuaccel.Coord), chains: d.NewBuffer(gpuaccel.Coord), factors: d.NewBuffer(gpuaccel.Coord),
		firstSlot: d.NewBuffer(gpuaccel.Int32), rows: d.NewBuffer(gpuaccel.Int32), frame: d.NewBuffer(gpuaccel.Coord)}
	gpuaccel.Set(f.chains, make([]float64, chainValues))
	f.factors.Reserve(2)
	f.assign()
	return f
}

// Begin comes before a run. Until the first, as in LAMMPS, temperatures count the members as free particles.
func (f *Bodies) Begin() { f.system.Constrain(f.id, f.removed) }

// Prepare implements fix.Fix. As in LAMMPS, each run makes the bodies afresh from their members.
func (f *Bodies) Prepare() error {
	if !f.system.Clock.Run.Active && f.bodies.Len() > 0 {
		return nil
	}
	return f.upload()
}

// AfterRebuild implements fix.Indexer.
func (f *Bodies) AfterRebuild(step fix.Step) error {
	if s := f.system; step.Framed != system.ShapeOf(&s.Box) {
		gpuaccel.Set(f.frame, step.Framed[:])
		f.module.Kernel("reframe_bodies").Launch(f.Count(), f.bodies, f.frame, s.DeviceBox())
	}
	f.system.Atoms.Device().Clear(f.rows, f.Members())
	f.module.Kernel("index_members").Launch(f.system.Atoms.Len(), f.member.Device(), f.rows)
	return nil
}

func (f *Bodies) memberArgs() gpuaccel.Args {
	return gpuaccel.Args{f.bodies, f.member.Device(), f.place.Device()}
}

func (f *Bodies) halfKick() float64 { return f.system.Clock.Dt / 2 / f.system.Units.KineticToEnergy }

func (f *Bodies) findLoads(step fix.Step) (err error) {
	s, a := f.system, f.system.Atoms
	f.module.Kernel("sum_loads").Launch(f.Count(), f.memberArgs(), f.firstSlot, f.rows, a.Force.Device(), a.Torque.Device(), f.loads, step.Status)
	if s.Comm.Size() > 1 {
		loads := make([]float64, loadValues*f.Count())
		err = gpuaccel.Get(loads, f.loads, 0)
		s.Comm.Sum(loads)
		gpuaccel.Set(f.loads, loads)
	}
	if l := f.Langevin; l.Period > 0 && s.Clock.Dt > 0 {
		friction := s.Units.KineticToEnergy / l.Period
		variance := 2 * s.Units.Boltzmann * friction / s.Clock.Dt
		f.module.Kernel("add_noise").Launch(f.Count(), f.bodies, f.loads, f.Seed, friction, variance*l.Start, variance*l.Stop, step.Args())
	}
	return err
}

func (f *Bodies) move(step fix.Step, factors *gpuaccel.Buffer, kick, dt float64) {
	f.module.Kernel("move_bodies").Launch(f.Count(), f.bodies, f.loads, factors, kick, dt, f.system.DeviceBox(), step.Status)
}

func (f *Bodies) sumMotion() *gpuaccel.Buffer {
	return f.motion.LaunchOver(f.system, f.Count(), f.module.Kernel("sum_motion"), 2, f.bodies)
}

// thermostat returns the factors for the momenta, or nil.
func (f *Bodies) thermostat(step fix.Step) *gpuaccel.Buffer {
	if f.Heat.Period == 0 {
		return nil
	}
	u := f.system.Units
	f.module.Kernel("thermostat_bodies").Launch(2, f.chains, f.sumMotion(), u.KineticToEnergy, f.moving, f.turning, f.Chain.Length, f.Chain.Loops,
		u.Boltzmann*f.Heat.Start, u.Boltzmann*f.Heat.Stop, f.Heat.Period, f.system.Clock.Dt, f.factors, step.Args())
	return f.factors
}

func (f *Bodies) placeMembers(step fix.Step, x *gpuaccel.Buffer) {
	s, a := f.system, f.system.Atoms
	var earlier, loads *gpuaccel.Buffer
	if step.SetUp {
		loads = f.loads
	} else if step.Tally {
		earlier = f.earlier.Device()
	}
	step.Tally = step.Tally && x == nil
	f.module.Kernel("place_members").Launch(a.Len(), f.memberArgs(), x, a.Image.Device(), s.DeviceBox(), a.V.Device(), a.Force.Device(), a.Mass.Device(),
		a.Quat.Device(), a.Packed().Orientation, a.AngMom.Device(), a.Shape.Device(), f.halfKick(), earlier, loads, s.Units.KineticToEnergy, step.SetUp && f.resumed, f.TallyArgs(s, step), step.Status)
}

// Start implements fix.Starter.
func (f *Bodies) Start(step fix.Step) (err error) {
	if f.system.Demands.Unmapped {
		return errors.New("rigid bodies follow fix deform only with remap x")
	}
	if !f.resumed {
		err = f.findLoads(step)
		f.move(step, nil, 0, 0)
	}
	f.placeMembers(step, nil)
	return err
}

// Fuses implements fix.Integrator.
func (*Bodies) Fuses() bool { return false }

// FirstHalf implements fix.Integrator.
func (f *Bodies) FirstHalf(step fix.Step, _ bool, _ gpuaccel.Args) error {
	f.move(step, f.thermostat(step), f.halfKick(), f.system.Clock.Dt)
	return nil
}

// AfterDrift implements fix.Mover. It comes after any barostat has changed the box.
func (f *Bodies) AfterDrift(step fix.Step) error {
	f.placeMembers(step, f.system.Atoms.X.Device())
	return nil
}

// SecondHalf implements fix.Integrator.
func (f *Bodies) SecondHalf(step fix.Step, _ gpuaccel.Args) error {
	err := f.findLoads(step)
	f.move(step, nil, f.halfKick(), 0)
	if factors := f.thermostat(step); factors != nil {
		f.move(step, factors, 0, 0)
	}
	f.placeMembers(step, nil)
	return err
}

// Absorbed implements fix.Bath.
func (f *Bodies) Absorbed() (energy float64, err error) {
	values := make([]float64, chainValues)
	err = gpuaccel.Get(values, f.chains, 0)
	kT := f.system.Units.Boltzmann * (f.Heat.Start + f.system.Clock.Ramp()*(f.Heat.Stop-f.Heat.Start))
	for k, freedom := range []float64{f.moving, f.turning} {
		energy += ensemble.ChainEnergy(values[k*chainValues/2:], freedom, kT, f.Heat.Period)
	}
	return energy, err
}

// Scalar is the thermostat's energy, or without one the temperature of the bodies.
func (f *Bodies) Scalar() (float64, error) {
	if f.Heat.Period > 0 || f.moving+f.turning == 0 {
		return f.Absorbed()
	}
	twice, u := make([]float64, 2), f.system.Units
	err := gpuaccel.Get(twice, f.sumMotion(), 0)
	return (twice[0] + twice[1]) * u.KineticToEnergy / u.Boltzmann / (f.moving + f.turning), err
}

// ScalarIsExtensive implements compute.Scalar.
func (f *Bodies) ScalarIsExtensive() bool { return f.Heat.Period > 0 }

// Close implements fix.Closer.
func (f *Bodies) Close() {
	f.system.Constrain(f.id, nil)
	f.member.Unregister()
	f.place.Unregister()
	f.earlier.Unregister()
	f.motion.Close()
	for _, b := range []*gpuaccel.Buffer{f.bodies, f.loads, f.chains, f.factors, f.firstSlot, f.rows, f.frame} {
		b.Free()
	}
}
