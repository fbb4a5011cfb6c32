package command

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/analysis"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/picture"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/topology"
)

const (
	imageSyntax = "dump ID GROUP image N FILE COLOR DIAMETER [KEYWORD VALUES]..."
	imageHelp   = `Style 'image' takes 'COLOR DIAMETER [KEYWORD VALUES]...', and draws to '.png', '.jpg' or '.ppm'. Each of the two is 'type', 'element' or an attribute.
The color may also be 'director': the angle of each particle's axis to the group's director, from blue at 0 to red at 90 degrees.
Ellipsoids are drawn with their own shapes, unless 'ellipsoid no' makes them spheres as in LAMMPS; the diameter is that of spheres.
Keywords: 'size WIDTH HEIGHT', 'view THETA PHI', 'center s|d X Y Z', 'up X Y Z' and 'zoom FACTOR', of which the last four take 'v_name' too;
'atom yes|no', 'adiam DIAMETER', 'bond atom|type|none WIDTH|atom|type|none', 'box yes|no WIDTH', 'axes yes|no LENGTH WIDTH', 'subbox no WIDTH',
'shiny FACTOR', 'fsaa yes|no', 'ssao yes|no SEED STRENGTH', 'ellipsoid yes|no|type [NUMBER]...' and 'axis x|y|z', as in 'compute nematic'.
The seed and the numbers have no effect, since nothing is random and surfaces are exact.`
	imageModifyHelp = `For style 'image': 'acolor TYPES COLOR[/COLOR]...', 'adiam TYPES DIAMETER', 'bcolor' and 'bdiam' likewise for bonds, 'backcolor COLOR', 'boxcolor COLOR',
'color NAME R G B' and 'amap LO HI ca|cf|da|df|sa|sf DELTA N ENTRY...'. Colors have the names of SVG.`
)

func namedColor(c *output.Scene, name string) picture.Color {
	color, known := c.Colors[name]
	if !known {
		if color, known = picture.Named(name); !known {
			refuse("there is no color %q", name)
		}
	}
	return color
}

// defaultScene has the defaults of LAMMPS.
func (s *Session) defaultScene(colorBy, sizeBy string) *output.Scene {
	half := output.Setting{Value: 0.5}
	c := &output.Scene{Style: picture.Style{Width: 512, Height: 512, Shine: 1}, ColorBy: colorBy, SizeBy: sizeBy, Colors: map[string]picture.Color{},
		BondColor: "atom", BondDiameter: 0.5, Zoom: output.Setting{Value: 1}, Centre: [3]output.Setting{half, half, half},
		BoxColor: picture.RGB(1, 1, 0), BoxWidth: 0.02, Map: picture.Ramp(math.Inf(-1), math.Inf(1), picture.RGB(0, 0, 1), picture.RGB(1, 0, 0))}
	if c.Up[s.dimension-1].Value = 1; s.dimension == 3 {
		c.Theta.Value, c.Phi.Value = 60, 30
	}
	if colorBy == "director" {
		c.Map = picture.Ramp(0, 90, picture.RGB(0.15, 0.4, 0.9), picture.RGB(0.3, 0.8, 0.85), picture.RGB(1, 0.85, 0.3), picture.RGB(0.9, 0.2, 0.15))
	}
	looks := func(types int, diameter float64) (looks []output.Look) {
		for t := range types {
			looks = append(looks, output.Look{Color: namedColor(c, []string{"red", "green", "blue", "yellow", "cyan", "magenta"}[t%6]), Diameter: diameter})
		}
		return looks
	}
	c.Types, c.BondTypes = looks(s.system.Atoms.Types(), 1), looks(s.system.LinkTypes[topology.Bond], 0.5)
	return c
}

func (s *Session) anglesToDirector(group system.Group, axis int) func() (func(int) float64, error) {
	return func() (func(int) float64, error) {
		return analysis.AnglesToDirector(analysis.Subject{Machine: s.scope.Machine(), Group: group}, axis)
	}
}

func readSettings(a *args, settings ...*output.Setting) {
	for _, setting := range settings {
		if strings.HasPrefix(a.peek(), "v_") {
			*setting = output.Setting{Variable: followedVariable(a)}
		} else {
			*setting = output.Setting{Value: a.float()}
		}
	}
}

func startsNumber(word string) bool { return strings.IndexAny(word, "0123456789.+-") == 0 }

func (s *Session) readScene(group system.Group, a *args) *output.Scene {
	const widest = 8192
	c, axis := s.defaultScene(a.word(), a.word()), compute.AxisFromShape
	for k, word := range []string{c.ColorBy, c.SizeBy} {
		if k == 0 && word == "director" {
			s.requireOrientations("the color director")
		} else if word != "element" && !strings.HasPrefix(word, "v_") {
			check(s.scope.CheckPerAtom(word))
		}
	}
	switched := func() float64 { return map[bool]float64{true: 1}[a.flag()] }
	a.keywords(map[string]func(){
		"size": func() { c.Width, c.Height = a.intWithin(1, widest), a.intWithin(1, widest) },
		"view": func() { readSettings(a, &c.Theta, &c.Phi) },
		"center": func() {
			c.MovingCentre = a.choice("s", "d") == "d"
			readSettings(a, &c.Centre[0], &c.Centre[1], &c.Centre[2])
		},
		"up":     func() { readSettings(a, &c.Up[0], &c.Up[1], &c.Up[2]) },
		"zoom":   func() { readSettings(a, &c.Zoom) },
		"atom":   func() { c.NoAtoms = !a.flag() },
		"adiam":  func() { c.Diameter = a.positive() },
		"box":    func() { c.BoxWidth = switched() * a.nonNegative() },
		"axes":   func() { c.AxesLength, c.AxesWidth = switched()*a.nonNegative(), a.nonNegative() },
		"subbox": func() { a.choice("no"); a.nonNegative() },
		"shiny":  func() { c.Shine = a.floatUpTo(1) },
		"fsaa":   func() { c.Smooth = a.flag() },
		"ssao":   func() { on := switched(); a.atLeast(1); c.Occlusion = on * a.floatUpTo(1) },
		"axis":   func() { axis = s.bodyAxis(a) },
		"bond": func() {
			if c.BondColor, c.BondWidth = a.choice("atom", "type", "none"), ""; startsNumber(a.peek()) {
				c.BondDiameter = a.positive()
			} else {
				c.BondWidth = a.choice("atom", "type", "none")
			}
		},
		"ellipsoid": func() {
			for c.NoEllipsoids = !a.accept("type") && !a.flag(); startsNumber(a.peek()); {
				a.float()
			}
		},
	})
	c.Angles = s.anglesToDirector(group, axis)
	return c
}

