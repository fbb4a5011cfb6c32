package command

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/region"
)

func regionCommands() []command {
	return []command{
		{"region ID STYLE ARGS [KEYWORD VALUES]...", anyTime, defineRegion, `Styles: 'block', 'prism', 'sphere', 'ellipsoid', 'cylinder', 'cone', 'plane', 'union', 'intersect' and 'delete'.
A bound may be 'INF' or 'EDGE', and any length an equal-style 'v_name'.
Keywords: 'side in|out', 'units lattice|box', 'move v_x v_y v_z' (or 'NULL' for each), 'rotate v_radians PX PY PZ RX RY RZ'.
If a run uses a region that follows variables, the host sees every step.`},
	}
}

// definedRegion may be out of date, if it follows variables.
func (s *Session) definedRegion(id string) region.Region {
	r, ok := s.regions[id]
	if !ok {
		refuse("there is no region %q", id)
	}
	return r.Region
}

// region returns a region as it is now.
func (s *Session) region(id string) region.Region { return must(s.definedRegion(id).Now()) }

// inRegion tests positions against a region as it, and the box, are now.
func (s *Session) inRegion(id string) func(geom.Vec3) bool { return s.region(id).In(s.system.Box) }

func defineRegion(s *Session, a *args) {
	definition := []string{fmt.Sprintln(a.words)}
	id, style := a.word(), a.choice("block", "prism", "sphere", "ellipsoid", "cylinder", "cone", "plane", "union", "intersect", "delete")
	if style == "delete" {
		s.definedRegion(id)
		delete(s.regions, id)
		return
	}
	if _, taken := s.regions[id]; taken {
		refuse("there is already a region %q", id)
	}
	r := regionReader{Session: s, args: args{a.until("side", "units", "move", "rotate", "open"), a.syntax}, style: style}
	if s.system != nil {
		r.edges = []geom.Vec3{s.system.Box.Lo, s.system.Box.Hi}
	}
	a.keywords(map[string]func(){
		"side":  func() { r.outside = a.choice("in", "out") == "out" },
		"units": s.unitsKeyword(a, &r.scale),
		"move": func() {
			for axis := range r.shift {
				if !a.accept("NULL") {
					r.shift[axis] = followedVariable(a)
				}
			}
		},
		"rotate": func() {
			if r.angle, r.centre, r.turnAxis = followedVariable(a), a.vector(), a.vector(); r.turnAxis.Norm() == 0 {
				refuse("the axis must not be zero")
			}
		},
	})
	varies := slices.ContainsFunc(r.words, func(word string) bool { return strings.HasPrefix(word, "v_") })
	if style == "union" || style == "intersect" {
		for range r.atLeast(2) {
			definition = append(definition, s.regions[r.peek()].definition)
			part := s.definedRegion(r.word())
			r.parts, varies = append(r.parts, part), varies || part.Update != nil
		}
	}
	defined := r.unmoved(r.parts) // the variables of a motion may be defined later
	if varies || r.moves() {
		defined.Update = r.now
	}
	text := strings.Join(definition, "") + fmt.Sprintln(r.scale) // only now, within the limit on shapes
	if strings.Contains(text, "EDGE") {
		text += fmt.Sprintln(r.edges)
	}
	s.regions[id] = namedRegion{Region: defined, definition: text}
}

func followedVariable(a *args) string {
	name, ok := strings.CutPrefix(a.word(), "v_")
	if !ok {
		refuse("%q must be a variable, as v_name", name)
	}
	return name
}

// regionReader holds a region command. A copy reads the lengths, each time that they are needed.
type regionReader struct {
	*Session
	args
	style   string
	scale   geom.Vec3
	edges   []geom.Vec3 // of the box when the region was defined
	parts   []region.Region
	outside bool

	shift            [3]string // variables
	angle            string
	centre, turnAxis geom.Vec3
}

func (r regionReader) moves() bool { return r.shift != [3]string{} || r.angle != "" }

