package neighbor

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// Rule says which pairs an Exclusion covers.
type Rule int32

// The values are those in filter.h.
const (
	BetweenGroups Rule = iota
	WithinMolecules
	BetweenMolecules
)

// Exclusion leaves out pairs with one particle in each of two groups, which are bits of the store's Groups.
type Exclusion struct {
	Rule Rule
	A, B int32
}

// Filter says what happens to pairs after a build.
type Filter struct {
	Exclusions []Exclusion
	// Drop and Mark are for the pairs in the store's Special that are 1, 2 and 3 bonds apart.
	Drop, Mark [3]bool
}

// Marks reports whether entries may have bits above their index.
func (l *List) Marks() bool { return l.options.Filter.Mark != [3]bool{} }

// FilterReads lists what filtering needs of the store's fields, besides positions.
func (l *List) FilterReads() (groups, molecules, specials bool) {
	f := l.options.Filter
	for _, e := range f.Exclusions {
		molecules = molecules || e.Rule != BetweenGroups
	}
	return len(f.Exclusions) > 0, molecules, l.Marks() || f.Drop != [3]bool{}
}

func (l *List) configureFilter() {
	a := l.atoms
	groups, molecules, specials := l.FilterReads()
	if groups {
		a.Groups.ShareWithGhosts()
		var rules []int32
		for _, e := range l.options.Filter.Exclusions {
			rules = append(rules, int32(e.Rule), e.A, e.B)
		}
		l.rules.Set(rules)
	}
	if molecules {
		a.Molecule.ShareWithGhosts()
	}
	if specials {
		a.ID.ShareWithGhosts()
	}
}

func (l *List) filter(begin, end int, space Space, status *gpuaccel.Status) {
	a, f := l.atoms, l.options.Filter
	groups, _, specials := l.FilterReads()
	if !groups && !specials {
		return
	}
	count, drop, mark := 0, 0, 0
	if specials {
		count = a.Special.Count()
	}
	for k := range space.Repeats {
		if f.Drop[k] {
			drop |= 2 << k
		} else if f.Mark[k] {
			mark |= 2 << k
		}
	}
	p, r := a.OnDevice(), l.rows
	paths := p.SpecialPath.When(specials && a.SpecialPath.Count() > 0)
	r.bins.kernels.from(begin*r.lanes).filterRows(end*r.lanes, r.sliceStart, r.entries, r.counts, r.lanes,
		l.rules, len(f.Exclusions), p.Groups, p.Molecule, p.ID, p.Special, count, drop, mark,
		paths, p.X, space.Repeats, kernel.Bits(space.Wraps[:]...), a.Ghosts() > 0, kernel.At(status, gpuaccel.Listing))
}
