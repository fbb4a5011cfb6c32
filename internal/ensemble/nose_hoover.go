package ensemble

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/raw"
	"github.com/lmp-go/lmp-go/internal/system"
)

// LongestChain is as in chain.h.
const LongestChain = 16

// The phases in nose_hoover.h.
const (
	starting = 1 << iota
	closing
	opening
	pushing
	measured
)

// Shear says whether the SLLOD equations apply.
type Shear int

// The values are those of Settings.sllod.
const (
	NoShear Shear = iota
	SLLOD
	ProperSLLOD
)

// Chain is the length of a Nosé-Hoover chain, and the parts into which its steps are cut.
type Chain struct{ Length, Loops int }

// NoseHoover is fix nvt, npt or nph, in any of their forms.
type NoseHoover struct {
	System *system.System
	Group  system.Group
	Style  string
	Rotate bool
	Shear  Shear
	fix.Gauges

	Heat Ramp
	Stress
	Chain, BoxChain       Chain
	Drag, BoxTemperature  float64
	MTK, Deviatoric, Flip bool
	ScaledTilts           [3]bool
	Centre                geom.Vec3
	ResetEvery            int

	gauges
	module                  *gpuaccel.Module
	settings, state, orders *gpuaccel.Buffer
}

type chainState struct{ position, velocity [LongestChain]float64 }

// settings and state have the layouts of nose_hoover.h.
type settings struct {
	kTStart, kTStop, period, chain, loops       float64
	start, stop, periods                        [6]float64
	boxChain, boxLoops, coupled, scaledTilts    float64
	centre                                      geom.Vec3
	mtk, deviatoric, resetEvery                 float64
	drag, sllod, dimension, particles, dt, tail float64
}

type state struct {
	heat, boxHeat      chainState
	strain, rate       [6]float64
	reference          system.Shape
	startKT, kT, boxKT float64
	target             [6]float64
	freedom, _         float64
	_/* measured tensors */ [18]float64
}

const (
	mapValues   = 7
	orderValues = 6*mapValues + 3*len(system.Shape{})
)

func valuesOf[T any](layout *T) []float64 { return raw.View[float64](unsafe.Slice(layout, 1)) }

