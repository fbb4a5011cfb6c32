package datafile

import (
	"math"
	"strings"

	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/topology"
)

// Title is a kind of link as section titles spell it.
func Title(k topology.Kind) string { return capitalized(k.String()) }

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// linkCount reads a header line about links, and reports whether it was one.
func (r *Reader) linkCount(h *Header, text string) bool {
	for _, k := range topology.Kinds() {
		switch text {
		case k.String() + "s":
			h.Links[k] = r.integer(0, "the count", 0, 1<<62)
			return true
		case k.String() + " types":
			h.LinkTypes[k] = int(r.integer(0, "the number of types", 0, topology.MostTypes))
			return true
		}
	}
	if text == "impropers" && r.integer(0, "the count", 0, 1<<62) > 0 {
		r.fail("impropers are unsupported")
	}
	if text == "improper types" {
		h.improperTypes = r.integer(0, "the number of types", 0, 1<<62)
	}
	return text == "impropers" || text == "improper types" || strings.HasPrefix(text, "extra ") && strings.HasSuffix(text, " per atom")
}

// linkSection reads a section of links or of their coefficients, and reports whether it was one.
func (b *body) linkSection(title, style string) bool {
	for _, k := range topology.Kinds() {
		switch title {
		case Title(k) + "s":
			if !b.seen["Atoms"] {
				b.fail("the %s section must come after Atoms", title)
			}
			b.section(b.header.Links[k], func() { b.link(k) })
			return true
		case Title(k) + " Coeffs":
			b.byType(k.TypeKind(), 1, func(t, _ int) { b.check(b.SetLink(k, style, t, b.words[1:])) })
			return true
		}
	}
	return false
}

func (b *body) link(k topology.Kind) {
	if !b.has("a number, a type and the IDs of the "+k.String()+"'s atoms", 2+k.Members()) {
		return
	}
	l := topology.Link{Type: int32(b.typeAt(k.TypeKind(), 1))}
	for m := range k.Members() {
		l.IDs[m] = b.integer(2+m, "atom ID", 1, math.MaxInt64-b.IDOffset) + b.IDOffset
	}
	b.check(l.Check(k))
	for role, id := range l.IDs[:k.Members()] {
		if i, found := b.index[id]; found {
			b.links[k] = append(b.links[k], topology.Membership{Link: l, Row: int32(i), Role: int32(role)})
		} else if b.keeps(id) && !b.older[id] {
			b.fail("the %s names atom %d, which is not under Atoms", k, id)
		}
	}
}

// linkTable numbers this rank's links after those of lower ranks.
func linkTable(s *system.System, k topology.Kind, entries []topology.Membership) *output.Table {
	var links []topology.Link
	t := &output.Table{Atoms: s.Atoms}
	for _, m := range entries {
		if m.Role == 0 {
			links, t.Rows = append(links, m.Link), append(t.Rows, int32(len(links)))
		}
	}
	first := int64(1)
	for _, count := range s.Comm.Each(int64(len(links)))[:s.Comm.Rank()] {
		first += count
	}
	for column := range 2 + k.Members() {
		t.Columns = append(t.Columns, output.Column{Format: cformat.Must("%d"), Values: compute.Attribute{Int: func() func(int) int64 {
			return func(n int) int64 {
				ids := links[n].IDs
				return [...]int64{first + int64(n), int64(links[n].Type), ids[0], ids[1], ids[2], ids[3]}[column]
			}
		}}})
	}
	return t
}
