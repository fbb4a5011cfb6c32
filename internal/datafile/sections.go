package datafile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/frame"
	"github.com/lmp-go/lmp-go/internal/raw"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/topology"
)

// Target says where a file's contents go.
type Target struct {
	System *system.System
	Layout
	IDOffset, MoleculeOffset int64
	LinkTypeOffsets          [3]int
	TypeOffset               int
	Shift                    geom.Vec3
	Group                    system.Group // joined by the new particles, besides all
	// SetPair takes a line of coefficients, and the style that its section names, if any.
	SetPair func(style string, i, j int, words []string) error
	SetLink func(k topology.Kind, style string, linkType int, words []string) error
	Warn    func(format string, values ...any)
}

// body reads the sections. Each rank keeps the particles whose IDs fall to it, so it can check
// those alone; a run then moves them to their owners.
type body struct {
	*Reader
	Target
	header   Header
	atomLine string // for messages
	frame    *frame.Frame
	index    map[int64]int  // by ID
	older    map[int64]bool // the IDs that fall to this rank, of particles from before the file, wherever those are
	moving   []bool         // by particle: it has had its line under Velocities
	flagged  map[int]int    // the line of each particle whose Ellipsoids entry is still to come
	seen     map[string]bool
	types    [4]numbering // by kind
	links    [3][]topology.Membership

	places        []int64 // of the new particles, among the lines under Atoms
	lines, lastID int64
	shuffled      bool // the IDs do not rise
}

// Sections reads the rest of the file. It is collective.
func (r *Reader) Sections(h Header, target Target) error {
	b := &body{Reader: r, Target: target, header: h, frame: frame.Of(target.System.Box), index: map[int64]int{}, flagged: map[int]int{}, seen: map[string]bool{}}
	b.atomLine = strings.Join(b.Columns, " ") + ", and optionally three image flags"
	b.numberTypes()
	b.indexOlder()

	for len(r.words) > 0 && r.err == nil {
		b.readSection(strings.Join(r.words, " "))
	}
	if h.Atoms > 0 && !b.seen["Atoms"] {
		r.fail("the file has no Atoms section")
	}
	if h.Ellipsoids > 0 && !b.seen["Ellipsoids"] && len(b.flagged) == 0 {
		r.fail("the file has no Ellipsoids section")
	}
	for _, k := range topology.Kinds() {
		if h.Links[k] > 0 && !b.seen[Title(k)+"s"] {
			r.fail("the file has no %ss section", Title(k))
		}
	}
	first := -1
	for i, line := range b.flagged {
		if first < 0 || line < b.flagged[first] {
			first = i
		}
	}
	if first >= 0 && r.err == nil {
		r.line = b.flagged[first]
		r.fail("atom %d has its ellipsoid flag set, but no entry under Ellipsoids", b.System.Atoms.ID.Read()[first])
	}
	// One rank's failure makes others' later on, so report the earliest.
	err, lateness := r.finish(), int64(math.MinInt64)
	if err != nil {
		lateness = -int64(r.line)
	}
	if b.System.Comm.Largest(lateness) != lateness {
		err = nil
	}
	err = b.System.Comm.Agree(err)
	for _, k := range topology.Kinds() {
		if err == nil && h.Links[k] > 0 {
			err = topology.Add(b.System, k, b.links[k])
		}
	}
	if err == nil && b.shuffled {
		places := b.System.Places()
		before := b.System.Comm.Largest(slices.Max(append(places, 0)))
		for k, place := range b.places {
			places[len(places)-len(b.places)+k] = before + place
		}
		b.System.SetPlaces(places)
	}
	topology.Recount(b.System)
	return err
}

func (b *body) indexOlder() {
	comm := b.System.Comm
	byKeeper := make([][]byte, comm.Size())
	for i, id := range b.System.Atoms.ID.Read() {
		b.index[id], byKeeper[b.keeper(id)] = i, append(byKeeper[b.keeper(id)], raw.Bytes([]int64{id})...)
	}
	b.older = map[int64]bool{}
	for _, id := range raw.View[int64](slices.Concat(comm.Deliver(byKeeper)...)) {
		b.older[id] = true
	}
}

