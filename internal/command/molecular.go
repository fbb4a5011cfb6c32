package command

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/constraint"
	"github.com/lmp-go/lmp-go/internal/datafile"
	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/pairing"
	"github.com/lmp-go/lmp-go/internal/rigid"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/topology"
	"github.com/lmp-go/lmp-go/internal/vsite"
	"github.com/lmp-go/lmp-go/neighbor"
	"github.com/lmp-go/lmp-go/pair"
)

func molecularCommands() []command {
	all := []command{
		{"special_bonds KEYWORD VALUES...", anyTime, specialBonds, `Scales the 1-2, 1-3 and 1-4 pairs in every pair style: 'lj', 'coul' or 'lj/coul' with three weights,
or 'amber', 'charmm', 'dreiding' or 'fene'; 'angle no', 'dihedral no'. Pairs of weight zero are left out of the lists.`},
		{"improper_style none", anyTime, func(_ *Session, a *args) { a.choice("none") }, `There are no impropers.`},
	}
	for _, k := range topology.Kinds() {
		all = append(all,
			command{k.String() + "_style STYLE [nocoeff]", anyTime, func(s *Session, a *args) { s.linkStyle(k, a) },
				"'none', or with their coefficients: '" + strings.Join(topology.Usage(k), "', '") + "'."},
			command{k.String() + "_coeff TYPES ARGS", afterBox, func(s *Session, a *args) {
				first, last := s.typeRange(k.TypeKind(), a)
				for words := a.until(); first <= last; first++ {
					check(s.setLink(k, "", int(first), words))
				}
			}, "Sets the coefficients of '" + k.String() + "_style'."})
	}
	return all
}

func (s *Session) linkStyle(k topology.Kind, a *args) {
	name := s.style(a)
	if s.links.Styles[k] = nil; name == "none" {
		return
	}
	if !s.molecules {
		refuse("this needs an atom style with molecules, defined before it")
	}
	s.links.Styles[k] = must(topology.NewStyle(k, name))
	s.links.Styles[k].IgnoresCoefficients = name == "zero" && a.accept("nocoeff")
}

// setLink takes coefficients, and the style that a data file says they are for.
func (s *Session) setLink(k topology.Kind, written string, linkType int, words []string) (err error) {
	style := s.links.Styles[k]
	switch {
	case style == nil:
		return fmt.Errorf("no %s_style is defined yet", k)
	case style.IgnoresCoefficients:
		words = nil
	case written != style.Name() && slices.ContainsFunc(topology.Usage(k), func(line string) bool { return strings.Fields(line)[0] == written }):
		return fmt.Errorf("these coefficients are for %s_style %s, not %s; add nocoeff to skip them", k, written, style.Name())
	}
	values := make([]float64, len(words))
	for n, word := range words {
		if values[n], err = script.Float(word); err != nil {
			return err
		}
	}
	return style.Set(linkType, values)
}

func (s *Session) linkSections() (sections []datafile.Coefficients) {
	for k, style := range s.links.Styles {
		if style == nil || len(style.Coefficients) == 0 || len(style.Coefficients) < s.system.LinkTypes[k] {
			continue
		}
		section := datafile.Coefficients{Title: datafile.Title(topology.Kind(k)) + " Coeffs # " + style.Name()}
		for t := 1; t <= s.system.LinkTypes[k]; t++ {
			section.Lines = append(section.Lines, append([]float64{float64(t)}, style.Coefficients[t]...))
		}
		sections = append(sections, section)
	}
	return sections
}

func (s *Session) linkCommands() (commands [][]string) {
	add := func(values ...any) {
		commands = append(commands, strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprintln(values...))))
	}
	add("special_bonds lj", s.special.LJ, "coul", s.special.Coulomb)
	for _, k := range topology.Kinds() {
		if style := s.links.Styles[k]; style != nil {
			add(k.String()+"_style", style.Name())
			for _, t := range slices.Sorted(maps.Keys(style.Coefficients)) {
				add(k.String()+"_coeff", t, style.Coefficients[t])
			}
		}
	}
	return commands
}

func specialBonds(s *Session, a *args) {
	w := &s.special
	both := func(lj, coulomb [3]float64) func() { return func() { *w = pair.Special{LJ: lj, Coulomb: coulomb} } }
	*w = pair.Special{}
	a.keywords(map[string]func(){
		"lj": func() { w.LJ = readWeights(a) }, "coul": func() { w.Coulomb = readWeights(a) },
		"lj/coul": func() { w.LJ = readWeights(a); w.Coulomb = w.LJ },
		"amber":   both([3]float64{0, 0, 0.5}, [3]float64{0, 0, 5.0 / 6}), "charmm": both([3]float64{}, [3]float64{}),
		"dreiding": both([3]float64{0, 0, 1}, [3]float64{0, 0, 1}), "fene": both([3]float64{0, 1, 1}, [3]float64{0, 1, 1}),
		"angle": func() { a.choice("no") }, "dihedral": func() { a.choice("no") },
	})
}

