package rigid

import (
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/fix/integrate"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
)

func (f *rigid) start(step fix.Step) {
	if f.System.Demands.Unmapped {
		script.Refuse("rigid bodies follow fix deform only with remap x")
	}
	if !f.resumed {
		f.findLoads(step)
		f.move(step, kernel.Coords{}, 0, 0)
	}
	f.placeMembers(step, false)
}

func (f *rigid) firstHalf(step fix.Step) {
	factors := f.thermostat(step)
	f.move(step, factors, f.halfKick(), f.Clock.Dt)
}

// afterDrift comes after any barostat has changed the box.
func (f *rigid) afterDrift(step fix.Step) { f.placeMembers(step, true) }

func (f *rigid) secondHalf(step fix.Step) {
	f.findLoads(step)
	f.move(step, kernel.Coords{}, f.halfKick(), 0)
	if f.heat.period > 0 {
		factors := f.thermostat(step)
		f.move(step, factors, 0, 0)
	}
	f.placeMembers(step, false)
}

func (f *rigid) findRows(step fix.Step) {
	s := f.System
	if step.Framed != system.ShapeOf(&s.Box) {
		f.frame.Set(step.Framed[:])
		f.kernels.reframeBodies(f.count(), f.bodies, f.frame, s.DeviceBox())
	}
	s.Atoms.Device().Clear(f.rows.Buffer, f.members())
	f.kernels.indexMembers(s.Atoms.Len(), kernel.IntsOf(f.member), f.rows)
}

func (f *rigid) memberArgs() memberArgs {
	return memberArgs{f.bodies, kernel.IntsOf(f.member), kernel.CoordsOf(f.place)}
}

func (f *rigid) halfKick() float64 { return f.Clock.Dt / 2 / f.Units.KineticToEnergy }

func (f *rigid) findLoads(step fix.Step) {
	p := f.System.Atoms.OnDevice()
	f.kernels.sumLoads(f.count(), f.memberArgs(), f.firstSlot, f.rows, p.Force, p.Torque, f.loads, step.Status)
	if f.Comm.Size() > 1 {
		loads, err := f.loads.Read(loadValues * f.count())
		f.Comm.Sum(loads)
		script.Check(err)
		f.loads.Set(loads)
	}
	if l := f.langevin; l.period > 0 && f.Clock.Dt > 0 {
		friction := f.Units.KineticToEnergy / l.period
		variance := 2 * f.Units.Boltzmann * friction / f.Clock.Dt
		f.kernels.addNoise(f.count(), f.bodies, f.loads, f.seed, friction, variance*l.start, variance*l.stop, step.Step)
	}
}

func (f *rigid) move(step fix.Step, factors kernel.Coords, kick, dt float64) {
	f.kernels.moveBodies(f.count(), f.bodies, f.loads, factors, kick, dt, f.System.DeviceBox(), step.Status)
}

// thermostat returns the factors for the momenta, or null. Every rank has all bodies, so its own sums are whole.
func (f *rigid) thermostat(step fix.Step) kernel.Coords {
	if f.heat.period == 0 {
		return kernel.Coords{}
	}
	u := f.Units
	f.kernels.sumMotion(f.count(), f.motion, f.bodies)
	f.kernels.thermostatBodies(2, f.chains, f.motion.Own(), u.KineticToEnergy, f.moving, f.turning, f.chain, f.loops,
		u.Boltzmann*f.heat.start, u.Boltzmann*f.heat.stop, f.heat.period, f.Clock.Dt, f.factors, step.Step)
	return f.factors
}

// placeMembers gives them their velocities, and after a drift their positions too.
func (f *rigid) placeMembers(step fix.Step, drifted bool) {
	s, p := f.System, f.System.Atoms.OnDevice()
	earlier := kernel.CoordsOf(f.earlier).When(step.Tally && !step.SetUp)
	step.Tally = step.Tally && !drifted
	f.kernels.placeMembers(s.Atoms.Len(), f.memberArgs(), p.X.When(drifted), p.Image, s.DeviceBox(), p.V, p.Force,
		p.Mass, p.Quat, p.Orientation, p.AngMom, p.Shape, f.halfKick(), earlier, f.loads.When(step.SetUp),
		f.Units.KineticToEnergy, step.SetUp && f.resumed, f.Tally(s, step), step.Status)
}

func (f *rigid) absorbed() (energy float64) {
	values := script.Must(f.chains.Read(chainValues))
	kT := f.Units.Boltzmann * (f.heat.start + f.Clock.Ramp()*(f.heat.stop-f.heat.start))
	for k, freedom := range []float64{f.moving, f.turning} {
		energy += integrate.ChainEnergy(values[k*chainValues/2:], freedom, kT, f.heat.period)
	}
	return energy
}

func (f *rigid) temperature() float64 {
	if f.moving+f.turning == 0 {
		return 0
	}
	f.kernels.sumMotion(f.count(), f.motion, f.bodies)
	twice := script.Must(f.motion.Own().Read(2))
	return (twice[0] + twice[1]) * f.Units.KineticToEnergy / f.Units.Boltzmann / (f.moving + f.turning)
}