func (b *body) readSection(title string) {
	style := strings.TrimSpace(b.comment)
	if b.seen[title] {
		b.fail("there is a second %s section", title)
	}
	if (title == "Velocities" || title == "Ellipsoids") && !b.seen["Atoms"] {
		b.fail("the %s section must come after Atoms", title)
	}
	switch b.seen[title] = true; title {
	case "Atoms":
		if b.clashes(style) {
			b.atomLine += fmt.Sprintf(" (the file is for atom_style %s, but the script has atom_style %s)", style, b.Layout.name)
			b.Warn("%s:%d: the file says that it is for atom_style %s, but is read as atom_style %s. Change the one that is wrong",
				b.Reader.name, b.line, style, b.Layout.name)
		}
		b.section(b.header.Atoms, b.atom)
	case "Velocities":
		b.moving = make([]bool, b.System.Atoms.Len())
		b.section(b.header.Atoms, b.velocity)
	case "Ellipsoids":
		b.section(b.header.Ellipsoids, b.ellipsoid)
	case "Masses":
		b.byType(system.AtomType, 1, b.mass)
	case "Pair Coeffs":
		b.byType(system.AtomType, 1, func(i, j int) { b.check(b.SetPair(style, i, j, b.words[1:])) })
	case "PairIJ Coeffs":
		b.byType(system.AtomType, 2, func(i, j int) { b.check(b.SetPair(style, i, j, b.words[2:])) })
	default:
		if !b.labelSection(title) && !b.linkSection(title, style) {
			b.fail("unsupported section %.40q", title)
		}
	}
}

// byType reads a section with a line for each type, or with two columns for each pair of them.
func (b *body) byType(k system.TypeKind, columns int, read func(i, j int)) {
	lines, seen := int64(b.types[k].count), map[[2]int]bool{}
	if columns == 2 {
		lines = lines * (lines + 1) / 2
	}
	b.isLabel = func() bool { // a title ends in a word, and such a line in a number
		return len(b.words) > 1 && !startsWithLetter(b.words[len(b.words)-1]) || len(b.words) == 1 && b.System.Labels[k].Find(b.words[0]) != 0
	}
	defer func() { b.isLabel = nil }()
	b.section(lines, func() {
		if len(b.words) < columns {
			b.fail("the line has no second type")
			return
		}
		i, j := b.typeAt(k, 0), b.typeAt(k, columns-1)
		if i, j = min(i, j), max(i, j); seen[[2]int{i, j}] { // some other type then has none
			b.fail("there is a second line for type %s", strings.Join(b.words[:columns], " "))
		}
		if seen[[2]int{i, j}] = true; b.err == nil {
			read(i, j)
		}
	})
}

// ownID returns the ID that starts the line, and whether this rank keeps that particle.
func (b *body) ownID() (int64, bool) {
	id := b.integer(0, "atom ID", 1, math.MaxInt64-b.IDOffset) + b.IDOffset
	return id, b.err == nil && b.keeps(id)
}

func (b *body) keeper(id int64) int { return int(id % int64(b.System.Comm.Size())) }

func (b *body) keeps(id int64) bool { return b.keeper(id) == b.System.Comm.Rank() }

func (b *body) ownParticle() (int, bool) {
	id, own := b.ownID()
	i, ok := b.index[id]
	if ok = ok && !b.older[id]; own && !ok {
		b.fail("there is no atom with ID %d under Atoms", id)
	}
	return i, own && ok
}

