package neighbor

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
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
		gpuaccel.Set(l.rules, rules)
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
	count, drop, mark, wraps := 0, 0, 0, 0
	var paths *gpuaccel.Buffer
	if specials {
		count = a.Special.Count()
	}
	if specials && a.SpecialPath.Count() > 0 {
		paths = a.SpecialPath.Device()
	}
	for k := range space.Repeats {
		if f.Drop[k] {
			drop |= 2 << k
		} else if f.Mark[k] {
			mark |= 2 << k
		}
		if space.Wraps[k] {
			wraps |= 1 << k
		}
	}
	l.rows.bins.module.Kernel("filter_rows").LaunchRange(begin*l.Lanes(), end*l.Lanes(), l.rows.sliceStart, l.rows.entries, l.rows.counts, l.Lanes(),
		l.rules, len(f.Exclusions), a.Groups.Device(), a.Molecule.Device(), a.ID.Device(), a.Special.Device(), count, drop, mark,
		paths, a.X.Device(), space.Repeats[0], space.Repeats[1], space.Repeats[2], wraps, a.Ghosts() > 0, status.At(gpuaccel.Listing))
}
