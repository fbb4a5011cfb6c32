package datafile

import (
	"strings"

	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/compute/peratom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/io/output"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/setup/build"
)

// linkTitle is a kind of link as section titles spell it.
func linkTitle(k bonded.Kind) string { return capitalized(k.String()) }

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (b *body) linkCoefficients(k bonded.Kind) {
	style := b.style()
	b.byType(k.TypeKind(), 1, func(t, _ int) {
		if !b.noCoefficients {
			script.Check(b.forces.SetFromFile(k, style, t, b.words[1:]))
		}
	})
}

func (b *body) link(k bonded.Kind) {
	b.expect("a number, a type and the IDs of the "+k.String()+"'s atoms", 2+k.Members())
	l := bonded.Link{Type: int32(b.typeAt(k.TypeKind(), 1))}
	for m := range k.Members() {
		l.IDs[m] = b.id(2 + m)
	}
	script.Check(l.Check(k))
	for role, id := range l.IDs[:k.Members()] {
		if i, found := b.index[id]; found {
			b.links[k] = append(b.links[k], bonded.Membership{Link: l, Row: int32(i), Role: int32(role)})
		} else if b.keeps(id) && !b.older[id] {
			script.Refuse("the %s names atom %d, which is not under Atoms", k, id)
		}
	}
}

// linkTable numbers this rank's links after those of lower ranks.
func linkTable(s *system.System, k bonded.Kind, entries []bonded.Membership) *output.Table {
	var links []bonded.Link
	t := &output.Table{Atoms: s.Atoms}
	for _, m := range entries {
		if m.Role == 0 {
			links, t.Rows = append(links, m.Link), append(t.Rows, int32(len(links)))
		}
	}
	first := 1 + build.Before(s.Comm, len(links))
	for column := range 2 + k.Members() {
		value := func(n int) int64 {
			ids := links[n].IDs
			return [...]int64{first + int64(n), int64(links[n].Type), ids[0], ids[1], ids[2], ids[3]}[column]
		}
		t.Columns = append(t.Columns, printed(peratom.Attribute{Int: func() func(int) int64 { return value }}))
	}
	return t
}
