package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/team"
	"github.com/lmp-go/lmp-go/internal/testenv"
	"github.com/lmp-go/lmp-go/internal/units"
	"github.com/lmp-go/lmp-go/mpi"
	"github.com/lmp-go/lmp-go/neighbor"
	"github.com/lmp-go/lmp-go/pair"
)

// silent has output at the last step only.
type silent struct{ clock *system.Clock }

func (silent) Start() error                   { return nil }
func (s silent) Next() (int64, bool)          { return s.clock.Run.Last, true }
func (silent) HasNews() bool                  { return false }
func (silent) Write(bool, func() error) error { return nil }
func (silent) Lost(cause error) error         { return cause }

// fluid is side³ Lennard-Jones particles on a grid that follows the box's tilt.
func fluid(d *gpuaccel.Device, side int, tilt geom.Vec3) *system.System {
	p, length := [2]geom.Face{geom.Periodic, geom.Periodic}, 1.15*float64(side)
	s := &system.System{Comm: mpi.Single(), Units: units.LJ(), Atoms: atom.NewStore(d, 1, false), Clock: &system.Clock{Dt: 0.005}, TypeMass: []float64{1},
		Box: geom.Box{Hi: geom.Vec3{length, length, length}, Tilt: tilt, Triclinic: tilt != geom.Vec3{}, Faces: [3][2]geom.Face{p, p, p}, Dimension: 3}}
	random := rand.New(rand.NewPCG(1, 2))
	s.Atoms.Extend(side * side * side)
	for i := range s.Atoms.Len() {
		s.Atoms.ID.Edit()[i] = int64(i + 1)
		s.Atoms.X.Edit()[i] = s.Box.Span(geom.Vec3{float64(i % side), float64(i / side % side), float64(i / side / side)}.Scale(1 / float64(side)))
		s.Atoms.V.Edit()[i] = geom.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
	}
	s.Changed()
	return s
}

func run(t *testing.T, s *system.System, steps int64, settings engine.Settings, prune bool) engine.Statistics {
	t.Helper()
	style, _ := pair.New("lj/cut")
	testenv.Must(t, style.Configure([]float64{2.5}))
	testenv.Must(t, style.SetCoefficients(1, 1, []float64{1, 1}))
	potential, err := style.Potential(make([]pair.Type, 1), pair.Modifiers{})
	testenv.Must(t, err)
	potential.Costly = prune
	s.Clock.Run = system.Run{First: s.Clock.Step, Last: s.Clock.Step + steps}
	stats, err := engine.New(s, domain.Grid{1, 1, 1}, team.Members{}).Run(engine.Plan{Settings: settings, Potential: potential,
		Fixes: []fix.Fix{&fix.NVE{System: s, Group: system.All}}, Output: silent{s.Clock}})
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
				if want := bruteEnergy(s); math.Abs(s.Tally.Shares[system.Pair].Energy-want) > 1e-9 {
					t.Errorf("tilt %v, step %d: energy %.12g, want %.12g", tilt, s.Clock.Step, s.Tally.Shares[system.Pair].Energy, want)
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
		if stats.Transferred > 24*steps || s.Clock.Run.Builds != steps/10 {
			t.Errorf("%d bytes crossed the bus in %d steps of %d particles, with %d builds", stats.Transferred, steps, s.Count, s.Clock.Run.Builds)
		}
		settings.Schedule.Once = true // a list that has to grow would wait
		if stats = run(t, s, steps/4, settings, false); !d.Info().IsHost() && stats.Waits > 2 {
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
			t.Errorf("energies %v and %v after %d builds", a.Tally.Shares[system.Pair].Energy, b.Tally.Shares[system.Pair].Energy, a.Clock.Run.Builds)
		}
	}, gpuaccel.Mixed)
}
