package region

import (
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

// DynamicGroup is a fix that keeps a group to those of its parent that pass its tests.
type DynamicGroup struct {
	System        *system.System
	Group, Parent system.Group
	Every         int64
	Tests         [2]*system.Source // a region and a variable; either may be nil
	// Definition describes all that the members depend on, for a restart file.
	Definition func() string
	kernel     *gpuaccel.Kernel
}

// Prepare implements fix.Fix.
func (g *DynamicGroup) Prepare() error {
	g.kernel = g.System.Atoms.Device().Build(Programs()[0], nil).Kernel("regroup")
	return nil
}

// NeedsHost implements fix.Hosted.
func (g *DynamicGroup) NeedsHost() bool {
	return slices.ContainsFunc(g.Tests[:], func(t *system.Source) bool { return t != nil && t.NeedsHost() })
}

// AdjustForces implements fix.ForceAdjuster, since the members are chosen before any other fix changes a force.
func (g *DynamicGroup) AdjustForces(step fix.Step) error {
	if step.SetUp || step.Number%g.Every != 0 {
		return nil
	}
	return g.choose(step)
}

// Fixes returns the group's two parts. A minimization has only the one that chooses before the first step.
func (g *DynamicGroup) Fixes() []fix.Fix { return []fix.Fix{firstChoice{g}, g} }

type firstChoice struct{ *DynamicGroup }

func (firstChoice) ActsInMinimization() {}

func (f firstChoice) AdjustForces(step fix.Step) error {
	if !step.SetUp || step.Continued {
		return nil
	}
	return f.choose(step)
}

func (g *DynamicGroup) choose(step fix.Step) (err error) {
	var passes [2]*gpuaccel.Buffer
	for k, test := range g.Tests {
		if test != nil && err == nil {
			passes[k], err = test.Evaluate()
		}
	}
	if a := g.System.Atoms; err == nil {
		g.kernel.Launch(a.Len(), a.Groups.Device(), int(g.Group), int(g.Parent), passes[0], passes[1], step.Status)
	}
	return err
}

// Close implements fix.Closer.
func (g *DynamicGroup) Close() {
	for _, test := range g.Tests {
		if test != nil {
			test.Close()
		}
	}
}