// sceneModifiers are the keywords of dump_modify for style image.
func (s *Session) sceneModifiers(c *output.Scene, a *args) map[string]func() {
	chosen := func(looks []output.Look, k system.TypeKind) []output.Look {
		first, last := s.typeRange(k, a)
		return looks[min(first-1, last):last]
	}
	paint := func(looks []output.Look) {
		names := strings.Split(a.word(), "/")
		for k := range looks {
			looks[k].Color = namedColor(c, names[k%len(names)])
		}
	}
	resize := func(looks []output.Look) {
		diameter := a.positive()
		for k := range looks {
			looks[k].Diameter = diameter
		}
	}
	return map[string]func(){
		"acolor":    func() { paint(chosen(c.Types, system.AtomType)) },
		"bcolor":    func() { paint(chosen(c.BondTypes, system.BondType)) },
		"adiam":     func() { resize(chosen(c.Types, system.AtomType)) },
		"bdiam":     func() { resize(chosen(c.BondTypes, system.BondType)) },
		"backcolor": func() { c.Background = namedColor(c, a.word()) },
		"boxcolor":  func() { c.BoxColor = namedColor(c, a.word()) },
		"amap":      func() { c.Map = readColorMap(c, a) },
		"color": func() {
			name := a.word()
			c.Colors[name] = picture.RGB(a.floatUpTo(1), a.floatUpTo(1), a.floatUpTo(1))
		},
	}
}

func readColorMap(c *output.Scene, a *args) picture.Map {
	bound := func() float64 {
		if a.accept("min") {
			return math.Inf(-1)
		} else if a.accept("max") {
			return math.Inf(1)
		}
		return a.float()
	}
	m := picture.Map{Lo: bound(), Hi: bound()}
	style := a.choice("ca", "cf", "da", "df", "sa", "sf")
	m.Kind, m.Fractional, m.Delta = style[0], style[1] == 'f', a.float()
	for range a.atLeast(1) {
		var e picture.Entry
		if m.Kind != 's' {
			e.Lo = bound()
		}
		if m.Kind == 'd' {
			e.Hi = bound()
		}
		e.Color = namedColor(c, a.word())
		m.Entries = append(m.Entries, e)
	}
	ascending := slices.IsSortedFunc(m.Entries, func(a, b picture.Entry) int { return cmp.Compare(a.Lo, b.Lo) })
	switch {
	case m.Lo >= m.Hi:
		refuse("the low end of a color map must be below its high end")
	case m.Kind == 's' && m.Delta <= 0:
		refuse("a sequential color map needs a positive width for its bins")
	case m.Kind == 'c' && !(ascending && math.IsInf(m.Entries[0].Lo, -1) && math.IsInf(m.Entries[len(m.Entries)-1].Lo, 1)):
		refuse("the entries of a continuous color map must ascend from min to max")
	}
	return m
}

// snapshot draws the particles as they are now, on white. It is collective. The picture is on rank 0,
// and is nil on other ranks and if there is no box.
func (s *Session) snapshot(size int) (image.Image, error) {
	if s.system == nil {
		return nil, nil
	}
	c := s.defaultScene(map[bool]string{true: "director", false: "type"}[s.ellipsoids], "type")
	c.Style = picture.Style{Width: size, Height: size, Shine: 0.6, Smooth: true, Occlusion: 0.7, Background: picture.RGB(1, 1, 1)}
	c.Angles, c.BoxColor, c.BoxWidth = s.anglesToDirector(system.All, compute.AxisFromShape), picture.RGB(0.4, 0.4, 0.4), 0.006
	lo, hi := s.system.Box.Bounds(geom.Vec3{}, geom.Vec3{1, 1, 1})
	diagonal := hi.Sub(lo)
	c.Zoom.Value = 1.85 * slices.Max(diagonal[:]) / diagonal.Norm()
	for t := range c.Types {
		c.Types[t].Color = namedColor(c, []string{"lightsteelblue", "sandybrown", "darkseagreen", "plum", "khaki", "lightcoral"}[t%6])
		c.Types[t].Diameter = s.pointDiameter(t + 1)
	}
	canvas, err := c.Draw(s.scope, s.system.MemberRows(system.All))
	if err = cmp.Or(err, s.system.Atoms.Device().Err()); err != nil || s.comm.Rank() != 0 {
		return nil, err
	}
	return canvas.Image(), nil
}

// pointDiameter is a type's sigma, if it has one.
func (s *Session) pointDiameter(t int) float64 {
	for k := 0; s.pair != nil && k < len(s.pair.Parts); k++ {
		if p := s.pair.Parts[k]; strings.HasPrefix(p.Name, "lj/") || p.Name == "gayberne" {
			if values, err := p.Style.Coefficients(t, t, p.Modifiers); err == nil && values[1] > 0 {
				return values[1]
			}
		}
	}
	return 1
}
