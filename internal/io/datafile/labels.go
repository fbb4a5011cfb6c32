package datafile

import (
	"fmt"
	"strings"

	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
)

// numbering takes a file's types of one kind to the system's.
type numbering struct {
	count, offset int
	used          bool
	labels        system.Labels // the file's own
	merged        []int         // with labels, the system's type for each of the file's
}

func labelTitle(k system.TypeKind) string { return capitalized(k.String()) + " Type Labels" }

func (b *body) numberTypes() {
	b.types[system.AtomType] = numbering{count: b.header.types, offset: b.typeOffset}
	for k, count := range b.header.linkTypes {
		b.types[k+int(system.BondType)] = numbering{count: count, offset: b.linkOffsets[k]}
	}
}

func (b *body) readLabels(k system.TypeKind) {
	n := &b.types[k]
	if n.used {
		script.Refuse("the %s section must come before those that name %s types", labelTitle(k), k)
	} else if n.offset != 0 {
		script.Refuse("types with labels are matched by their labels, and cannot have an offset")
	}
	b.section(int64(n.count), func() {
		b.expect("a type and its label", 2)
		t := int(b.integer(0, "type", 1, int64(n.count)))
		if names := n.labels.Names(); t <= len(names) && names[t-1] != "" {
			script.Refuse("there is a second line for type %d", t)
		}
		script.Check(n.labels.Set(t, b.words[1]))
		if n.labels.Complete(n.count) {
			n.merged = script.Must(b.system.Labels[k].Merge(n.labels.Names(), b.system.Types(k)))
		}
	})
}

// typeAt reads a number or a label, and returns the system's type.
func (b *body) typeAt(k system.TypeKind, at int) int {
	n, word := &b.types[k], b.words[at]
	n.used = true
	if t := b.system.Labels[k].Find(word); t != 0 {
		return t
	}
	if startsWithLetter(word) {
		script.Refuse("no %s type has the label %.40q", k, word)
	}
	what := [...]string{"type", "bond type", "angle type", "dihedral type", "improper type"}[k]
	t := int(b.integer(at, what, 1, int64(n.count)))
	if n.merged != nil {
		return n.merged[t-1]
	}
	return t + n.offset
}

// labelSections has those kinds whose types all have labels.
func labelSections(s *system.System) string {
	var text strings.Builder
	for _, k := range system.TypeKinds() {
		if s.Labels[k].Complete(s.Types(k)) {
			text.WriteString("\n" + labelTitle(k) + "\n\n")
			for t, label := range s.Labels[k].Names() {
				fmt.Fprintln(&text, t+1, label)
			}
		}
	}
	return text.String()
}
