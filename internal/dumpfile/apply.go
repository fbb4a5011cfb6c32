package dumpfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/build"
	"github.com/lmp-go/lmp-go/internal/frame"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Options are the fields and keywords of read_dump.
type Options struct {
	Fields                    []string          // among Fields()
	Labels                    map[string]string // the column of a field, id or type, if it has another name
	Scaled, Unwrapped         bool              // of positions that have a label
	Box, Replace, Purge, Trim bool
	Add, KeepIDs              bool
}

// Fields lists what can be read.
func Fields() []string {
	return strings.Fields("x y z vx vy vz fx fy fz ix iy iz quatw quati quatj quatk")
}

func quaternionFields() []string { return Fields()[12:] }

func isQuaternion(field string) bool { return field[0] == 'q' }

// Turns reports whether the present frame gives orientations. Columns with their names are read unasked.
func (r *Reader) Turns(o Options) bool {
	return slices.ContainsFunc(o.Fields, isQuaternion) || slices.Contains(o.Fields, "x") &&
		!slices.ContainsFunc(quaternionFields(), func(name string) bool { return !slices.Contains(r.columns, cmp.Or(o.Labels[name], name)) })
}

// Counts say what a frame did.
type Counts struct{ Read, Purged, Replaced, Trimmed, Added int64 }

// loader applies one frame.
type loader struct {
	*Reader
	Options
	system       *system.System
	frame        *frame.Frame
	idAt, typeAt int
	at           []int // the column of each field
	counts       Counts
}

// Apply reads the particles of the present frame into the system. It is collective.
func (r *Reader) Apply(s *system.System, o Options) (Counts, error) {
	if s.Atoms.HasEllipsoids() && r.Turns(o) {

		o.Fields = append(slices.DeleteFunc(slices.Clone(o.Fields), isQuaternion), quaternionFields()...)
	}
	l := &loader{Reader: r, Options: o, system: s, frame: frame.Of(r.box), counts: Counts{Read: r.unread}}
	if l.findColumns(); o.Box && r.box.Triclinic != s.Box.Triclinic {
		r.fail("either both the frame's box and the simulation's must be triclinic, or neither")
	}
	if r.err != nil {
		return l.counts, r.err
	}
	if o.Purge {
		l.counts.Purged = s.Count
		build.Remove(s, s.MemberRows(system.All))
	}
	missing, firstNew := l.readParticles()
	if err := s.Comm.Agree(r.err); err != nil {
		return l.counts, err
	}
	if o.Trim {
		l.counts.Trimmed = s.Comm.Total(len(missing))
	}
	l.numberNew(missing, firstNew)
	if o.Trim {
		build.Remove(s, missing)
	}
	if s.Changed(); o.Box {
		for axis := range s.Box.Dimension {
			s.Box.Lo[axis], s.Box.Hi[axis] = r.box.Lo[axis], r.box.Hi[axis]
		}
		s.Box.Tilt = r.box.Tilt
		s.Box = s.Box.Created()
	}
	return l.counts, build.Wrap(s)
}

func (l *loader) column(field string) int {
	name, ok := l.Labels[field]
	if !ok {
		name = field
	}
	at := slices.Index(l.columns, name)
	if at < 0 {
		l.fail("the frame has no column %s", name)
	}
	return at
}

func (l *loader) findColumns() {
	if l.idAt = l.column("id"); l.Add {
		l.typeAt = l.column("type")
	}
	kinds := map[[2]bool]bool{}
	for _, field := range l.Fields {
		name := field
		if _, labelled := l.Labels[field]; len(field) == 1 && !labelled {
			for _, form := range []string{"", "s", "u", "su"} {
				if slices.Contains(l.columns, field+form) {
					name, l.Scaled, l.Unwrapped = field+form, strings.Contains(form, "s"), strings.Contains(form, "u")
					break
				}
			}
		}
		if l.at = append(l.at, l.column(name)); len(field) == 1 {
			kinds[[2]bool{l.Scaled, l.Unwrapped}] = true
		}
	}
	if len(kinds) > 1 {
		l.fail("x, y and z must be scaled and wrapped alike")
	}
	has := func(field string) bool { return slices.Contains(l.Fields, field) }
	if len(kinds) > 0 && l.Scaled && l.box.Triclinic && (!has("x") || !has("y") || !has("z") && l.system.Box.Dimension == 3) {
		l.fail("scaled positions in a triclinic box need all of x, y and z")
	}
}

