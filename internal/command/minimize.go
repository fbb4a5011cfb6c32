package command

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/minimize"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/system"
)

func minimizeCommands() []command {
	return []command{
		{"minimize ETOL FTOL MAXITER MAXEVAL", afterBox, minimizeEnergy, `Moves particles, without turning them, to a local minimum of the energy.
It works in double whatever the precision, since float32 energies stall a line search.`},
		{"min_style cg|sd|fire", anyTime, func(s *Session, a *args) { s.minimizer.Style = a.choice("cg", "sd", "fire") }, `Chooses the minimizer.`},
		{"min_modify KEYWORD VALUE...", anyTime, minModify, `'dmax', 'line backtrack|quadratic|forcezero' (the last two are one method here), 'norm two|max|inf'.
For 'fire': 'integrator eulerimplicit', 'tmax', 'tmin', 'delaystep', 'dtgrow', 'dtshrink', 'alpha0', 'alphashrink', 'halfstepback', 'initialdelay', 'vdfmax', 'abcfire no'.`},
	}
}

func minModify(s *Session, a *args) {
	m, f := &s.minimizer, &s.minimizer.Fire
	known := map[string]func(){
		"line":         func() { m.Line = a.choice("backtrack", "quadratic", "forcezero") },
		"norm":         func() { m.Norm = a.choice("two", "max", "inf") },
		"integrator":   func() { a.choice("eulerimplicit") },
		"abcfire":      func() { a.choice("no") },
		"delaystep":    func() { f.Delay = a.step() },
		"vdfmax":       func() { f.MostUphill = a.step() },
		"halfstepback": func() { f.HalfStepBack = a.flag() },
		"initialdelay": func() { f.InitialDelay = a.flag() },
	}
	for name, value := range map[string]*float64{"dmax": &m.MostMove, "tmax": &f.LongestStep, "tmin": &f.ShortestStep, "dtgrow": &f.Growth,
		"dtshrink": &f.Shrinkage, "alpha0": &f.Mixing, "alphashrink": &f.MixingDecay} {
		known[name] = func() { *value = a.positive() }
	}
	a.keywords(known)
}

// landscape gives a minimizer the energy that thermo output shows.
type landscape struct {
	engine.Relaxation
	*Session
}

func (l landscape) Energy() (energy, divisor float64, err error) {
	divisor = 1
	if chosen := l.scope.Thermo.Normalize; chosen != nil && *chosen || chosen == nil && l.units.Reduced() {
		divisor = float64(max(1, l.system.Count))
	}
	g, err := l.scope.Global("pe")
	if err == nil {
		energy, err = g.Value()
	}
	return energy, divisor, err
}

func minimizeEnergy(s *Session, a *args) {
	limits := minimize.Limits{Energy: a.nonNegative(), Force: a.nonNegative(), Iterations: a.int64Within(0, lastStep-s.scope.Clock.Step), Evaluations: a.step()}
	if a.end(); s.timedOut {
		return
	}
	if s.minimizer.Style == "fire" {
		clear(s.system.Atoms.V.Edit())
	}
	e, step := s.ensureEngine(), s.scope.Clock.Step
	check(e.SetPrecision(s.devices, gpuaccel.Double))
	defer func() { _ = e.SetPrecision(s.devices, s.request.Precision) }() // the devices keep their errors
	var m minimize.Result
	span := system.Run{First: step, Last: step + limits.Iterations, RampFrom: step, RampTo: step + limits.Iterations}
	r := s.perform(span, func(plan engine.Plan, out *output.Run) (engine.Statistics, error) {
		return e.Relax(plan, func(x engine.Relaxation) (err error) {
			m, err = minimize.Run(s.system, landscape{x, s}, s.minimizer, limits)
			return err
		}, func() {
			if m.Reason != "max iterations" { // as in LAMMPS
				out.Conclude()
			}
		})
	})
	s.log.Printf(`%sMinimization stats:
  Stopping criterion = %s
  Energy initial, next-to-last, final = 
    %18.15g %18.15g %18.15g
  Force two-norm initial, final = %.8g %.8g
  Force max component initial, final = %.8g %.8g
  Final line search alpha, max atom move = %.8g %.8g
  Iterations, force evaluations = %d %d

%s`, r.LoopLine(), m.Reason, m.Energies[0], m.Energies[1], m.Energies[2], m.Norms[0], m.Norms[1], m.Largest[0], m.Largest[1],
		m.Alpha, m.Alpha*m.Largest[1], m.Iterations, m.Evaluations, s.tables(r))
}
