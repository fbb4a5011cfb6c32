package output

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/compute/thermo"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/io/picture"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

const typeColors = "red/green/blue/yellow/cyan/magenta"

func imageStyle() dumpStyle {
	return dumpStyle{
		syntax: "image N FILE COLOR DIAMETER [KEYWORD VALUES]...", example: "image 100 frame.*.png type type zoom 1.5",
		create: newImageDump,
		help: `Draws to '.png', '.jpg' or '.ppm'. COLOR and DIAMETER are each 'type', 'element' or an attribute.
The color may also be 'director': the angle of each particle's axis to the group's director, from blue at 0 to red
at 90 degrees. The diameter is that of spheres. The numbers of 'view', 'center', 'up' and 'zoom' may be 'v_name'.
Colors have the names of SVG.`,
		keywords: script.Keywords{
			{"size WIDTH HEIGHT", "512 512", "in pixels"},
			{"view THETA PHI", "(60 30, or in 2d 0 0)", "the polar angle and the azimuth of the eye, in degrees"},
			{"center s|d X Y Z", "s 0.5 0.5 0.5", "as fractions of the first box, or of each frame's"},
			{"up X Y Z", "(0 0 1, or in 2d 0 1 0)", "the direction that points up"},
			{"zoom FACTOR", "1", "the magnification"},
			{"atom yes|no", "yes", "draw the particles"},
			{"adiam DIAMETER", "(none)", "of every sphere"},
			{"ellipsoid yes|no|type [NUMBER]...", "yes", "draw their shapes, not spheres as in LAMMPS. " +
				"The numbers have no effect: surfaces are exact"},
			{"bond atom|type|none WIDTH|atom|type|none", "atom 0.5", "the color and the width of bonds"},
			{"box yes|no WIDTH", "yes 0.02", "draw the edges, as wide as a fraction of the box"},
			{"axes yes|no LENGTH WIDTH", "no 0 0", "draw them, in fractions of the box"},
			{"subbox no WIDTH", "", script.NoEffect},
			{"shiny FACTOR", "1", "the gloss, from 0 to 1"},
			{"fsaa yes|no", "no", "take four samples to a pixel"},
			{"ssao yes|no SEED STRENGTH", "no 1 0", "darken hollows. The seed has no effect: nothing is random"},
			thermo.AxisManual(),
		},
		modifiers: script.Keywords{
			{"acolor|bcolor TYPES COLOR[/COLOR]...", "(" + typeColors + ")", "those of atom or bond types, in turn"},
			{"adiam|bdiam TYPES DIAMETER", "(1, and for bonds 0.5)", "that of atom or bond types"},
			{"backcolor COLOR", "black", "that of the background"},
			{"boxcolor COLOR", "yellow", "that of the box"},
			{"color NAME R G B", "", "define a color, with values from 0 to 1"},
			{"amap LO HI ca|cf|da|df|sa|sf DELTA N ENTRY...", "(blue to red)", "the colors of an attribute's values"},
		},
	}
}

func newImageDump(d *dump, a lookup.Args) {
	if d.interval.Steps > 0 && !d.filePerFrame { // write_dump has no interval
		script.Refuse("dump image writes a file a frame, so the name needs a *")
	}
	encode := script.Must(picture.EncoderFor(d.path))
	c := readScene(a.Scope, d.group, a.Until("modify"))
	c.elements, d.ownReaders, d.filePerFrame, d.alwaysTallies = d.elements, c.readers, true, true
	d.writeFrame = func(t *Table) {
		canvas := c.draw(t.Rows)
		d.file.pending.Wait() // so that large canvases do not pile up
		d.open()
		d.file.later(func() error { return encode(d.file.writer, canvas.Image()) })
		d.file.complete()
	}
}

func readScene(s *lookup.Scope, group system.Group, words []string) *scene {
	a := withKeywords(s, imageStyle().keywords, words...)
	a.Manual.Syntax = "dump ID GROUP " + imageStyle().syntax
	rgb := picture.RGB
	c := &scene{scope: s, group: group, colorBy: a.Word(), sizeBy: a.Word(), axis: thermo.AxisFromShape,
		colorMap: picture.Ramp(math.Inf(-1), math.Inf(1), rgb(0, 0, 1), rgb(1, 0, 0)),
		named:    map[string]picture.Color{}}
	c.types = slices.Repeat([]look{{diameter: 1}}, s.System.Atoms.Types())
	c.bondTypes = slices.Repeat([]look{{diameter: 0.5}}, s.System.LinkTypes[bonded.Bond])
	c.paint(c.types, typeColors)
	c.paint(c.bondTypes, typeColors)
	for k, word := range []string{c.colorBy, c.sizeBy} {
		if k == 0 && word == "director" {
			s.NeedEllipsoids("the color director")
			c.colorMap = picture.Ramp(0, 90,
				rgb(0.15, 0.4, 0.9), rgb(0.3, 0.8, 0.85), rgb(1, 0.85, 0.3), rgb(0.9, 0.2, 0.15))
		} else if word != "element" && !isVariable(word) {
			script.Check(s.CheckPerAtom(word))
		}
	}
	c.up[s.Dimension-1].value = 1
	if s.Dimension == 3 {
		c.theta.value, c.phi.value = 60, 30
	}
	c.readKeywords(a)
	return c
}

