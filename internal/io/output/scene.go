package output

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/compute/order"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/io/picture"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/support/parallel"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// setting is a number, unless it names an equal-style variable.
type setting struct {
	value    float64
	variable string
}

// look is how a particle or a bond is drawn.
type look struct {
	color    picture.Color
	diameter float64
}

// scene draws the particles, as the keywords of dump image say.
type scene struct {
	picture.Style
	scope *lookup.Scope
	group system.Group
	axis  int // for the director

	colorBy, sizeBy   string
	colorMap          picture.Map
	diameter          float64 // of every sphere, unless it is zero
	types, bondTypes  []look
	elements          []string
	named             map[string]picture.Color // by the script
	atoms, ellipsoids bool

	bondColor, bondWidth string // atom, type or none; an empty width stands for bondDiameter
	bondDiameter         float64

	theta, phi, zoom setting
	centre, up       [3]setting
	movingCentre     bool
	firstCentre      *geom.Vec3

	boxColor                        picture.Color
	boxWidth, axesLength, axesWidth float64 // as fractions of the box
}

func (c *scene) camera() picture.Camera {
	now := func(s setting) float64 {
		if s.variable != "" {
			return script.Must(c.scope.Variables.Scalar(s.variable))
		}
		return s.value
	}
	lo, hi := c.scope.System.Box.Bounds(geom.Vec3{}, geom.Vec3{1, 1, 1})
	size, moves := hi.Sub(lo), c.movingCentre
	camera := picture.Camera{Theta: now(c.theta), Phi: now(c.phi), Span: 2 * slices.Max(size[:]) / now(c.zoom)}
	for axis := range size {
		camera.Centre[axis], camera.Up[axis] = lo[axis]+now(c.centre[axis])*size[axis], now(c.up[axis])
		moves = moves || c.centre[axis].variable != ""
	}
	if c.firstCentre == nil || moves {
		c.firstCentre = new(camera.Centre)
	}
	camera.Centre = *c.firstCentre
	return camera
}

// draw is collective, and draws the given rows of each rank.
func (c *scene) draw(rows []int32) *picture.Canvas {
	s := c.scope.System
	canvas := script.Must(picture.NewCanvas(c.Style, c.camera()))
	color, diameter := c.colors(rows), c.diameters()
	looks := make([]look, s.Atoms.Len())
	for _, i := range rows { // here, since a formula is not for several threads
		looks[i] = look{color(int(i)), diameter(int(i))}
	}
	if c.atoms {
		c.drawParticles(canvas, rows, looks)
	}
	if c.bondColor != "none" && c.bondWidth != "none" && s.Links[bonded.Bond] > 0 {
		c.drawBonds(canvas, rows, looks)
	}
	if s.Comm.Rank() == 0 {
		c.drawBox(canvas, &s.Box)
	}
	canvas.Merge(s.Comm)
	return canvas
}

// looks gives each particle's by type or by element.
func (c *scene) looks(by string) func(i int) look {
	looks, types := slices.Clone(c.types), c.scope.System.Atoms.Type.Read()
	if by == "element" {
		for t, name := range c.elements {
			looks[t] = elementLooks()[name]
			if looks[t] == (look{}) {
				script.Refuse("the element %s is unsupported in pictures; "+
					"draw by type, with dump_modify acolor and adiam", name)
			}
		}
	}
	return func(i int) look { return looks[types[i]-1] }
}

// elementLooks has the customary colours, and covalent diameters in ångströms.
func elementLooks() map[string]look {
	rgb := picture.RGB
	return map[string]look{
		"H": {rgb(0.9, 0.9, 0.9), 0.62}, "C": {rgb(0.4, 0.4, 0.4), 1.52}, "N": {rgb(0.2, 0.3, 1), 1.42},
		"O": {rgb(1, 0.1, 0.1), 1.32}, "F": {rgb(0.6, 0.9, 0.3), 1.14}, "Na": {rgb(0.7, 0.4, 0.9), 3.32},
		"Si": {rgb(0.9, 0.8, 0.6), 2.22}, "P": {rgb(1, 0.5, 0), 2.14}, "S": {rgb(1, 1, 0.2), 2.1},
		"Cl": {rgb(0.1, 0.9, 0.1), 2.04}, "Ar": {rgb(0.5, 0.8, 0.9), 2.12},
	}
}

