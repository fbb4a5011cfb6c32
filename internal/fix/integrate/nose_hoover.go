package integrate

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/compute/thermo"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// noseHoover is fix nvt, npt or nph, in any of their forms.
type noseHoover struct {
	fix.Definition
	gauges
	stress
	heat           ramp
	chosen         deviceSettings // those that do not depend on the system
	centre         geom.Vec3
	boxTemperature float64
	rotate, flips  bool
	spheres        spheres // of the '/sphere' styles

	kernels                 kernels
	settings, state, orders kernel.Coords
}

func valuesOf[T any](layout *T) []float64 { return raw.View[float64](unsafe.Slice(layout, 1)) }

func (f *noseHoover) read() (now deviceState) {
	values, _ := f.state.Read(len(valuesOf(&now))) // the device keeps its error
	copy(valuesOf(&now), values)
	return now
}

func (f *noseHoover) checkBodies() {
	f.spheres.check(f.Definition)
	if f.rotate {
		script.Check(f.System.RequireEllipsoids(f.Group, "fix "+f.Style))
	}
}

func (f *noseHoover) prepare() {
	f.find()
	now := f.read()
	if now.reference == (system.Shape{}) && f.Clock.Run.Active {
		now.reference = system.ShapeOf(&f.System.Box) // before faces are shrink-wrapped, as in LAMMPS
		f.state.Set(valuesOf(&now))
	}
	f.checkBodies()
}

func (f *noseHoover) describe() deviceSettings {
	s, c := f.System, f.chosen
	c.ktStart, c.ktStop, c.period = s.Units.Boltzmann*f.heat.start, s.Units.Boltzmann*f.heat.stop, f.heat.period
	c.coupled, c.centre, c.deviatoric = float64(f.coupled), f.centre, formula.Truth(f.deviatoric)
	c.dimension, c.particles, c.dt = float64(f.Dimension), float64(s.Count), s.Clock.Dt
	c.resetEvery *= c.deviatoric
	for k, r := range f.ramps {
		unit := s.Units.EnergyToPressure
		c.start[k], c.stop[k], c.periods[k] = r.start/unit, r.stop/unit, r.period
		if r.period > 0 && (c.boxPeriod == 0 || r.period < c.boxPeriod) {
			c.boxPeriod = r.period
		}
	}
	if f.pressure != nil {
		c.tail = f.pressure.Tail()
	}
	return c
}

// start gives a barostat without a thermostat the temperature of the fix's first run.
func (f *noseHoover) start(step fix.Step) {
	s, now := f.System, f.read()
	if f.chosen.sllod != 0 && (s.Demands.Flowing == 0 || !f.temperature.Biased()) {
		script.Refuse("fix nvt/sllod needs a fix deform with remap v, and a temperature with a bias")
	}
	if f.heat.period == 0 && now.kt == 0 {
		temperature := f.boxTemperature
		if temperature == 0 {
			temperature = f.temperature.Value()
		}
		if temperature < 1e-6 {
			script.Check(script.FromState{Cause: fmt.Errorf("fix %s takes the mass of its piston from the "+
				"temperature, which is zero; give the particles velocities, or use ptemp", f.Style)})
		}
		now.kt = s.Units.Boltzmann * temperature
	}
	f.state.Set(valuesOf(&now))
	f.revise()
	f.advance(step, starting|measured, thermo.Pending{})
}

func (f *noseHoover) revise() { f.settings.Set(valuesOf(new(f.describe()))) }

func (f *noseHoover) tempering() (t fix.Tempering) {
	if f.heat.period > 0 {
		t.Target = func() (float64, error) { return fix.Steady(f.heat.start, f.heat.stop) }
		t.Retarget = func(temperature float64) {
			f.heat.start, f.heat.stop = temperature, temperature
			f.revise()
		}
	}
	if f.active() {
		t.ScaleMotion = func(factor kernel.Coords) { f.kernels.temperPiston(1, f.state, factor) }
	}
	return t
}

