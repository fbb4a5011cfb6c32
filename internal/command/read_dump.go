package command

import (
	"iter"
	"slices"

	"github.com/lmp-go/lmp-go/internal/dumpfile"
)

func readDumpCommands() []command {
	return []command{
		{"read_dump FILE STEP FIELD... [KEYWORD VALUES]...", afterBox, readDump, `Reads one frame of a dump of style 'atom' or 'custom', which may be compressed. Fields: 'x y z vx vy vz fx fy fz ix iy iz',
and 'quatw quati quatj quatk', which are read with 'x' if the frame has those columns or 'label' names them.
Keywords: 'box', 'timestep', 'replace', 'purge', 'trim', 'scaled' and 'wrapped', each 'yes|no'; 'add yes|keep|no'; 'label FIELD COLUMN'; 'format native'.`},
	}
}

// readDumpOptions also returns whether the step is to be taken from the frame.
func (s *Session) readDumpOptions(a *args) (o dumpfile.Options, timestep bool) {
	o, timestep = dumpfile.Options{Box: true, Replace: true, Labels: map[string]string{}}, true
	for slices.Contains(dumpfile.Fields(), a.peek()) {
		field := a.word()
		if slices.Contains(o.Fields, field) || s.dimension == 2 && field[len(field)-1] == 'z' {
			refuse("the field %s is repeated, or is not for a 2d simulation", field)
		}
		if field[0] == 'q' {
			s.requireOrientations("the field " + field)
		}
		o.Fields = append(o.Fields, field)
	}
	a.keywords(map[string]func(){
		"box":      func() { o.Box = a.flag() },
		"timestep": func() { timestep = a.flag() },
		"replace":  func() { o.Replace = a.flag() },
		"purge":    func() { o.Purge = a.flag() },
		"trim":     func() { o.Trim = a.flag() },
		"scaled":   func() { o.Scaled = a.flag() },
		"wrapped":  func() { o.Unwrapped = !a.flag() },
		"add":      func() { o.KeepIDs = a.accept("keep"); o.Add = o.KeepIDs || a.flag() },
		"label":    func() { field := a.choice(append(dumpfile.Fields(), "id", "type")...); o.Labels[field] = a.word() },
		"format":   func() { a.choice("native") },
	})
	if len(o.Fields) == 0 {
		refuse("no field is named")
	}
	if o.Purge && (o.Replace || o.Trim) {
		refuse("purge yes needs replace no and trim no")
	}
	return o, timestep
}

// frames yields a reader at each frame of the files in turn.
func (s *Session) frames(paths ...string) iter.Seq[*dumpfile.Reader] {
	return func(yield func(*dumpfile.Reader) bool) {
		whole := func(path string) bool {
			file := must(s.options.Disk.Open(s.comm, path))
			defer file.Close()
			for reader := dumpfile.NewReader(path, file); must(reader.Next()); {
				if !yield(reader) {
					return false
				}
			}
			return true
		}
		for k := 0; k < len(paths) && whole(paths[k]); {
			k++
		}
	}
}

func (s *Session) applyFrame(reader *dumpfile.Reader, o dumpfile.Options) dumpfile.Counts {
	if s.ellipsoids && slices.Contains(o.Fields, "x") && !reader.Turns(o) {
		s.warnOnce("stale", "The frames move the ellipsoids but do not turn them: they keep the orientations that they have now. "+
			"Dump compute property/atom quatw quati quatj quatk, and name its columns here: label quatw c_ID[1] label quati c_ID[2] "+
			"label quatj c_ID[3] label quatk c_ID[4]")
	}
	return must(reader.Apply(s.system, o))
}

// jumpToStep sets the step counter. As in LAMMPS, going back restarts the time from zero.
func (s *Session) jumpToStep(step int64) {
	clock := s.scope.Clock
	back := step < clock.Step
	if clock.Step = step; back {
		clock.SetTime(0)
	}
}

func readDump(s *Session, a *args) {
	path, step := a.word(), a.step()
	options, timestep := s.readDumpOptions(a)
	for reader := range s.frames(path) {
		if reader.Step != step {
			continue
		}
		before := s.system.Count
		counts := s.applyFrame(reader, options)
		if timestep {
			s.jumpToStep(step)
		}
		s.describeBox()
		s.log.Printf("  %d atoms before read\n  %d atoms in snapshot\n  %d atoms purged\n  %d atoms replaced\n  %d atoms trimmed\n  %d atoms added\n  %d atoms after read\n",
			before, counts.Read, counts.Purged, counts.Replaced, counts.Trimmed, counts.Added, s.system.Count)
		return
	}
	refuse("%s has no frame of step %d", path, step)
}