func (c *scene) colors(rows []int32) func(i int) picture.Color {
	look := c.looks(c.colorBy)
	var value func(i int) float64
	switch c.colorBy {
	case "type", "element":
		return func(i int) picture.Color { return look(i).color }
	case "director":
		value = script.Must(order.AnglesToDirector(c.scope, c.group, c.axis))
	default:
		value = perAtom(c.scope, c.colorBy)
	}
	// A particle without an axis has a negative angle.
	mapped := func(i int) bool { return c.colorBy != "director" || value(i) >= 0 }
	most := []float64{math.Inf(-1), math.Inf(-1)} // of the values, and of their negatives
	for _, row := range rows {
		if i := int(row); mapped(i) {
			most[0], most[1] = max(most[0], value(i)), max(most[1], -value(i))
		}
	}
	c.scope.Comm.Max(most)
	return func(i int) picture.Color {
		if !mapped(i) {
			return look(i).color
		}
		return c.colorMap.Color(value(i), -most[1], most[0])
	}
}

func perAtom(scope *lookup.Scope, word string) func(i int) float64 {
	return script.Must(scope.PerAtom(word)).AsFloat()
}

func (c *scene) diameters() func(i int) float64 {
	switch {
	case c.diameter > 0:
		return func(int) float64 { return c.diameter }
	case c.sizeBy == "type" || c.sizeBy == "element":
		look := c.looks(c.sizeBy)
		return func(i int) float64 { return look(i).diameter }
	}
	return perAtom(c.scope, c.sizeBy)
}

func (c *scene) drawParticles(canvas *picture.Canvas, rows []int32, looks []look) {
	s := c.scope.System
	var shapes []geom.Vec3
	var orientations []geom.Quat
	if s.Atoms.HasEllipsoids() && c.ellipsoids {
		shapes, orientations = s.Atoms.Shape.Read(), s.Atoms.Quat.Read()
	}
	x := s.Atoms.X.Read()
	parallel.Ranges(len(rows), s.Threads, func(_, begin, end int) {
		for _, i := range rows[begin:end] {
			if shapes != nil && shapes[i] != (geom.Vec3{}) {
				canvas.Ellipsoid(x[i], shapes[i], orientations[i], looks[i].color)
			} else {
				canvas.Sphere(x[i], looks[i].diameter, looks[i].color)
			}
		}
	})
}

// drawBonds has each particle draw its half of a bond, if both ends are in the picture.
func (c *scene) drawBonds(canvas *picture.Canvas, rows []int32, looks []look) {
	s := c.scope.System
	x, ends := s.Atoms.X.Read(), make([][]float64, s.Atoms.Len())
	for _, i := range rows {
		ends[i] = []float64{x[i][0], x[i][1], x[i][2], looks[i].diameter}
	}
	directory := bonded.Publish(s, func(i int) []int64 { return raw.View[int64](ends[i]) })
	find := directory.Fetch(bonded.Linked(s, bonded.Bond))
	middle := s.Box.Lo.Add(s.Box.Span(geom.Vec3{0.5, 0.5, 0.5}))
	for bond := range bonded.All(s.Atoms, bonded.Bond) {
		i := int(bond.Row)
		record, _ := find(bond.IDs[1-bond.Role])
		if ends[i] == nil || len(record) == 0 {
			continue
		}
		other, ofType := raw.View[float64](record), c.bondTypes[bond.Type-1]
		widths := map[string]float64{"": c.bondDiameter, "type": ofType.diameter, "atom": min(ends[i][3], other[3])}
		color := either(c.bondColor == "atom", looks[i].color, ofType.color)
		nearest, _ := s.Box.Wrap(middle.Add(geom.Vec3(other).Sub(x[i])), geom.Image{})
		canvas.Cylinder(x[i], x[i].Add(nearest.Sub(middle).Scale(0.5)), widths[c.bondWidth], color)
	}
}

func (c *scene) drawBox(canvas *picture.Canvas, box *geom.Box) {
	lengths := box.Lengths()
	shortest := slices.Min(lengths[:box.Dimension])
	origin := box.Lo.Sub(geom.Vec3{1, 1, 1}.Scale(0.1 * slices.Max(lengths[:])))
	for axis := range lengths {
		var along geom.Vec3
		along[axis] = 1
		for corner := range 4 {
			var start geom.Vec3
			start[(axis+1)%3], start[(axis+2)%3] = float64(corner%2), float64(corner/2)
			from := box.Lo.Add(box.Span(start))
			canvas.Cylinder(from, from.Add(box.Span(along)), c.boxWidth*shortest, c.boxColor)
		}
		tip := origin.Add(box.Span(along.Scale(c.axesLength)))
		canvas.Cylinder(origin, tip, c.axesWidth*shortest, picture.Color{Vec3: along})
	}
}
