package command

import (
	"github.com/lmp-go/lmp-go/internal/build"
	"github.com/lmp-go/lmp-go/internal/datafile"
	"github.com/lmp-go/lmp-go/internal/topology"
)

func dataCommands() []command {
	return []command{
		{"read_data FILE [KEYWORD VALUES]...", anyTime, readData, `Sections: Atoms, Velocities, Ellipsoids, Bonds, Angles, Dihedrals, Masses, Type Labels, and the Coeffs of pairs and links. The file may end in '.gz' or '.zst'.
A box given by 'avec', 'bvec', 'cvec' and 'abc origin' is turned about its origin, with its particles, until 'avec' lies along x and 'bvec' in the xy plane.
Keywords: 'add append|merge|OFFSET [MOLOFFSET]', 'offset T B A D I', 'shift X Y Z', 'extra/atom/types N' and its like for links, 'group ID', 'nocoeff'.
The keywords 'extra/.../per/atom' have no effect: lists grow as needed.`},
		{"write_data FILE [KEYWORD VALUE]...", afterBox, writeData, `Writes every digit, in the order of IDs. A '*' in the name stands for the step. An old file stays whole until the new one is complete.
Keywords: 'nocoeff', 'pair ii|ij', 'nolabelmap'. Labels are written if every type of their kind has one. 'nofix' and 'types numeric' have no effect.`},
	}
}

func readData(s *Session, a *args) {
	path, adding, extraTypes, group := a.word(), "", 0, "all"
	target := datafile.Target{Layout: datafile.LayoutOf(s.styleWords), SetPair: s.setPairFromFile, SetLink: s.setLink, Warn: s.log.Warn}
	var extraLinkTypes [3]int
	known := map[string]func(){
		"add": func() {
			if adding = a.peek(); !a.accept("append") && !a.accept("merge") {
				if target.IDOffset = a.int64Within(1, 1<<62); s.molecules {
					target.MoleculeOffset = a.int64Within(0, 1<<61)
				}
			}
		},
		"offset": func() {
			target.TypeOffset = a.intWithin(0, mostTypes)
			for k := range target.LinkTypeOffsets {
				target.LinkTypeOffsets[k] = a.intWithin(0, topology.MostTypes)
			}
			a.atLeast(0)
		},
		"shift":            func() { target.Shift = a.vector() },
		"extra/atom/types": func() { extraTypes = a.intWithin(0, mostTypes) },
		"group":            func() { group = a.word() },
		"nocoeff": func() {
			target.SetPair = func(string, int, int, []string) error { return nil }
			target.SetLink = func(topology.Kind, string, int, []string) error { return nil }
		},
	}
	a.keywords(linkKeywords(a, known, "extra/", &extraLinkTypes))
	if (adding != "") != (s.system != nil) {
		refuse("the add keyword is needed if the box is already defined, and only then")
	}

	s.log.Printf("Reading data file ...\n")
	file := must(s.options.Disk.Open(s.comm, path))
	defer file.Close()
	reader := datafile.NewReader(path, file)
	header := must(reader.Header(mostTypes - extraTypes - target.TypeOffset))
	cell, types := header.Box, header.Types+target.TypeOffset
	cell.Lo, cell.Hi = cell.Lo.Add(target.Shift), cell.Hi.Add(target.Shift)
	switch {
	case s.system == nil:
		if types+extraTypes == 0 {
			refuse("%s has no \"atom types\" in its header. Its first line is a title, and is skipped", path)
		}
		s.makeBox(cell, types+extraTypes)
		for k, extra := range extraLinkTypes {
			s.system.LinkTypes[k] = header.LinkTypes[k] + target.LinkTypeOffsets[k] + extra
		}
	case types > s.system.Atoms.Types():
		refuse("%s needs %d types, but the box has %d; reserve them with extra/atom/types", path, types, s.system.Atoms.Types())
	case cell.Triclinic != s.system.Box.Triclinic || cell.Tilt != s.system.Box.Tilt:
		refuse("%s must have the tilt of the present box, or like it have none", path)
	default:
		box := s.system.Box
		for axis := range box.Lo {
			box.Lo[axis], box.Hi[axis] = min(box.Lo[axis], cell.Lo[axis]), max(box.Hi[axis], cell.Hi[axis])
		}
		s.system.Box = box.Created()
	}
	sys := s.system
	if header.Ellipsoids > 0 && !s.ellipsoids {
		refuse("%s has ellipsoids, which need atom_style ellipsoid", path)
	}
	for _, k := range topology.Kinds() {
		if needed := header.LinkTypes[k] + target.LinkTypeOffsets[k]; header.Links[k] > 0 && !s.molecules {
			refuse("%s has %ss, which need an atom style with molecules", path, k)
		} else if header.LinkTypes[k] > 0 && needed > sys.LinkTypes[k] {
			refuse("%s needs %d %s types, but the box has %d; reserve them with extra/%[3]s/types", path, needed, k, sys.LinkTypes[k])
		}
	}
	check(sys.CheckRoom(float64(sys.Count) + float64(header.Atoms)))
	if adding == "append" {
		target.IDOffset, target.MoleculeOffset = sys.LargestID(), sys.LargestMolecule()
	}
	target.System, target.Group = sys, must(sys.Groups.Define(group))
	check(reader.Sections(header, target))
	sys.Changed()
	if sys.Box.Shrinks() {
		if adding == "" && header.Links != [3]int64{} { // LAMMPS sets the margins again as it reads links
			sys.Box = sys.Box.Created()
		}
		build.ShrinkWrap(sys)
	}
	s.log.Printf("  %d atoms\n", header.Atoms)
	for _, k := range topology.Kinds() {
		if header.Links[k] > 0 {
			s.log.Printf("  %d %ss\n", header.Links[k], k)
		}
	}
}

// linkKeywords adds those that reserve room for links.
func linkKeywords(a *args, known map[string]func(), prefix string, types *[3]int) map[string]func() {
	for _, k := range topology.Kinds() {
		known[prefix+k.String()+"/types"] = func() { types[k] = a.intWithin(0, topology.MostTypes) }
	}
	for _, name := range []string{"bond", "angle", "dihedral", "improper", "special"} {
		known["extra/"+name+"/per/atom"] = func() { a.atLeast(0) }
	}
	return known
}

func writeData(s *Session, a *args) {
	path, pairs, labels := s.withStep(a.word()), "ii", true
	a.keywords(map[string]func(){
		"nocoeff": func() { pairs = "" },
		"pair": func() {
			if choice := a.choice("ii", "ij"); pairs != "" {
				pairs = choice
			}
		},
		"nofix": func() {}, "nolabelmap": func() { labels = false },
		"types": func() { a.choice("numeric") },
	})
	check(s.system.CheckMasses())
	coefficients := []datafile.Coefficients{s.pairSection(pairs)}
	if pairs != "" {
		coefficients = append(coefficients, s.linkSections()...)
	}
	check(s.ensureEngine().Settle(s.settings, s.runOutput()))
	if broken := must(datafile.Write(s.system, datafile.LayoutOf(s.styleWords), path, labels, coefficients)); broken > 0 {
		s.log.Warn("%s leaves out %d bonds, angles or dihedrals of atoms that were lost or deleted", path, broken)
	}
}
