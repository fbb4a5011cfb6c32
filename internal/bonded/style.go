package bonded

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

const hybrid, none = "hybrid", "none"

// Style is a bond_style, angle_style, dihedral_style or improper_style, with its coefficients.
type Style struct {
	name  string
	kind  Kind
	parts []*part // one, unless it is a hybrid
	types map[int]setting
}

// part is a style that types can have.
type part struct {
	descriptor
	noCoeff bool
}

// setting is what a coeff command gave a type.
type setting struct {
	*part
	values values
}

func names(k Kind) (list []string) {
	for _, m := range Manuals(k) {
		list = append(list, script.Names(m.Syntax)[0])
	}
	return list
}

// readStyle takes the words after the name.
func readStyle(k Kind, name string, a lookup.Args) *Style {
	s := &Style{name: name, kind: k, types: map[int]setting{}}
	if name != hybrid {
		s.addPart(name, a)
	}
	for name == hybrid && (a.More() || s.parts == nil) {
		s.addPart(a.StyleName(), a)
	}
	return s
}

func (s *Style) addPart(name string, a lookup.Args) {
	all := descriptors(s.kind)
	at := slices.IndexFunc(all, func(d descriptor) bool { return d.name == name })
	switch {
	case name == hybrid || name == none:
		script.Refuse("a hybrid style cannot list %s", name)
	case at < 0:
		script.Check(script.LackedStyle(s.kind.String(), name, names(s.kind)))
	case slices.Contains(s.partNames(), name):
		script.Refuse("a hybrid style cannot list %s twice", name)
	}
	noCoeff := all[at].resolve == nil && a.Accept("nocoeff")
	s.parts = append(s.parts, &part{all[at], noCoeff})
}

func (s *Style) partNames() (list []string) {
	for _, p := range s.parts {
		list = append(list, p.name)
	}
	return list
}

// read takes the words of a coeff command that follow the types.
func (s *Style) read(a lookup.Args) setting {
	p := s.parts[0]
	if s.name == hybrid {
		choices := append(s.partNames(), none)
		parts := append(slices.Clone(s.parts), &part{descriptor{name: none}, true})
		p = parts[a.Over(a.StyleName()).Index(choices...)]
	}
	words := a.Until()
	if p.noCoeff {
		words = nil
	}
	return setting{p, p.read(s.kind, words)}
}

// Commands would set up the style again; there are none for nil. Files hold their text, so it must not change.
func (s *Style) Commands() (commands [][]string) {
	if s == nil {
		return nil
	}
	ifHybrid := func(words ...string) []string {
		if s.name != hybrid {
			return nil
		}
		return words
	}
	commands = append(commands, script.Spell(s.kind.String()+"_style", s.name, ifHybrid(s.partNames()...)))
	for _, t := range slices.Sorted(maps.Keys(s.types)) {
		given := s.types[t]
		commands = append(commands, script.Spell(s.kind.String()+"_coeff", t, ifHybrid(given.name), given.values))
	}
	return commands
}

// Rest is the length, or the angle in radians, that a constraint on a type holds.
func (s *Style) Rest(k Kind, linkType int) (float64, error) {
	if s == nil || len(s.types[linkType].values) == 0 {
		return 0, fmt.Errorf("%s_coeff %d is not set, so that type has no rest value", k, linkType)
	}
	given := s.types[linkType]
	return given.rest(given.values), nil
}

func (s *Style) hasForces() bool {
	return s != nil && slices.ContainsFunc(s.parts, func(p *part) bool { return p.resolve != nil })
}

func (s *Style) checkComplete(types int) {
	used := map[*part]bool{}
	for t := 1; t <= types; t++ {
		given, isSet := s.types[t]
		if !isSet {
			script.Refuse("%s_coeff %d is not set", s.kind, t)
		}
		used[given.part] = true
	}
	for _, p := range s.parts {
		if !used[p] {
			script.Refuse("the hybrid style lists %s, but no %s_coeff uses it", p.name, s.kind)
		}
	}
}

func (s *Style) longestBond() (longest float64) {
	if s == nil {
		return 0
	}
	for _, given := range s.types {
		if given.longest != nil {
			longest = max(longest, given.longest(given.values))
		} else if len(given.values) > 0 {
			longest = max(longest, 1.25*given.rest(given.values))
		}
	}
	return longest
}