func (r regionReader) now() (now region.Region, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			err = failure.error
		default:
			panic(failure)
		}
	}()
	var parts []region.Region
	for _, part := range r.parts {
		parts = append(parts, must(part.Now()))
	}
	if now = r.unmoved(parts); !r.moves() {
		return now, nil
	}
	turn := geom.Identity()
	if r.angle != "" {
		turn = geom.AxisAngle(r.turnAxis, r.value(r.angle))
	}
	return region.Moved(now, r.centre.Mul(r.scale), turn, geom.Vec3{r.value(r.shift[0]), r.value(r.shift[1]), r.value(r.shift[2])}), nil
}

func (r regionReader) unmoved(parts []region.Region) region.Region {
	shape := r.read(parts)
	if r.end(); r.outside {
		return region.Outside(shape)
	}
	return shape
}

func (r *regionReader) value(variable string) float64 {
	if variable == "" {
		return 0
	}
	value := must(r.interpreter.Variables.Scalar(variable))
	if math.IsNaN(value) || math.IsInf(value, 0) {
		refuse("a region follows the variable %s, which is not finite", variable)
	}
	return value
}

func (r *regionReader) length(axis int) float64 {
	if strings.HasPrefix(r.peek(), "v_") {
		return r.scale[axis] * r.value(followedVariable(&r.args))
	}
	return r.scale[axis] * r.float()
}

func (r *regionReader) radius(axis int) float64 {
	radius := r.length(axis)
	if radius < 0 {
		refuse("a region's radius must not be negative")
	}
	return radius
}

func (r *regionReader) point() geom.Vec3 { return geom.Vec3{r.length(0), r.length(1), r.length(2)} }

func (r *regionReader) bounds(axis int) (lo, hi float64) {
	var bounds [2]float64
	for side := range bounds {
		switch {
		case r.accept("INF"):
			bounds[side] = [2]float64{-region.Far, region.Far}[side]
		case !r.accept("EDGE"):
			bounds[side] = r.length(axis)
		case r.edges == nil:
			refuse("EDGE needs a box")
		default:
			bounds[side] = r.edges[side][axis]
		}
	}
	if bounds[0] > bounds[1] {
		refuse("a region's lower bound %g is above its upper bound %g", bounds[0], bounds[1])
	}
	return bounds[0], bounds[1]
}

func (r *regionReader) corners() (lo, hi geom.Vec3) {
	for axis := range lo {
		lo[axis], hi[axis] = r.bounds(axis)
	}
	return lo, hi
}

func (r *regionReader) prism() region.Region {
	lo, hi := r.corners()
	tilt := geom.Vec3{r.length(0), r.length(0), r.length(1)}
	for axis, length := range hi.Sub(lo) {
		involved := tilt
		if involved[2-axis] = 0; length == 0 || length >= region.Far && involved != (geom.Vec3{}) {
			refuse("a prism needs a length along each axis, and a finite one along those that it tilts")
		}
	}
	return region.Prism(geom.Box{Lo: lo, Hi: hi, Tilt: tilt, Triclinic: true})
}

func (r *regionReader) read(parts []region.Region) region.Region {
	switch r.style {
	case "block":
		return region.Block(r.corners())
	case "prism":
		return r.prism()
	case "sphere":
		return region.Sphere(r.point(), r.radius(0))
	case "ellipsoid":
		return region.Ellipsoid(r.point(), geom.Vec3{r.radius(0), r.radius(1), r.radius(2)})
	case "plane":
		point, normal := r.point(), r.point()
		if normal.Norm() == 0 {
			refuse("a plane's normal must not be zero")
		}
		return region.Plane(point, normal)
	case "cylinder", "cone":
		axis := r.axis()
		across := [3][2]int{{1, 2}, {0, 2}, {0, 1}}[axis]
		var centre geom.Vec3
		centre[across[0]], centre[across[1]] = r.length(across[0]), r.length(across[1])
		radiusLo := r.radius(across[0])
		radiusHi := radiusLo
		if r.style == "cone" {
			radiusHi = r.radius(across[0])
		}
		lo, hi := r.bounds(axis)
		return region.Cone(axis, centre, radiusLo, radiusHi, lo, hi)
	}
	return must(region.Combine(parts, r.style == "intersect"))
}
