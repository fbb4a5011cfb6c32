package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/picture"
)

func dumpCommands() []command {
	return slices.Concat(readDumpCommands(), rerunCommands(), []command{
		{"dump ID GROUP atom|custom|xyz|dcd|image N FILE [ATTRIBUTE]...", waitsForBox, defineDump, `Frames are formatted and written in the background. A '*' in the name gives a file a frame; '.gz' and '.zst' compress,
and a style may then end in '/gz' or '/zstd'.
Attributes of 'custom': 'id type element mass proc procp1 x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz vx vy vz fx fy fz
angmomx angmomy angmomz tqx tqy tqz', 'c_ID', 'c_ID[k]', 'c_ID[*]' and 'v_name'.
` + imageHelp},
		{"dump_modify ID KEYWORD VALUES...", waitsForBox, dumpModify, `'append', 'first', 'header', 'time', 'units', for style 'atom' 'image' and 'scale', and for 'dcd' 'unwrap': each 'yes|no'.
'every N|v_name', 'delay STEP', 'pad N', 'element NAME...', 'sort off|id|N|-N', 'region ID|none',
'skip v_name', 'maxfiles N', 'compression_level N', 'thresh ATTRIBUTE OPERATOR VALUE|LAST', 'thresh none', and 'format' and 'colname' as in 'thermo_modify'.
'flush', 'buffer' and 'checksum' have no effect: every frame is flushed. Without 'sort', the order of particles is not that of LAMMPS.
` + imageModifyHelp},
		{"undump ID", waitsForBox, undump, `Closes a dump.`},
		{"write_dump GROUP atom|custom|xyz|dcd|image FILE [ATTRIBUTE]... [modify KEYWORD VALUES...]", afterBox, writeDump, `Writes one frame now, with the arguments of 'dump' and 'dump_modify'.`},
	})
}

func (s *Session) dumpIndex(id string) int {
	return slices.IndexFunc(s.dumps, func(d *output.Dump) bool { return d.ID == id })
}

func (s *Session) existingDump(id string) int {
	at := s.dumpIndex(id)
	if at < 0 {
		refuse("there is no dump %q", id)
	}
	return at
}

// newDump reads the file name and the attributes.
func (s *Session) newDump(d output.Dump, a *args) *output.Dump {
	style, compressor, _ := strings.Cut(d.Style, "/")
	d.Style, d.Path = style, a.word()
	if extension := map[string]string{"gz": ".gz", "zstd": ".zst"}[compressor]; !strings.HasSuffix(d.Path, extension) {
		refuse("the name of the file must end in %s", extension)
	}
	if d.Style == "custom" {
		d.Attributes = must(s.scope.Expand(append([]string{a.word()}, a.until("modify")...)))
	}
	if d.Style == "image" {
		must(picture.EncoderFor(d.Path))
		d.Scene = s.readScene(d.Group, &args{words: a.until("modify"), syntax: imageSyntax})
	}
	return must(output.NewDump(d, s.scope))
}

func dumpStyle(a *args) string {
	return a.choice("atom", "custom", "xyz", "dcd", "image", "atom/gz", "custom/gz", "xyz/gz", "atom/zstd", "custom/zstd", "xyz/zstd")
}

func defineDump(s *Session, a *args) {
	d := output.Dump{ID: a.word(), Group: s.group(a), Style: dumpStyle(a), Interval: output.Interval{Steps: a.int64Within(1, lastStep)}}
	if s.dumpIndex(d.ID) >= 0 {
		refuse("there is already a dump %q", d.ID)
	}
	if d.Style == "image" && a.more() && !strings.Contains(a.peek(), "*") {
		refuse("dump image writes a file a frame, so the name needs a *")
	}
	s.dumps = append(s.dumps, s.newDump(d, a))
}

func dumpModify(s *Session, a *args) { s.modifyDump(s.dumps[s.existingDump(a.word())], a) }

