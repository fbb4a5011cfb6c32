package topology

import (
	"errors"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Forces are those of a system's links. They join the step as its first fix.
type Forces struct {
	Finder
	Styles [3]*Style // by kind; nil for none
	// Held has a bit for each of a particle's bonds, and then angles, that a constraint replaces. It
	// is nil unless one acts in this run.
	Held *atom.Field[[2]int32]

	active           []Kind
	tables, partners [3]*gpuaccel.Buffer
	overstretched    fix.Alarm
	module           *gpuaccel.Module
}

// Prepare implements fix.Fix.
func (f *Forces) Prepare() error {
	s := f.System
	f.active, f.Held, f.module = nil, nil, build(s)
	for _, k := range Kinds() {
		style := f.Styles[k]
		if style == nil || style.kernel == noForce || s.Links[k] == 0 {
			continue
		}
		table, err := style.table(s.LinkTypes[k])
		if err != nil {
			return err
		}
		if d := s.Atoms.Device(); f.tables[k] == nil {
			f.tables[k], f.partners[k] = d.NewBuffer(gpuaccel.Coord), d.NewBuffer(gpuaccel.Int32)
		}
		gpuaccel.Set(f.tables[k], table)
		f.active = append(f.active, k)
		f.ReachBonds(k.Members() - 1)
	}
	return nil
}

// ReachBonds makes ghosts go far enough for partners that are so many bonds apart.
func (f *Forces) ReachBonds(n int) { f.Reach(float64(n) * f.Styles[Bond].longestBond()) }

// AfterRebuild implements fix.Indexer.
func (f *Forces) AfterRebuild(step fix.Step) error {
	for _, k := range f.active {
		f.find(step, f.System.Atoms.Links[k], k.Members()-1, true, f.partners[k])
	}
	return nil
}

// AdjustForces implements fix.ForceAdjuster.
func (f *Forces) AdjustForces(step fix.Step) error {
	s, a, packed := f.System, f.System.Atoms, f.System.Atoms.Packed()
	for _, k := range f.active {
		var tallies, held *gpuaccel.Buffer
		if step.Tally {
			tallies = s.AddToTally(system.Bond + system.Term(k))
		}
		if k != Dihedral {
			held = f.Held.Device()
		}
		f.module.Kernel(k.String()+"_forces").Launch(a.Len(), a.Links[k].Device(), a.Links[k].Count()/k.Members(), f.partners[k], held,
			f.Styles[k].kernel, f.tables[k], packed.Position, packed.Scale, packed.Frame, a.ID.Device(), a.Force.Device(), tallies, f.overstretched.Args(s, step))
	}
	return nil
}

// ActsInMinimization implements fix.Minimizer.
func (*Forces) ActsInMinimization() {}

// Phase implements fix.Timed.
func (*Forces) Phase() gpuaccel.Phase { return gpuaccel.Bonds }

// Explain implements fix.Alarmed.
func (f *Forces) Explain() error {
	return errors.Join(f.Finder.Explain(), f.overstretched.Explain(f.System,
		"a FENE bond is stretched beyond R0, between %s. Likely causes: overlapping particles, or a timestep that is too long"))
}
