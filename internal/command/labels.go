package command

import (
	"strconv"

	"github.com/lmp-go/lmp-go/internal/system"
)

func labelCommands() []command {
	return []command{{"labelmap atom|bond|angle|dihedral TYPE LABEL [TYPE LABEL]...|clear", afterBox, labelMap,
		`Names types, as the Type Labels sections of a data file do. A label can then stand for its number in commands and data files, but not in formulas.`}}
}

func labelMap(s *Session, a *args) {
	word := a.choice("atom", "bond", "angle", "dihedral", "clear")
	for _, k := range system.TypeKinds() {
		if word == "clear" {
			a.end()
			s.system.Labels[k] = system.Labels{}
		}
		for first := true; word == k.String() && (first || a.more()); first = false {
			check(s.system.Labels[k].Set(a.intWithin(1, s.system.Types(k)), a.word()))
		}
	}
}

// numbered puts the type in place of the next word, if that is its label.
func (s *Session) numbered(k system.TypeKind, a *args) *args {
	if t := s.system.Labels[k].Find(a.peek()); t != 0 {
		a.words = append([]string{strconv.Itoa(t)}, a.words[1:]...)
	}
	return a
}

// typeRange reads a label, a number or a wildcard.
func (s *Session) typeRange(k system.TypeKind, a *args) (first, last int64) {
	return s.numbered(k, a).wildcard(int64(s.system.Types(k)))
}

func (s *Session) atomType(a *args) int32 {
	return int32(s.numbered(system.AtomType, a).intWithin(1, s.system.Atoms.Types()))
}