func (s *Session) modifyDump(d *output.Dump, a *args) {
	known := map[string]func(){
		"append":  func() { d.Append = a.flag() },
		"first":   func() { d.First = a.flag() },
		"header":  func() { d.NoHeader = !a.flag() },
		"time":    func() { d.Time = a.flag() },
		"units":   func() { d.Units = a.flag() },
		"flush":   func() { a.flag() },
		"buffer":  func() { a.flag() },
		"every":   func() { d.Interval = interval(a, 1) },
		"delay":   func() { d.Delay = a.step() },
		"pad":     func() { d.Pad = a.intWithin(0, 64) },
		"format":  func() { readFormat(a, &d.Formats, d.Columns()) },
		"colname": func() { readColumnName(a, &d.Formats, d.Columns()) },
		"sort":    func() { d.SortBy, d.Descending = readSort(a, d.Columns()) },
		"skip":    func() { d.Skip = followedVariable(a) },
		"maxfiles": func() {
			if d.MaxFiles = max(0, a.atLeast(-1)); !strings.Contains(d.Path, "*") {
				refuse("maxfiles needs a * in the name of the file")
			}
		},
		"element": func() {
			d.Elements = nil
			for range s.system.Atoms.Types() {
				d.Elements = append(d.Elements, a.word())
			}
		},
		"region": func() {
			if d.Region = nil; !a.accept("none") {
				r := s.definedRegion(a.word())
				d.Region = &r
			}
		},
		"thresh": func() {
			if a.accept("none") {
				d.ClearThresholds()
			} else {
				d.Thresholds = append(d.Thresholds, readThreshold(a))
			}
		},
	}
	if d.Style == "atom" {
		known["image"] = func() { d.Images = a.flag() }
		known["scale"] = func() { d.Unscaled = !a.flag() }
	}
	if files.IsCompressed(d.Path) {
		known["checksum"] = func() { a.flag() }
		known["compression_level"] = func() { level := a.intWithin(-7, 22); d.Compression = &level }
	}
	if d.Style == "dcd" {
		known["unwrap"] = func() { d.Unwrap = a.flag() }
		known["sort"] = func() { a.choice("id") }
		known["append"] = func() { a.choice("no") }
	}
	if d.Scene != nil {
		known["append"] = func() { a.choice("no") }
		maps.Copy(known, s.sceneModifiers(d.Scene, a))
	}
	a.keywords(known)
}

func readThreshold(a *args) output.Threshold {
	t := output.Threshold{Attribute: a.word()}
	t.Passes = map[string]func(v, limit float64) bool{
		"<":  func(v, limit float64) bool { return v < limit },
		"<=": func(v, limit float64) bool { return v <= limit },
		">":  func(v, limit float64) bool { return v > limit },
		">=": func(v, limit float64) bool { return v >= limit },
		"==": func(v, limit float64) bool { return v == limit },
		"!=": func(v, limit float64) bool { return v != limit },
		"|^": func(v, limit float64) bool { return (v == 0) != (limit == 0) },
	}[a.choice("<", "<=", ">", ">=", "==", "!=", "|^")]
	if t.Last = a.accept("LAST"); !t.Last {
		t.Limit = a.float()
	}
	return t
}

func readSort(a *args, columns []string) (attribute string, descending bool) {
	switch {
	case a.accept("off"):
		return "", false
	case a.accept("id"):
		return "id", false
	}
	n := a.intWithin(-len(columns), len(columns))
	if n == 0 {
		refuse("columns count from 1")
	}
	return columns[max(n, -n)-1], n < 0
}

func undump(s *Session, a *args) {
	at := s.existingDump(a.word())
	check(s.comm.Agree(s.dumps[at].Close()))
	s.dumps = slices.Delete(s.dumps, at, at+1)
}

func writeDump(s *Session, a *args) {
	d := s.newDump(output.Dump{ID: "file", Group: s.group(a), Style: dumpStyle(a)}, a)
	defer d.Close()
	if a.accept("modify") {
		s.modifyDump(d, a)
	}
	a.end()
	check(d.Start())
	check(d.Write())
	check(s.comm.Agree(d.Close()))
}
