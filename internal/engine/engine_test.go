package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/engine/domain"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/engine/units"
	"github.com/lmp-go/lmp-go/internal/engine/workers"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/fix/integrate"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
	"github.com/lmp-go/lmp-go/mpi"
	"github.com/lmp-go/lmp-go/neighbor"
	"github.com/lmp-go/lmp-go/pair"
)

// silent has output at the last step only.
type silent struct{ clock *system.Clock }

func (silent) Start()                       {}
func (s silent) Next() (int64, bool)        { return s.clock.Run.Last, true }
func (silent) HasNews() bool                { return false }
func (silent) Foresee(int64, *system.Needs) {}
func (silent) Write(bool, func())           {}
func (silent) Lost(cause error) error       { return cause }

// fluid is side³ Lennard-Jones particles on a grid that follows the box's tilt.
func fluid(d *gpuaccel.Device, side int, tilt geom.Vec3) *system.System {
	p, length := [2]geom.Face{geom.Periodic, geom.Periodic}, 1.15*float64(side)
	s := &system.System{
		Comm: mpi.Single(), Units: units.LJ(), Atoms: atom.NewStore(d, 1, false), Clock: &system.Clock{Dt: 0.005},
		TypeMass: []float64{1},
		Box: geom.Box{Hi: geom.Vec3{length, length, length}, Tilt: tilt, Triclinic: tilt != geom.Vec3{},
			Faces: [3][2]geom.Face{p, p, p}, Dimension: 3},
	}
	random := rand.New(rand.NewPCG(1, 2))
	s.Atoms.Extend(side * side * side)
	for i := range s.Atoms.Len() {
		s.Atoms.ID.Edit()[i] = int64(i + 1)
		site := geom.Vec3{float64(i % side), float64(i / side % side), float64(i / side / side)}
		s.Atoms.X.Edit()[i] = s.Box.Span(site.Scale(1 / float64(side)))
		s.Atoms.V.Edit()[i] = geom.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
	}
	s.Changed()
	return s
}

// plan has fix nve, and then the given fixes.
func plan(t *testing.T, s *system.System, steps int64, settings engine.Settings, fixes ...fix.Fix) engine.Plan {
	t.Helper()
	style, _ := pair.New("lj/cut")
	testenv.Must(t, style.Configure([]float64{2.5}))
	testenv.Must(t, style.SetCoefficients(1, 1, []float64{1, 1}))
	potential, err := style.Potential(make([]pair.Type, 1), pair.Modifiers{})
	testenv.Must(t, err)
	nve, err := script.Find(integrate.Styles(), "fix", "nve")
	testenv.Must(t, err)
	scope := &lookup.Scope{System: s, Clock: s.Clock, Units: s.Units}
	d := fix.Definition{Args: lookup.Args{Scope: scope}, Group: system.All, Memory: scope.NewMemory()}
	s.Clock.Run = system.Run{First: s.Clock.Step, Last: s.Clock.Step + steps}
	return engine.Plan{Settings: settings, Potential: potential, Output: silent{s.Clock},
		Fixes: append([]fix.Fix{nve.New(d)}, fixes...)}
}

func newEngine(s *system.System) *engine.Engine {
	return engine.New(s, domain.Grid{1, 1, 1}, workers.Members{})
}

func run(t *testing.T, s *system.System, steps int64, settings engine.Settings, prune bool) engine.Statistics {
	t.Helper()
	p := plan(t, s, steps, settings)
	p.Potential.Costly = prune
	stats, err := newEngine(s).Run(p)
	testenv.Must(t, err)
	return stats
}

func checked() engine.Settings {
	return engine.Settings{Skin: 0.4, Schedule: neighbor.Schedule{Every: 1, Check: true}}
}

// bruteEnergy visits the 27 nearest images.
func bruteEnergy(s *system.System) (energy float64) {
	x := s.Atoms.X.Read()
	for image := range 27 {
		shift := s.Box.Span(geom.Vec3{float64(image%3 - 1), float64(image/3%3 - 1), float64(image/9 - 1)})
		for _, a := range x {
			for _, b := range x {
				if d := b.Sub(a).Add(shift); d.Dot(d) > 0 && d.Dot(d) < 2.5*2.5 {
					energy += 2 * (math.Pow(d.Dot(d), -6) - math.Pow(d.Dot(d), -3))
				}
			}
		}
	}
	return energy
}

