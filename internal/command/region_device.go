package command

import (
	"fmt"
	"slices"

	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/force"
	"github.com/lmp-go/lmp-go/internal/region"
	"github.com/lmp-go/lmp-go/internal/system"
)

func regionFixStyles() []fixStyle {
	return []fixStyle{{"wall/region REGION lj93|lj126|lj1043|harmonic|morse EPSILON [ALPHA] SIGMA CUTOFF", regionWall,
		`The region's surface keeps the group within it. Only 'morse' has an ALPHA. The region may move, but not hold an 'ellipsoid'.
Gives the energy, and the force on the wall. A particle that gets out is an error at the next output.`}}
}

func regionWall(d definition) fix.Fix {
	r := d.definedRegion(d.word())
	potential := force.WallPotential{Kind: slices.Index(force.WallKinds(), d.peek())}
	kind := d.choice(force.WallKinds()...)
	if potential.Epsilon = d.float(); kind == "morse" {
		potential.Alpha = d.float()
	}
	potential.Sigma, potential.Cutoff = d.float(), d.positive()
	if d.end(); r.HasEllipsoid() {
		refuse("a region of style ellipsoid is unsupported as a wall")
	}
	return region.NewWall(d.system, d.group, r, potential)
}

// groupFixes keep dynamic groups current. They come before the script's fixes.
func (s *Session) groupFixes() (fixes []fix.Fix) {
	for _, g := range s.dynamicGroups {
		fixes = append(fixes, g.Fixes()...)
	}
	return fixes
}

// regionOnDevice gives 1 for each particle within a region, and 0 for the others.
func (s *Session) regionOnDevice(id string) *system.Source {
	return region.OnDevice(s.system, s.definedRegion(id))
}

func (s *Session) makeDynamic(name string, a *args) {
	g := &region.DynamicGroup{System: s.system, Parent: s.staticGroup(a), Group: must(s.system.Groups.Define(name)), Every: 1}
	if g.Group == system.All || g.Group == g.Parent || s.isParent(g.Group) {
		refuse("neither the group all nor the parent of a dynamic group can be dynamic")
	}
	var tests string
	g.Definition = func() string {
		return fmt.Sprintln(g.Group, g.Parent, g.Every, tests, s.scope.Variables.Definitions(tests))
	}
	a.keywords(map[string]func(){
		"region": func() { tests, g.Tests[0] = tests+s.regions[a.peek()].definition, s.regionOnDevice(a.word()) },
		"var":    func() { tests, g.Tests[1] = tests+" v_"+a.peek()+" ", s.scope.OnDevice("v_"+a.word()) },
		"every":  func() { g.Every = a.int64Within(1, lastStep) },
	})
	s.makeStatic(g.Group)
	s.dynamicGroups = append(s.dynamicGroups, g)
	s.system.Groups.Dynamic |= g.Group
	s.log.Printf("dynamic group %s defined\n", name)
}

func (s *Session) isParent(group system.Group) bool {
	return slices.ContainsFunc(s.dynamicGroups, func(g *region.DynamicGroup) bool { return g.Parent == group })
}

func (s *Session) makeStatic(group system.Group) {
	if at := slices.IndexFunc(s.dynamicGroups, func(g *region.DynamicGroup) bool { return g.Group == group }); at >= 0 {
		s.dynamicGroups[at].Close()
		s.dynamicGroups = slices.Delete(s.dynamicGroups, at, at+1)
	}
	s.system.Groups.Dynamic &^= group
}
