package command

import (
	"slices"

	"github.com/lmp-go/lmp-go/internal/build"
	"github.com/lmp-go/lmp-go/internal/raw"
	"github.com/lmp-go/lmp-go/internal/topology"
)

func deletionCommands() []command {
	return []command{
		{"delete_atoms STYLE ARGS [compress yes|no] [bond yes|no] [mol yes|no]", afterBox, deleteAtoms, `Styles: 'group ID', 'region ID', 'variable NAME', 'overlap DISTANCE GROUP1 GROUP2',
and 'random fraction|count VALUE yes|no GROUP REGION|NULL SEED'. 'overlap' needs no pair style, and 'random' picks other particles than LAMMPS.
On any number of ranks, the new IDs are those of LAMMPS on one rank before its first run. Molecular systems keep their IDs.`},
	}
}

func deleteAtoms(s *Session, a *args) {
	var rows []int32
	switch style := a.choice("group", "region", "variable", "overlap", "random"); style {
	case "group":
		rows = s.system.MemberRows(s.group(a))
	case "overlap":
		rows = build.Overlapping(s.system, a.nonNegative(), s.group(a), s.group(a))
	case "random":
		rows = s.randomRows(a)
	default:
		rows = s.rowsWhere(s.groupTest(style, a))
	}
	compress, links, molecules := true, false, false
	a.keywords(map[string]func(){
		"compress": func() { compress = a.flag() },
		"bond":     func() { links = a.flag() },
		"mol":      func() { molecules = a.flag() },
	})
	before := s.system.Count
	if (links || molecules) && !s.molecules {
		refuse("bond yes and mol yes need an atom style with molecules")
	} else if molecules {
		rows = s.wholeMolecules(rows)
	}
	if build.Delete(s.system, rows, compress && !s.molecules); links {
		check(topology.DropBroken(s.system))
	}
	topology.Recount(s.system)
	s.log.Printf("Deleted %d atoms, new total = %d\n", before-s.system.Count, s.system.Count)
}

// wholeMolecules adds the particles that share a molecule with any of the given ones, on any rank.
func (s *Session) wholeMolecules(rows []int32) []int32 {
	molecule, chosen := s.system.Atoms.Molecule.Read(), make([]bool, s.system.Atoms.Len())
	var own []int64
	for _, i := range rows {
		chosen[i], own = true, append(own, molecule[i])
	}
	slices.Sort(own)
	all := raw.View[int64](slices.Concat(s.comm.Gather(raw.Bytes(slices.Compact(own)))...))
	slices.Sort(all)
	return s.rowsWhere(func(i int) bool {
		_, found := slices.BinarySearch(all, molecule[i])
		return chosen[i] || found && molecule[i] != 0
	})
}

func (s *Session) randomRows(a *args) []int32 {
	var wanted portion
	wanted.read(a, a.choice("fraction", "count") == "fraction")
	strict, rows := a.flag(), s.system.MemberRows(s.group(a))
	if !a.accept("NULL") {
		inside := s.groupTest("region", a)
		rows = slices.DeleteFunc(rows, func(i int32) bool { return !inside(int(i)) })
	}
	seed, ids, eligible := a.seed(), s.system.Atoms.ID.Read(), s.comm.Total(len(rows))
	if wanted.isFraction && !strict {
		return slices.DeleteFunc(rows, func(i int32) bool { return build.Chance(seed, ids[i]) >= wanted.fraction })
	}
	if wanted.count > eligible && !strict {
		s.log.Warn("only %d of %d atoms can be deleted", eligible, wanted.count)
		return rows
	}
	return s.pickRows(rows, wanted, seed)
}

// portion is a count, or a fraction that is rounded down.
type portion struct {
	isFraction bool
	fraction   float64
	count      int64
}

func (p *portion) read(a *args, isFraction bool) {
	if p.isFraction = isFraction; isFraction {
		p.fraction = a.floatUpTo(1)
	} else {
		p.count = a.step()
	}
}

func (p *portion) of(eligible int64) int64 {
	if p.isFraction {
		return int64(p.fraction * float64(eligible))
	}
	if p.count > eligible {
		refuse("%d cannot be picked from %d", p.count, eligible)
	}
	return p.count
}

func (s *Session) pickRows(rows []int32, wanted portion, seed int) []int32 {
	ids := s.system.Atoms.ID.Read()
	return build.Pick(s.comm, rows, func(k int) int64 { return ids[rows[k]] }, wanted.of(s.comm.Total(len(rows))), seed)
}
