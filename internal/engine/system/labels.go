package system

import (
	"fmt"
	"strings"
)

// TypeKind is what a type is of: atoms, or one more than a kind of link.
type TypeKind int

// The kinds of type.
const (
	AtomType TypeKind = iota
	BondType
	AngleType
	DihedralType
	ImproperType
)

// TypeKinds lists them.
func TypeKinds() []TypeKind {
	return []TypeKind{AtomType, BondType, AngleType, DihedralType, ImproperType}
}

func (k TypeKind) String() string {
	return [...]string{"atom", "bond", "angle", "dihedral", "improper"}[k]
}

// Types is the number of types of a kind.
func (s *System) Types(k TypeKind) int {
	if k == AtomType {
		return s.Atoms.Types()
	}
	return s.LinkTypes[k-BondType]
}

// Labels are the names of the types of one kind.
type Labels struct {
	byType []string // from index 0; empty where there is none
	types  map[string]int
}

// isLabel reports whether a word is a name, and not a number or a range of them.
func isLabel(word string) bool { return word != "" && !strings.ContainsAny(word[:1], "0123456789*#") }

// Find returns the type that has a label, or zero.
func (l *Labels) Find(label string) int { return l.types[label] }

// Names lists the labels by type, as far as the last one. Those that are missing are empty.
func (l *Labels) Names() []string { return l.byType }

// Complete reports whether so many types all have labels.
func (l *Labels) Complete(types int) bool { return types > 0 && len(l.types) == types }

// Set names or renames a type.
func (l *Labels) Set(t int, label string) error {
	if !isLabel(label) || strings.ContainsAny(label, " \t\r\n#") {
		return fmt.Errorf("%.40q cannot be a type label: "+
			"it must be one word, with no #, and not start with a digit or *", label)
	}
	if other := l.Find(label); other != 0 && other != t {
		return fmt.Errorf("the label %.40q already belongs to type %d", label, other)
	}
	if l.types == nil {
		l.types = map[string]int{}
	}
	l.byType = append(l.byType, make([]string, max(0, t-len(l.byType)))...)
	delete(l.types, l.byType[t-1])
	l.byType[t-1], l.types[label] = label, t
	return nil
}

// Merge returns the type of each label. One that is new goes to the first type that has none.
func (l *Labels) Merge(labels []string, most int) (types []int, err error) {
	free := 1
	for _, label := range labels {
		for free <= len(l.byType) && l.byType[free-1] != "" {
			free++
		}
		if l.Find(label) == 0 && free > most {
			return nil, fmt.Errorf("the box has no type left for the label %.40q; "+
				"reserve some with the keywords extra/.../types", label)
		} else if l.Find(label) == 0 {
			if err := l.Set(free, label); err != nil {
				return nil, err
			}
		}
		types = append(types, l.Find(label))
	}
	return types, nil
}
