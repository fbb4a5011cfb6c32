package thermostat

import (
	"slices"

	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
)

func langevinStyle() fix.Style {
	return fix.Style{
		Syntax: "langevin TSTART TSTOP DAMP SEED", Example: "langevin 1 1 0.5 48279 zero yes", New: newLangevin,
		Help: `Adds friction and noise; it needs an integrator. TSTART may be an equal- or atom-style variable.
'fix_modify temp' gives it a bias. The noise is the same on any number of ranks, and is not that of LAMMPS.`,
		Keywords: script.Keywords{
			{"angmom FACTOR|no", "no", "also heats the rotation of ellipsoids, at FACTOR times the rate of damping"},
			{"scale TYPE RATIO", "(1)", "multiplies DAMP for one type"},
			{"tally yes|no", "no", "makes the scalar the energy taken from translation in this run"},
			{"zero yes|no", "no", "makes the random forces add up to zero"},
			{"omega no", "no", script.NoEffect},
		},
	}
}

// langevin gives a run's first forces the noise of the step before, so that two runs give that step one whole
// kick, as one run does.
type langevin struct {
	*bath
	seed                  int
	turning               float64 // the rate of damping of rotation, over that of translation
	byType, zero, tallies bool

	friction, applied kernel.Coords
	noise, power      *kernel.Sums
}

func newLangevin(d fix.Definition) fix.Fix {
	s, m := d.System, d.Memory
	f := &langevin{bath: newBath(d, fix.ReadPerAtom(d)), friction: m.Coords(), applied: m.Coords(),
		noise: m.Sums(d.Comm), power: m.Sums(d.Comm)}
	damping, stirs := d.Positive(), false
	friction := slices.Repeat([]float64{s.Units.KineticToEnergy / damping}, s.Atoms.Types())
	f.seed = d.AtLeast(1)
	d.Keywords(script.Readers{
		"angmom": func() {
			f.turning, stirs = 0, !d.Accept("no")
			if stirs {
				f.turning = d.NonNegative()
			}
		},
		"scale": func() {
			t := d.AtomType()
			friction[t-1] = s.Units.KineticToEnergy / (damping * d.Positive())
		},
		"tally": d.Switch(&f.tallies),
		"zero":  d.Switch(&f.zero),
		"omega": func() { d.Choice("no") },
	})
	f.friction.Set(friction)
	f.byType = slices.Min(friction) != slices.Max(friction)
	if stirs {
		s.Stirred++
		m.OnFree(func() { s.Stirred-- })
	}
	made := f.hooks()
	made.Prepare, made.AfterForces = f.prepare, f.addForces
	made.Start = func(step fix.Step) { f.tally(step, 0) } // as in LAMMPS, each run's tally starts at zero
	if f.tallies {
		made.Every, made.EndOfStep = 1, func(step fix.Step) { f.tally(step, d.Clock.Dt) }
	}
	return made
}

func (f *langevin) prepare() {
	f.bath.prepare()
	if f.turning != 0 {
		script.Check(f.System.RequireEllipsoids(f.Group, "fix langevin angmom"))
	}
}

func (f *langevin) addForces(step fix.Step) {
	s, thermal := f.System, kernel.Thermal{ThermalAxes: 7} // no bias
	if s.Clock.Dt == 0 {
		script.Refuse("fix langevin needs a timestep above zero")
	}
	start, rise := f.target()
	if f.gauge != nil {
		f.gauge.FindBias()
		thermal = f.gauge.Thermal()
	}
	n, members, p := s.Atoms.Len(), s.In(f.Group), s.Atoms.OnDevice()
	if f.tallies {
		f.applied.Reserve(3 * n)
	}
	// Uniform noise has a twelfth of the square of its range as its variance, which must be 2 kT friction / dt.
	spread := 24 * s.Units.Boltzmann / s.Clock.Dt
	f.kernels.langevin(n, f.noise.When(f.zero), members, step.Step, p.ID, p.Type.When(f.byType), p.Mass, p.X, p.V,
		p.Force, p.Quat, p.Shape, p.AngMom, p.Torque.When(f.turning != 0), f.applied, f.seed, start, rise, f.friction,
		f.turning, spread, f.Dimension == 2, thermal)
	if f.zero {
		f.kernels.cancelNoise(n, nil, members, step.Step, p.Force, f.applied, f.noise.Total())
	}
}

func (f *langevin) tally(step fix.Step, dt float64) {
	if f.tallies {
		s := f.System
		f.kernels.bathPower(s.Atoms.Len(), f.power, s.In(f.Group), step.Step, f.applied, s.Atoms.OnDevice().V)
		f.kernels.tallyWork(1, f.power.Total(), dt, f.state, step.Status)
	}
}