// exclusions are those of neigh_modify.
type exclusions struct {
	types [][2]int
	rules []neighbor.Exclusion
}

func (s *Session) exclude(a *args) {
	style := a.choice("type", "group", "molecule/intra", "molecule/inter", "none")
	if style == "none" {
		s.excluded = exclusions{}
		return
	} else if s.system == nil {
		words := []string{"neigh_modify", "exclude", style, a.word()}
		if style == "type" || style == "group" {
			words = append(words, a.word())
		}
		s.postponed = append(s.postponed, words)
		return
	}
	switch style {
	case "type":
		s.excluded.types = append(s.excluded.types, [2]int{int(s.atomType(a)), int(s.atomType(a))})
	case "group":
		s.excluded.rules = append(s.excluded.rules, neighbor.Exclusion{A: int32(s.group(a)), B: int32(s.group(a))})
	default:
		if !s.molecules {
			refuse("%s needs an atom style with molecules", style)
		}
		g, rule := int32(s.group(a)), map[bool]neighbor.Rule{true: neighbor.WithinMolecules, false: neighbor.BetweenMolecules}[style == "molecule/intra"]
		s.excluded.rules = append(s.excluded.rules, neighbor.Exclusion{Rule: rule, A: g, B: g})
	}
}

// planMolecules completes a plan: which pairs are listed, the sites of water, and the order of fixes.
func (s *Session) planMolecules(plan *engine.Plan) {
	potentials := []*pair.Potential{plan.Potential}
	if s.pair != nil && slices.ContainsFunc(s.pair.Parts, func(p *pairing.Part) bool { return p.Water != nil }) {
		model, coulomb, err := s.pair.Water(s.pairSetting())
		check(err)
		list, status := s.ensureEngine().Pairs()
		potentials = append(potentials, coulomb)
		plan.Fixes = slices.Insert(plan.Fixes, min(1, len(plan.Fixes)), fix.Fix(must(vsite.NewWater(s.system, &s.links, *model, coulomb, list, status))))
	}
	plan.Cutoffs, plan.Filter = s.listing(potentials...)
	plan.ExcludedTypes = s.excluded.types

	if s.molecules {
		radius := slices.Max(plan.Cutoffs) + s.settings.Skin
		if unwinder := s.links.Unwinder(radius); s.boxChanges() || unwinder.Needed() {
			plan.Fixes = append(plan.Fixes, unwinder)
		} else {
			s.system.Atoms.SpecialPath.Resize(0)
		}
	}
	for _, bodies := range fix.Having[*rigid.Bodies](plan.Fixes) {
		bodies.Begin()
	}
	// Sites hand back the forces of all other fixes, and constraints must then see those.
	if len(fix.Having[*vsite.Fix](plan.Fixes)) > 0 {
		lateness := func(f fix.Fix) int {
			return len(fix.Having[*vsite.Fix]([]fix.Fix{f})) + 2*len(fix.Having[*constraint.Shake]([]fix.Fix{f}))
		}
		slices.SortStableFunc(plan.Fixes, func(a, b fix.Fix) int { return lateness(a) - lateness(b) })
	}
}

// listing says which pairs a run's lists hold, for the potentials that will use them.
func (s *Session) listing(potentials ...*pair.Potential) (cutoffs []float64, filter neighbor.Filter) {
	types := s.system.Atoms.Types()
	cutoffs, filter.Exclusions, filter.Drop = make([]float64, types*types), s.excluded.rules, [3]bool{true, true, true}
	var scaled [3]bool
	for _, p := range potentials {
		for k, cutoff := range p.Cutoffs {
			cutoffs[k] = max(cutoffs[k], cutoff)
		}
		drop, mark := p.Treatment()
		for k := range drop {
			filter.Drop[k], scaled[k] = filter.Drop[k] && drop[k], scaled[k] || drop[k] || mark[k]
		}
	}
	for _, t := range s.excluded.types {
		cutoffs[(t[0]-1)*types+t[1]-1], cutoffs[(t[1]-1)*types+t[0]-1] = 0, 0
	}
	depth := 0
	for k := range scaled {
		if scaled[k] = scaled[k] && s.system.Links[topology.Bond] > 0; scaled[k] {
			depth = k + 1
		}
		// Computes see a pair unless both its weights are zero, even with no charges.
		filter.Drop[k] = scaled[k] && filter.Drop[k] && s.special.LJ[k] == 0 && s.special.Coulomb[k] == 0
		filter.Mark[k] = scaled[k] && !filter.Drop[k]
	}
	check(topology.FindSpecials(s.system, depth))
	return cutoffs, filter
}