// readParticles returns the indices of the particles that the frame lacks, and that of the first new one.
func (l *loader) readParticles() (missing []int32, firstNew int) {
	const linesAtOnce = 1 << 14
	a, comm := l.system.Atoms, l.system.Comm
	index, seen := make(map[int64]int, a.Len()), make([]bool, a.Len())
	for i, id := range a.ID.Read() {
		index[id] = i
	}
	for l.unread > 0 && l.err == nil {
		lines := make([][]string, min(l.unread, linesAtOnce))
		known, start := make([]int64, len(lines)), l.line
		for k := range lines {
			lines[k] = l.words(len(l.columns))
			if i, own := index[l.count(lines[k][l.idAt])]; own && l.err == nil {
				if known[k], seen[i] = 1, true; l.Replace {
					l.set(i, lines[k])
				}
			}
		}
		comm.MaxInts(known)
		for k, words := range lines {
			if l.line = start + k + 1; known[k] == 1 && l.Replace {
				l.counts.Replaced++
			} else if known[k] == 0 && l.Add {
				l.add(words)
			}
		}
		l.unread -= int64(len(lines))
		l.err = comm.Agree(l.err)
	}
	for i := range seen {
		if !seen[i] {
			missing = append(missing, int32(i))
		}
	}
	return missing, len(seen)
}

// add deals new particles to the ranks in turn.
func (l *loader) add(words []string) {
	a, comm := l.system.Atoms, l.system.Comm
	if l.counts.Added++; int(l.counts.Added)%comm.Size() != comm.Rank() || l.err != nil {
		return
	}
	id, kind := l.counts.Added, l.count(words[l.typeAt])
	if l.KeepIDs {
		id = l.count(words[l.idAt])
	}
	if id < 1 || kind < 1 || kind > int64(a.Types()) {
		l.fail("an ID must be positive, and a type within 1 to %d", a.Types())
		return
	}
	i := a.Extend(1)
	a.ID.Edit()[i], a.Type.Edit()[i] = id, int32(kind)
	l.set(i, words)
}

// numberNew moves the new particles' IDs, which count from 1, past those of the particles that stay.
func (l *loader) numberNew(missing []int32, firstNew int) {
	if !l.Add || l.KeepIDs {
		return
	}
	ids, largest := l.system.Atoms.ID.Edit(), int64(0)
	for i, id := range ids[:firstNew] {
		if _, lacking := slices.BinarySearch(missing, int32(i)); !lacking || !l.Trim {
			largest = max(largest, id)
		}
	}
	largest = l.system.Comm.Largest(largest)
	for i := firstNew; i < len(ids); i++ {
		ids[i] += largest
	}
}

func (l *loader) set(i int, words []string) {
	a := l.system.Atoms
	var x geom.Vec3
	var given [3]bool
	var q []float64
	for k, field := range l.Fields {
		value, axis := l.float(words[l.at[k]]), field[len(field)-1]-'x'
		switch field[0] {
		case 'q':
			q = append(q, value)
		case 'v':
			a.V.Edit()[i][axis] = value
		case 'f':
			a.Force.Edit()[i][axis] = value
		case 'i':
			a.Image.Edit()[i][axis] = int32(value)
		default:
			x[axis], given[axis] = value, true
		}
	}
	if q != nil && a.Shape.Read()[i] != (geom.Vec3{}) {
		if a.Quat.Edit()[i] = geom.Quat(q).Normalized(); geom.Quat(q) == (geom.Quat{}) {
			l.fail("an ellipsoid's quaternion is zero")
		}
	}
	if l.Scaled {
		x = l.frame.Position(x)
	}
	for axis := range given {
		if given[axis] {
			if a.X.Edit()[i][axis] = x[axis]; l.Unwrapped {
				a.Image.Edit()[i][axis] = 0
			}
		}
	}
}