func (b *body) atom() {
	a, box := b.System.Atoms, &b.System.Box
	columns := len(b.Columns)
	id, own := b.ownID()
	b.lines, b.lastID, b.shuffled = b.lines+1, id, b.shuffled || id < b.lastID
	if !b.has(b.atomLine, columns, columns+3) || !own {
		return
	}
	b.places = append(b.places, b.lines)
	if _, taken := b.index[id]; b.older[id] {
		b.fail("atom ID %d is already in use; read the file with add append", id)
	} else if taken {
		b.fail("atom ID %d appears twice", id)
	}
	i := a.Extend(1)
	b.index[id] = i
	var image geom.Image
	for axis := range len(b.words) - columns {
		if flag := b.integer(columns+axis, "image flag", math.MinInt32, math.MaxInt32); box.IsPeriodic(axis) {
			image[axis] = int32(flag)
		}
	}
	x := b.header.placed(b.vector(b.at("x"))).Add(b.Shift)
	if box.Dimension == 2 {
		if math.Abs(x[2]) > 1e-12 {
			b.fail("atom %d has z = %g in a 2d simulation", id, x[2])
		}
		x[2] = 0
	}
	fractions := box.Fractional(x)
	if !box.Holds(x) || fractions.Norm() > 1e9 {
		b.fail("atom %d lies outside the box", id)
	}
	for axis, s := range fractions {
		if flag := float64(image[axis]) + math.Floor(s); flag < math.MinInt32 || flag > math.MaxInt32 {
			b.fail("the image flag of atom %d is out of range, once it is wrapped into the box", id)
		}
	}
	a.ID.Edit()[i], a.Type.Edit()[i] = id, int32(b.typeAt(system.AtomType, b.at("type")))
	a.Groups.Edit()[i] |= int32(b.Group)
	a.X.Edit()[i], a.Image.Edit()[i] = b.frame.Wrap(x, image)
	if a.HasEllipsoids() {
		if b.integer(b.at("ellipsoidflag"), "the ellipsoid flag", 0, 1) == 1 {
			b.flagged[i] = b.line
		}
		a.Mass.Edit()[i] = b.positive(b.at("density"), "density")
	}
	if a.Molecule != nil {
		if a.Molecule.Edit()[i] = b.integer(b.at("mol"), "molecule ID", 0, math.MaxInt64-b.MoleculeOffset); a.Molecule.Read()[i] > 0 {
			a.Molecule.Edit()[i] += b.MoleculeOffset
		}
	}
	if a.Charge != nil {
		a.Charge.Edit()[i] = b.float(b.at("q"))
	}
}

func (b *body) positive(k int, what string) float64 {
	v := b.float(k)
	if v <= 0 {
		b.fail("a %s must be positive, not %g", what, v)
	}
	return v
}

func (b *body) velocity() {
	a := b.System.Atoms
	layout := "ID vx vy vz"
	if a.HasEllipsoids() {
		layout += " lx ly lz"
	}
	if i, own := b.ownParticle(); b.has(layout, strings.Count(layout, " ")+1) && own {
		if b.moving[i] {
			b.fail("atom ID %s appears twice", b.words[0])
		}
		b.moving[i] = true
		if a.V.Edit()[i] = b.header.turned(b.vector(1)); a.HasEllipsoids() {
			a.AngMom.Edit()[i] = b.header.turned(b.vector(4))
		}
	}
}

func (b *body) ellipsoid() {
	i, own := b.ownParticle()
	if !b.has("ID, three diameters and a quaternion", 8) || !own {
		return
	}
	if _, ok := b.flagged[i]; !ok {
		b.fail("atom %s has a second entry here, or its ellipsoid flag is not set", b.words[0])
		return
	}
	delete(b.flagged, i)
	a := b.System.Atoms
	shape := geom.Vec3{b.positive(1, "diameter"), b.positive(2, "diameter"), b.positive(3, "diameter")}.Scale(0.5)
	q := geom.Quat{b.float(4), b.float(5), b.float(6), b.float(7)}
	if size := max(slices.Max(q[:]), -slices.Min(q[:])); size > 1e100 {
		b.fail("the quaternion is too large to normalize")
	} else if size < 1e-100 {
		b.fail("the quaternion is zero; no rotation is 1 0 0 0")
	}
	a.Shape.Edit()[i], a.Quat.Edit()[i] = shape, b.header.turn.Mul(q).Normalized()
	a.Mass.Edit()[i] *= system.MassPerDensity(shape)
	if mass := a.Mass.Read()[i]; mass == 0 || math.IsInf(mass, 0) {
		b.fail("the diameters and the density give a mass that is out of range")
	}
}

func (b *body) mass(t, _ int) {
	if b.Style == "ellipsoid" {
		b.fail("atom_style ellipsoid takes masses from the densities under Atoms, not from a Masses section")
	}
	if b.has("type mass", 2) && b.float(1) == 0 && b.System.Atoms.Molecule != nil {
		b.System.TypeMass[t-1] = system.Massless
	} else if b.err == nil {
		b.System.TypeMass[t-1] = b.positive(1, "mass")
	}
}
