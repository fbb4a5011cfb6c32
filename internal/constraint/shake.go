// Package constraint is fix shake and fix rattle. Each cluster gets the solver that fits it: SETTLE
// for a rigid triangle with two equal satellites, SHAKE for another triangle or a centre with up to
// three satellites, and CCMA for any other network.
package constraint

import (
	"cmp"
	"fmt"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/topology"
)

// The modes in kernels.h.
const (
	placing = 1 << iota
	firstStep
	rattle
	continued
)

// Settings are the arguments of the fix.
type Settings struct {
	Rattle                           bool
	Tolerance                        float64 // of a length, relative to it
	Iterations                       int
	BondTypes, AngleTypes, AtomTypes []int
	Masses                           []float64
	Solver                           string // shake or ccma, to use it where a faster one would do
}

// Shake is the fix.
type Shake struct {
	Settings
	fix.Contribution

	id     string
	system *system.System
	group  system.Group
	links  *topology.Forces

	survey           survey
	clusters         *atom.Field[int32]      // a head and four members, for Finder
	lengths          *atom.Field[[4]float64] // of a cluster's constraints; last, the degrees of freedom that this particle loses
	held             *atom.Field[[2]int32]
	networks         networks
	points, partners *gpuaccel.Buffer
	alarm            fix.Alarm
	module           *gpuaccel.Module
}

// New finds the clusters at once, so that temperatures know of them. It is collective.
func New(id string, s *system.System, group system.Group, links *topology.Forces, settings Settings) *Shake {
	a := s.Atoms
	f := &Shake{Settings: settings, Contribution: fix.Contribution{Virial: true}, id: id, system: s, group: group, links: links,
		clusters: atom.RegisterList(a, atom.Owned), lengths: atom.Register(a, gpuaccel.Coord, atom.Owned, [4]float64{}),
		held:   atom.Register(a, gpuaccel.Int32, atom.Owned, [2]int32{}),
		points: a.Device().NewBuffer(gpuaccel.Coord), partners: a.Device().NewBuffer(gpuaccel.Int32)}
	f.clusters.Resize(5)
	s.Constrain(id, f.removed)
	f.refresh()
	return f
}

func (f *Shake) removed(g system.Group) float64 {
	f.refresh()
	sum, lengths := []float64{0}, f.lengths.Read()
	for i := range f.system.Members(g) {
		sum[0] += lengths[i][3]
	}
	f.system.Comm.Sum(sum)
	return sum[0]
}

// Summary counts the clusters.
func (f *Shake) Summary() string {
	c := f.survey.counts
	return fmt.Sprintf("%8d = # of size 2 clusters\n%8d = # of size 3 clusters\n%8d = # of size 4 clusters\n%8d = # of frozen angles\n"+
		"%8d = # of those that SETTLE solves\n%8d = # of constraints in networks, which CCMA solves\n", c[0], c[1], c[2], c[3], c[4], len(f.networks.rods))
}

// Prepare implements fix.Fix.
func (f *Shake) Prepare() error {
	f.refresh()
	f.module, f.links.Held = build(f.system), f.held
	f.links.Reach(f.survey.widest * 1.05)
	return f.survey.err
}

// NeedsHost implements fix.Hosted. The host watches networks converge.
func (f *Shake) NeedsHost() bool { return len(f.networks.rods) > 0 }

// AfterRebuild implements fix.Indexer.
func (f *Shake) AfterRebuild(step fix.Step) error {
	f.links.Find(step, f.clusters, 4, f.partners)
	return nil
}

// AdjustForces implements fix.ForceAdjuster.
func (f *Shake) AdjustForces(step fix.Step) error {
	mode := 0
	if f.Rattle {
		mode = rattle
	}
	if step.Continued {
		mode |= firstStep | continued
	} else if step.SetUp {
		if err := f.hold(step, mode|placing); err != nil {
			return err
		}
		mode |= firstStep
	}
	if f.system.Clock.Dt == 0 {
		return nil
	}
	return f.hold(step, mode)
}

func pointWidth(mode int) int { return 7 + 3*(mode&rattle/rattle) }

func (f *Shake) hold(step fix.Step, mode int) error {
	s, a := f.system, f.system.Atoms
	halfKick, tolerance := s.Clock.Dt/2/s.Units.KineticToEnergy, f.Tolerance
	if a.Device().Precision() == gpuaccel.Single {
		tolerance = max(tolerance, 1e-6)
	}
	step.Tally = step.Tally && mode&placing == 0
	effect := gpuaccel.Args{a.X.Device(), a.V.Device(), a.Force.Device(), a.Mass.Device(), halfKick, f.TallyArgs(s, step)}
	setting := gpuaccel.Args{mode, s.Clock.Dt, s.DeviceBox(), s.PeriodicAxes()}
	f.points.Reserve(pointWidth(mode) * (a.Len() + a.Ghosts()))
	f.module.Kernel("make_points").Launch(a.Len(), f.points, mode, effect[:5])
	if f.survey.widest > 0 {
		if err := s.ToGhosts(f.points, pointWidth(mode)); err != nil {
			return err
		}
		f.module.Kernel("hold_clusters").Launch(a.Len(), f.points, setting, f.clusters.Device(), f.partners, f.lengths.Device(), tolerance, f.Iterations,
			effect, a.ID.Device(), f.alarm.Args(s, step))
	}
	if !f.NeedsHost() {
		return nil
	}
	n := solution{networks: &f.networks, Shake: f, mode: mode, setting: setting, tolerance: tolerance}
	return n.hold(effect, step)
}

func (f *Shake) failure() string {
	return fmt.Sprintf("fix %s did not converge in %d iterations, for the constraint between %%s. Likely causes: "+
		"a timestep that is too long, overlapping particles, or too few iterations", cmp.Or(map[bool]string{true: "rattle"}[f.Rattle], "shake"), f.Iterations)
}

// Explain implements fix.Alarmed.
func (f *Shake) Explain() error { return f.alarm.Explain(f.system, f.failure()) }

// Save implements fix.Saver. A file has no room for CCMA's inverse, so the next step makes it afresh in any case.
func (f *Shake) Save() ([]float64, error) {
	f.networks.stale = true
	return nil, nil
}

// Restore implements fix.Saver.
func (*Shake) Restore([]float64) error { return nil }

// Close implements fix.Closer.
func (f *Shake) Close() {
	f.system.Constrain(f.id, nil)
	f.clusters.Unregister()
	f.lengths.Unregister()
	f.held.Unregister()
	f.points.Free()
	f.partners.Free()
	f.alarm.Close()
	f.networks.free()
}
