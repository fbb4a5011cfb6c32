package command

import (
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

type namedFix struct {
	fix.Fix
	id, style string
	group     system.Group
	words     string // its arguments
}

type fixStyle = style[fix.Fix]

func fixStyles() []fixStyle {
	return slices.Concat(integratorStyles(), ensembleStyles(), constraintStyles(), adaptStyles(), thermostatStyles(), forceStyles(), regionFixStyles(), averageStyles(), balanceStyles())
}

func fixCommands() []command {
	return []command{
		{"fix ID GROUP STYLE ARGS", afterBox, defineFix, "The styles are:\n" + stylesHelp(fixStyles())},
		{"fix_modify ID KEYWORD VALUE...", afterBox, fixModify, `'temp ID' and 'press ID' replace the computes that a fix steers by.
'energy yes|no' and 'virial yes|no' say whether the forces of a fix count in the energy and the pressure.`},
		{"unfix ID", afterBox, unfix, `Deletes a fix, and the computes that it made.`},
	}
}

func (s *Session) fixIndex(id string) int {
	return slices.IndexFunc(s.fixes, func(f namedFix) bool { return f.id == id })
}

func (s *Session) existingFix(id string) int {
	at := s.fixIndex(id)
	if at < 0 {
		refuse("there is no fix %q", id)
	}
	return at
}

func (s *Session) findFix(id string) compute.Compute {
	if at := s.fixIndex(id); at >= 0 {
		return s.fixes[at].Fix
	}
	return nil
}

func defineFix(s *Session, a *args) {
	d := s.readDefinition(a)
	y, at := findStyle(fixStyles(), d), s.fixIndex(d.id)
	switch {
	case at < 0:
		at = len(s.fixes)
	case s.fixes[at].style != d.style:
		refuse("fix %s has style %s; unfix it before giving it another", d.id, s.fixes[at].style)
	default:
		s.removeFix(at)
	}
	words := strings.Join(d.words, " ")
	f := namedFix{y.define(d), d.id, d.style, d.group, words}
	s.fixes = slices.Insert(s.fixes, at, f)
	s.restoreFix(f)
}

// ownCompute adds a compute that is deleted with the fix, and returns its ID.
func (d definition) ownCompute(suffix string, group system.Group, c compute.Compute) string {
	d.addCompute(d.id+suffix, group, c)
	d.fixComputes[d.id] = append(d.fixComputes[d.id], d.id+suffix)
	return d.id + suffix
}

// ownTemperature makes the compute ID_temp.
func (d definition) ownTemperature(group system.Group, rotation bool) func() (*compute.Temperature, error) {
	return d.temperatureOf(d.ownCompute("_temp", group, compute.NewTemperature(d.system, group, compute.Motions{Translation: true, Rotation: rotation})))
}

func unfix(s *Session, a *args) { s.removeFix(s.existingFix(a.word())) }

func (s *Session) removeFix(at int) {
	f := s.fixes[at]
	for _, id := range s.fixComputes[f.id] {
		s.removeCompute(id)
	}
	delete(s.fixComputes, f.id)
	release(f.Fix)
	s.fixes = slices.Delete(s.fixes, at, at+1)
}

func fixModify(s *Session, a *args) {
	f, known := s.fixes[s.existingFix(a.word())], map[string]func(){}
	if user, ok := f.Fix.(interface{ ItsGauges() *fix.Gauges }); ok {
		g := user.ItsGauges()
		known["temp"] = func() {
			g.Temperature = s.temperatureOf(a.word())
			if must(g.Temperature()); g.Pressure != nil && must(g.Pressure()).Temperature != nil {
				must(g.Pressure()).Temperature = g.Temperature
			}
		}
		if g.Pressure != nil {
			known["press"] = func() { g.Pressure = s.pressureOf(a.word()); must(g.Pressure()) }
		}
	}
	if user, ok := f.Fix.(interface{ ItsContribution() *fix.Contribution }); ok {
		known["energy"] = func() { user.ItsContribution().Energy = a.flag() }
		known["virial"] = func() { user.ItsContribution().Virial = a.flag() }
	}
	a.keywords(known)
}

// absorbedEnergy is ecouple.
func (s *Session) absorbedEnergy() (sum float64, err error) {
	for _, f := range s.fixes {
		if bath, ok := f.Fix.(fix.Bath); ok {
			energy, err := bath.Absorbed()
			if sum += energy; err != nil {
				return 0, err
			}
		}
	}
	return sum, nil
}

func (s *Session) activeFixes() []fix.Fix {
	var fixes []fix.Fix
	if s.molecules {
		fixes = append(fixes, &s.links)
	}
	fixes = append(fixes, s.groupFixes()...)
	for _, f := range s.fixes {
		fixes = append(fixes, f.Fix)
	}
	return fixes
}

// checkIntegration warns of integration that is missing or doubled.
func (s *Session) checkIntegration() {
	var integrated []system.Group
	for _, f := range s.fixes {
		if _, ok := f.Fix.(fix.Integrator); ok {
			integrated = append(integrated, f.group)
		}
	}
	if len(integrated) == 0 {
		s.log.Warn("No fixes with time integration, atoms won't move")
	} else if len(integrated) > 1 && s.overlap(integrated) {
		s.log.Warn("One or more atoms are time integrated more than once")
	}
}

func (s *Session) overlap(groups []system.Group) bool {
	memberships, most := make([]int8, s.system.Atoms.Len()), int8(0)
	for _, g := range groups {
		for i := range s.system.Members(g) {
			memberships[i]++
			most = max(most, memberships[i])
		}
	}
	return s.comm.Largest(int64(most)) > 1
}

func (s *Session) boxChanges() bool {
	changes := func(f fix.BoxChanger) bool { return f.Changes() != [6]bool{} }
	return s.system.Box.Shrinks() || slices.ContainsFunc(fix.Having[fix.BoxChanger](s.activeFixes()), changes)
}

// fixesReadEnergy reports whether a variable that steers the steps may ask for an energy or a pressure.
func (s *Session) fixesReadEnergy() bool {
	var text string
	for _, f := range s.fixes {
		if _, steered := f.Fix.(fix.Hosted); steered {
			text += f.words + "\n"
		}
	}
	for _, g := range s.dynamicGroups {
		text += g.Definition()
	}
	for _, r := range s.regions {
		text += r.definition
	}
	return s.scope.ReadsTally(s.scope.Variables.Definitions(text))
}