func TestNoPairIsMissedAfterRebuildsAndPruning(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		for _, tilt := range []geom.Vec3{{}, {2, -1.5, 2.5}} {
			s := fluid(d, 6, tilt)
			for _, steps := range []int64{37, 5, 23} {
				run(t, s, steps, checked(), true)
				got, want := s.Tally.Shares[system.Pair].Energy, bruteEnergy(s)
				if math.Abs(got-want) > 1e-9 {
					t.Errorf("tilt %v, step %d: energy %.12g, want %.12g", tilt, s.Clock.Step, got, want)
				}
			}
		}
	}, gpuaccel.Double)
}

func TestOrdinaryStepsStayOnTheDevice(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		const steps = 200
		settings := engine.Settings{Skin: 0.4, Schedule: neighbor.Schedule{Every: 10}}
		s := fluid(d, 12, geom.Vec3{})
		stats := run(t, s, steps, settings, false)
		const statusBytes = 32
		if stats.Transferred > (statusBytes+8)*steps || s.Clock.Run.Builds != steps/10 {
			t.Errorf("%d bytes crossed the bus in %d steps of %d particles, with %d builds",
				stats.Transferred, steps, s.Count, s.Clock.Run.Builds)
		}
		settings.Schedule.Once = true // a list that has to grow would wait
		stats = run(t, s, steps/4, settings, false)
		if !d.Info().IsHost() && stats.Waits > 2 {
			t.Errorf("the host emptied the queue %d times, want just at the end and for the energy", stats.Waits)
		}
	}, gpuaccel.Mixed)
}

func TestTheSameRunGivesTheSameBits(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		a, b, timed := fluid(d, 10, geom.Vec3{}), fluid(d, 10, geom.Vec3{}), checked()
		timed.Timing = "full"
		run(t, a, 150, checked(), true)
		run(t, b, 150, timed, true)
		if a.Tally != b.Tally || !slices.Equal(a.Atoms.X.Read(), b.Atoms.X.Read()) || a.Clock.Run.Builds < 5 {
			t.Errorf("tallies %v and %v after %d builds", a.Tally, b.Tally, a.Clock.Run.Builds)
		}
	}, gpuaccel.Mixed)
}

func TestAFieldReachesGhostsOnEveryStep(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		const steps = 12
		s := fluid(d, 6, geom.Vec3{2, -1.5, 2.5}) // a tilted box has ghosts even on one rank
		a, checks := s.Atoms, 0
		a.ID.ShareWithGhosts()
		field := atom.Register(a, gpuaccel.Int64, atom.EveryStep, int64(0))
		write := func(step fix.Step) {
			for i, id := range a.ID.Read() {
				field.Edit()[i] = 1000*step.Number + id
			}
			a.Upload()
		}
		read := func(step fix.Step) {
			ids := script.Must(a.OnDevice().ID.Read(a.Len() + a.Ghosts()))
			values := script.Must(kernel.Int64s{Buffer: field.Device()}.Read(len(ids)))
			for i, id := range ids {
				if values[i] != 1000*step.Number+id {
					script.Refuse("row %d, of particle %d, has %d", i, id, values[i])
				}
			}
			checks += min(1, a.Ghosts())
		}
		f := fix.Fix{BeforeForces: write, AfterForces: read, Traits: fix.Traits{NeedsHost: func() bool { return true }}}
		settings := engine.Settings{Skin: 0.4, Schedule: neighbor.Schedule{Every: 5}}
		_, err := newEngine(s).Run(plan(t, s, steps, settings, f))
		testenv.Must(t, err)
		if checks != 1+steps {
			t.Errorf("ghosts were checked %d times in %d steps", checks, steps)
		}
	}, gpuaccel.Mixed)
}

func TestARefusalWithinAStepNamesIt(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		refuse := func() { script.Refuse("no") }
		for want, f := range map[string]fix.Fix{
			"no":         {End: refuse},
			"step 3: no": {EndOfStep: func(fix.Step) { refuse() }, Traits: fix.Traits{Every: 3}},
			"step 4: no": {Sample: refuse, NextSample: func(int64) int64 { return 4 }},
		} {
			s := fluid(d, 6, geom.Vec3{})
			if _, err := newEngine(s).Run(plan(t, s, 5, checked(), f)); err == nil || err.Error() != want {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}, gpuaccel.Mixed)
}