func (c *scene) readKeywords(a lookup.Args) {
	const widest = 8192
	on := func() float64 { return formula.Truth(a.Flag()) }
	atNumber := func() bool { return strings.IndexAny(a.Peek(), "0123456789.+-") == 0 }
	read := func() setting {
		if a.AtVariable() {
			return setting{variable: a.VariableName()}
		}
		return setting{value: a.Float()}
	}
	a.Keywords(script.Readers{
		"size":   func() { c.Width, c.Height = a.IntWithin(1, widest), a.IntWithin(1, widest) },
		"view":   func() { c.theta, c.phi = read(), read() },
		"center": func() { c.movingCentre, c.centre = a.Choice("s", "d") == "d", [3]setting{read(), read(), read()} },
		"up":     func() { c.up = [3]setting{read(), read(), read()} },
		"zoom":   func() { c.zoom = read() },
		"atom":   a.Switch(&c.atoms),
		"adiam":  func() { c.diameter = a.Positive() },
		"box":    func() { c.boxWidth = on() * a.NonNegative() },
		"axes":   func() { c.axesLength, c.axesWidth = on()*a.NonNegative(), a.NonNegative() },
		"subbox": func() { _, _ = a.Choice("no"), a.NonNegative() },
		"shiny":  func() { c.Shine = a.FloatUpTo(1) },
		"fsaa":   a.Switch(&c.Smooth),
		"axis":   func() { c.axis = a.BodyAxis() },
		"ssao": func() {
			wanted, _, strength := on(), a.AtLeast(1), a.FloatUpTo(1)
			c.Occlusion = wanted * strength
		},
		"bond": func() {
			c.bondColor, c.bondWidth = a.Choice("atom", "type", "none"), ""
			if atNumber() {
				c.bondDiameter = a.Positive()
			} else {
				c.bondWidth = a.Choice("atom", "type", "none")
			}
		},
		"ellipsoid": func() {
			c.ellipsoids = a.Accept("type") || a.Flag()
			for atNumber() {
				a.Float()
			}
		},
	})
}

// readers are those of dump_modify.
func (c *scene) readers(a lookup.Args) script.Readers {
	chosen := func(looks []look, k system.TypeKind) []look {
		first, last := a.TypeRange(k)
		return looks[min(first-1, last):last]
	}
	resize := func(looks []look) {
		diameter := a.Positive()
		for k := range looks {
			looks[k].diameter = diameter
		}
	}
	return script.Readers{
		"append":    func() { a.Choice("no") },
		"acolor":    func() { c.paint(chosen(c.types, system.AtomType), a.Word()) },
		"bcolor":    func() { c.paint(chosen(c.bondTypes, system.BondType), a.Word()) },
		"adiam":     func() { resize(chosen(c.types, system.AtomType)) },
		"bdiam":     func() { resize(chosen(c.bondTypes, system.BondType)) },
		"backcolor": func() { c.Background = c.color(a.Word()) },
		"boxcolor":  func() { c.boxColor = c.color(a.Word()) },
		"amap":      func() { c.colorMap = c.readColorMap(a) },
		"color": func() {
			name := a.Word()
			c.named[name] = picture.RGB(a.FloatUpTo(1), a.FloatUpTo(1), a.FloatUpTo(1))
		},
	}
}

func (c *scene) paint(looks []look, colors string) {
	names := strings.Split(colors, "/")
	for k := range looks {
		looks[k].color = c.color(names[k%len(names)])
	}
}

func (c *scene) color(name string) picture.Color {
	if color, ok := c.named[name]; ok {
		return color
	}
	color, known := picture.Named(name)
	if !known {
		script.Refuse("there is no color %q", name)
	}
	return color
}

func (c *scene) readColorMap(a lookup.Args) picture.Map {
	bound := func() float64 {
		if a.Accept("min") {
			return math.Inf(-1)
		} else if a.Accept("max") {
			return math.Inf(1)
		}
		return a.Float()
	}
	m := picture.Map{Lo: bound(), Hi: bound()}
	style := a.Choice("ca", "cf", "da", "df", "sa", "sf")
	m.Kind, m.Fractional, m.Delta = style[0], style[1] == 'f', a.Float()
	for range a.AtLeast(1) {
		var e picture.Entry
		if m.Kind != 's' {
			e.Lo = bound()
		}
		if m.Kind == 'd' {
			e.Hi = bound()
		}
		e.Color = c.color(a.Word())
		m.Entries = append(m.Entries, e)
	}
	ascends := slices.IsSortedFunc(m.Entries, func(a, b picture.Entry) int { return cmp.Compare(a.Lo, b.Lo) })
	first, last := m.Entries[0].Lo, m.Entries[len(m.Entries)-1].Lo
	switch {
	case m.Lo >= m.Hi:
		script.Refuse("the low end of a color map must be below its high end")
	case m.Kind == 's' && m.Delta <= 0:
		script.Refuse("a sequential color map needs a positive width for its bins")
	case m.Kind == 'c' && !(ascends && math.IsInf(first, -1) && math.IsInf(last, 1)):
		script.Refuse("the entries of a continuous color map must ascend from min to max")
	}
	return m
}