func one(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

// Prepare implements fix.Fix.
func (f *NoseHoover) Prepare() (err error) {
	s := f.System
	f.module = build(s)
	if f.gauges, err = findGauges(f.Gauges); err != nil {
		return err
	}
	if now, _ := f.read(); now.reference == (system.Shape{}) && s.Clock.Run.Active { // the device keeps its error
		now.reference = system.ShapeOf(&s.Box) // before faces are shrink-wrapped, as in LAMMPS
		gpuaccel.Set(f.state, valuesOf(&now))
	}
	if f.Rotate {
		return s.RequireEllipsoids(f.Group, "fix "+f.Style)
	}
	return nil
}

func (f *NoseHoover) allocate() {
	if d := f.System.Atoms.Device(); f.state == nil {
		f.settings, f.state, f.orders = d.NewBuffer(gpuaccel.Coord), d.NewBuffer(gpuaccel.Coord), d.NewBuffer(gpuaccel.Coord)
		gpuaccel.Set(f.state, valuesOf(&state{}))
		gpuaccel.Set(f.orders, make([]float64, orderValues))
	}
}

func (f *NoseHoover) describe() (c settings) {
	s := f.System
	k := s.Units.Boltzmann
	c = settings{kTStart: k * f.Heat.Start, kTStop: k * f.Heat.Stop, period: f.Heat.Period, chain: float64(f.Chain.Length), loops: float64(f.Chain.Loops),
		boxChain: float64(f.BoxChain.Length), boxLoops: float64(f.BoxChain.Loops), coupled: float64(f.Coupled), centre: f.Centre,
		scaledTilts: one(f.ScaledTilts[0]) + 2*one(f.ScaledTilts[1]) + 4*one(f.ScaledTilts[2]), mtk: one(f.MTK), deviatoric: one(f.Deviatoric),
		resetEvery: one(f.Deviatoric) * float64(f.ResetEvery), drag: f.Drag, sllod: float64(f.Shear), dimension: float64(s.Box.Dimension), particles: float64(s.Count), dt: s.Clock.Dt}
	for k, t := range f.Targets {
		c.start[k], c.stop[k], c.periods[k] = t.Start/s.Units.EnergyToPressure, t.Stop/s.Units.EnergyToPressure, t.Period
	}
	if f.pressure != nil {
		c.tail = f.pressure.Tail()
	}
	return c
}

func (f *NoseHoover) read() (now state, err error) {
	f.allocate()
	err = gpuaccel.Get(valuesOf(&now), f.state, 0)
	return now, err
}

// Start implements fix.Starter. Without a thermostat, the barostat's temperature is that of the fix's first run.
func (f *NoseHoover) Start(step fix.Step) error {
	s := f.System
	if f.Shear != NoShear && (s.Demands.Flowing == 0 || !f.temperature.Biased()) {
		return errors.New("fix nvt/sllod needs a fix deform with remap v, and a temperature with a bias")
	}
	now, err := f.read()
	if f.Heat.Period == 0 && now.kT == 0 && err == nil {
		temperature := f.BoxTemperature
		if temperature == 0 {
			temperature, err = f.temperature.Scalar()
		}
		if now.kT = s.Units.Boltzmann * temperature; temperature < 1e-6 && err == nil {
			err = fmt.Errorf("fix %s takes the mass of its piston from the temperature, which is zero; give the particles velocities, or use ptemp", f.Style)
		}
	}
	if err != nil {
		return err
	}
	gpuaccel.Set(f.state, valuesOf(&now))
	gpuaccel.Set(f.settings, valuesOf(new(f.describe())))
	return f.advance(step, starting|measured, compute.Pending{})
}

// advance moves the extra variables. It first measures, if the phases say so, what is pending.
func (f *NoseHoover) advance(step fix.Step, phases int, p compute.Pending) (err error) {
	gauge := gpuaccel.Args{nil, 0.0, 0.0, 0.0}
	var ofPressure, virial any
	if p.Group, p.Turns = f.Group, f.Rotate; phases&measured != 0 {
		if gauge, err = f.temperature.Gauge(p); f.ofPressure == f.temperature {
			ofPressure = gauge[0]
		} else if err == nil && phases&closing == 0 { // as in LAMMPS, another temperature is read once a step
			ofPressure, err = kineticSums(f.ofPressure, p)
		}
	}
	if f.Active() && phases&(starting|closing) != 0 {
		virial = f.pressure.Virial()
	}
	f.module.Kernel("nose_hoover").Launch(1, f.settings, f.state, f.orders, f.System.DeviceBox(), gauge, ofPressure, virial, phases, step.Args())
	return err
}

func (f *NoseHoover) halfKick() float64 {
	return f.System.Clock.Dt / 2 / f.System.Units.KineticToEnergy
}

// kickAndDamping is pending when a step closes.
func (f *NoseHoover) kickAndDamping() compute.Pending {
	if !f.Active() {
		return compute.Pending{Kick: f.halfKick()}
	}
	return compute.Pending{Kick: f.halfKick(), Maps: f.orders, Map: 2}
}

// Fuses implements fix.Integrator. Between the halves, the barostat's kinetic term must follow
// from the thermostat's factor.
func (f *NoseHoover) Fuses() bool {
	t := f.temperature
	return f.Shear == NoShear && (!f.Active() || t.Group == f.Group && (f.ofPressure == t || f.ofPressure == nil) && (f.Rotate || !t.Motions.Rotation))
}

// FirstHalf implements fix.Integrator.
func (f *NoseHoover) FirstHalf(step fix.Step, finishLastStep bool, motion gpuaccel.Args) (err error) {
	phases := opening
	switch {
	case finishLastStep:
		phases |= closing
		err = f.advance(step, closing|opening|pushing|measured, f.kickAndDamping())
	case step.Undisturbed || !f.Active():
		if f.temperature.Bias.Region != nil { // the particles may have been sorted
			err = f.temperature.FindBias()
		}
		err = errors.Join(err, f.advance(step, opening|pushing, compute.Pending{}))
	default:
		err = errors.Join(f.advance(step, opening, compute.Pending{}), f.advance(step, pushing|measured, compute.Pending{Maps: f.orders, Map: 1}))
	}
	f.move(phases, motion)
	return err
}

// SecondHalf implements fix.Integrator.
func (f *NoseHoover) SecondHalf(step fix.Step, motion gpuaccel.Args) error {
	err := f.advance(step, closing|measured, f.kickAndDamping())
	f.move(closing, motion)
	return err
}

func (f *NoseHoover) move(phases int, motion gpuaccel.Args) {
	s, a := f.System, f.System.Atoms
	var angmom *gpuaccel.Buffer
	if f.Rotate {
		angmom = a.AngMom.Device()
	}
	f.module.Kernel("scaled_verlet").Launch(a.Len(), s.GroupArgs(f.Group), a.X.Device(), a.V.Device(), a.Force.Device(), a.Mass.Device(),
		phases, f.halfKick(), s.Clock.Dt, motion, a.Quat.Device(), angmom, a.Torque.Device(), a.Shape.Device(),
		f.temperature.ThermalArgs(), f.orders, f.Active(), s.GroupArgs(f.Dilated))
}

// Changes implements fix.BoxChanger.
func (f *NoseHoover) Changes() (changes [6]bool) {
	for k, t := range f.Targets {
		changes[k] = t.Period > 0
	}
	return changes
}

// NeedsVirial implements fix.Barostat.
func (f *NoseHoover) NeedsVirial() bool { return f.Active() }

// BeforeRebuild implements fix.Flipper. The margin keeps a tilt near a half from flipping to and fro.
func (f *NoseHoover) BeforeRebuild(step int64) error {
	if s := f.System; f.Flip && f.Active() && s.Box.Triclinic && step > s.Clock.Run.First {
		flip(s, 0.6)
	}
	return nil
}

// Save implements fix.Saver.
func (f *NoseHoover) Save() ([]float64, error) {
	now, err := f.read()
	return slices.Concat(valuesOf(&now), f.Centre[:]), err
}

// Restore implements fix.Saver.
func (f *NoseHoover) Restore(values []float64) error {
	n := len(valuesOf(&state{}))
	if len(values) != n+3 {
		return errors.New("the saved state is of another layout")
	}
	f.allocate()
	gpuaccel.Set(f.state, values[:n])
	if mine, saved := f.Centre, geom.Vec3(values[n:]); mine.Sub(saved).Norm() < 1e-6*f.System.Box.Lengths().Norm() {
		f.Centre = saved // the same point but for rounding, which would change the bits of the run
	}
	return nil
}

// Close implements fix.Closer.
func (f *NoseHoover) Close() {
	if f.state != nil {
		f.settings.Free()
		f.state.Free()
		f.orders.Free()
	}
}