// advance moves the extra variables. It first measures, if the phases say so, what is pending.
func (f *noseHoover) advance(step fix.Step, phases int, p thermo.Pending) {
	var gauge kernel.Gauge
	var kinetic, virial kernel.Coords
	p.Group, p.Turns, p.Spins = f.Group, f.rotate, f.spheres.inertia
	if phases&measured != 0 {
		gauge = f.temperature.Gauge(p)
		if f.ofPressure == f.temperature {
			kinetic = gauge.Kinetic
		} else if phases&closing == 0 { // as in LAMMPS, another temperature is read once a step
			kinetic = f.kineticTerm(p)
		}
	}
	if f.active() && phases&(starting|closing) != 0 {
		virial = f.pressure.Virial()
	}
	box := f.System.DeviceBox()
	f.kernels.noseHoover(1, f.settings, f.state, f.orders, box, gauge, kinetic, virial, phases, step.Step)
}

// kickAndDamping is pending when a step closes.
func (f *noseHoover) kickAndDamping() thermo.Pending {
	return thermo.Pending{Kick: HalfKick(f.Definition), Maps: f.orders.When(f.active()), Map: 2}
}

// fuses holds if, between the halves, the barostat's kinetic term follows from the thermostat's factor.
func (f *noseHoover) fuses() bool {
	t := f.temperature
	scalesAll := (f.rotate || !t.Motions.Rotation) && (f.spheres.spin() || !t.Motions.Spin)
	follows := t.Group == f.Group && (f.ofPressure == t || f.ofPressure == nil) && scalesAll
	return f.chosen.sllod == 0 && (!f.active() || follows)
}

func (f *noseHoover) firstHalf(step fix.Step) {
	phases := opening
	switch {
	case step.Fused:
		phases |= closing
		f.advance(step, closing|opening|pushing|measured, f.kickAndDamping())
	case step.Undisturbed || !f.active():
		if f.temperature.Bias.Region != nil { // the particles may have been sorted
			f.temperature.FindBias()
		}
		f.advance(step, opening|pushing, thermo.Pending{})
	default:
		f.advance(step, opening, thermo.Pending{})
		f.advance(step, pushing|measured, thermo.Pending{Maps: f.orders, Map: 1})
	}
	f.move(step, phases)
}

func (f *noseHoover) secondHalf(step fix.Step) {
	f.advance(step, closing|measured, f.kickAndDamping())
	f.move(step, closing)
}

func (f *noseHoover) move(step fix.Step, phases int) {
	s := f.System
	p, dilated := s.Atoms.OnDevice(), s.In(f.dilated)
	f.kernels.scaledVerlet(s.Atoms.Len(), Verlet(f.Definition, step, phases, s.Clock.Dt), p.Quat,
		p.AngMom.When(f.rotate), p.Torque, p.Shape, f.temperature.Thermal(), f.orders, f.active(),
		dilated.Groups, dilated.Group)
	if f.spheres.spin() {
		f.spheres.advance(f.Definition, f.kernels, step.Status, phases&closing != 0, phases&opening != 0, f.orders)
	}
}

// flip has a margin, which keeps a tilt near a half from flipping to and fro.
func (f *noseHoover) flip(step fix.Step) {
	if f.System.Box.Triclinic && step.Number > f.Clock.Run.First {
		flip(f.System, 0.6)
	}
}

func (f *noseHoover) save() []float64 { return slices.Concat(valuesOf(new(f.read())), f.centre[:]) }

func (f *noseHoover) restore(values []float64) {
	n := len(valuesOf(&deviceState{}))
	fix.CheckSaved(values, n+3)
	f.state.Set(values[:n])
	if saved := geom.Vec3(values[n:]); f.centre.Sub(saved).Norm() < 1e-6*f.System.Box.Lengths().Norm() {
		f.centre = saved // the same point but for rounding, which would change the bits of the run
	}
}

// resume takes back the last step's measurements, which start has made again with other rounding, and on the same
// ramp the mass of the piston.
func (f *noseHoover) resume(values []float64) {
	var saved deviceState
	copy(valuesOf(&saved), values)
	now := f.read()
	if saved.freedom != now.freedom || math.Abs(saved.twiceEnergy-now.twiceEnergy) > now.twiceEnergy/100 {
		return // the fix steers by another temperature now
	}
	if saved.kt != now.kt {
		saved.startKt, saved.kt, saved.boxKt = now.startKt, now.kt, now.boxKt
	}
	saved.target = now.target
	f.state.Set(valuesOf(&saved))
}
