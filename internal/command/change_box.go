package command

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/build"
	"github.com/lmp-go/lmp-go/internal/frame"
	"github.com/lmp-go/lmp-go/internal/system"
)

func changeBoxCommands() []command {
	return []command{
		{"change_box GROUP CHANGE... [units lattice|box]", afterBox, changeBox, `Changes, in the order given: 'x', 'y' or 'z' with 'final LO HI', 'delta DLO DHI', 'scale FACTOR' or 'volume';
'xy', 'xz' or 'yz' with 'final TILT' or 'delta DTILT'; 'boundary X Y Z'; 'ortho'; 'triclinic'; 'set'; and 'remap', which carries the group along.`},
	}
}

// boxChanger carries out one change_box command.
type boxChanger struct {
	*Session
	*args
	box   *geom.Box
	scale geom.Vec3
	saved *frame.Frame // where remap takes the particles from
}

func changeBox(s *Session, a *args) {
	group := s.group(a)
	check(build.Wrap(s.system))
	c := boxChanger{Session: s, box: &s.system.Box, saved: frame.Of(s.system.Box)}
	c.args, c.scale = s.beforeUnits(a)
	for first := true; first || c.more(); first = false {
		switch word := c.choice("x", "y", "z", "xy", "xz", "yz", "boundary", "ortho", "triclinic", "set", "remap"); word {
		case "x", "y", "z":
			c.resize(int(word[0] - 'x'))
		case "xy", "xz", "yz":
			c.tilt(slices.Index([]string{"xy", "xz", "yz"}, word))
		case "boundary":
			c.setFaces()
		case "ortho", "triclinic":
			if c.box.Triclinic = word == "triclinic"; !c.box.Triclinic && c.box.Tilt != (geom.Vec3{}) {
				refuse("a box with a tilt cannot become orthogonal")
			}
		case "remap":
			c.remap(group)
			fallthrough
		case "set":
			c.saved = frame.Of(*c.box)
			continue
		}
		checkBox(c.box)
		*c.box = c.box.Created()
	}
	check(build.Wrap(s.system))
	s.describeBox()
}

func (c *boxChanger) stretch(axis int, factor float64) {
	lo, hi := &c.box.Lo[axis], &c.box.Hi[axis]
	middle, half := 0.5*(*lo+*hi), 0.5*(*hi-*lo)
	*lo, *hi = middle-float64(factor*half), middle+float64(factor*half)
}

// resize also reads the volume changes that follow.
func (c *boxChanger) resize(axis int) {
	if axis >= c.dimension {
		refuse("a 2d box cannot change along z")
	}
	lo, hi, volume := &c.box.Lo[axis], &c.box.Hi[axis], c.box.Volume()
	length := func() float64 { return float64(c.scale[axis] * c.float()) }
	switch c.choice("final", "delta", "scale", "volume") {
	case "final":
		*lo, *hi = length(), length()
	case "delta":
		*lo, *hi = *lo+length(), *hi+length()
	case "scale":
		c.stretch(axis, c.positive())
	case "volume":
		refuse("volume must follow a change along another axis")
	}
	var others []int
	for len(c.words) > 1 && c.words[1] == "volume" {
		other := c.axis()
		if c.word(); other == axis || other >= c.dimension || slices.Contains(others, other) {
			refuse("volume must follow a change along another axis")
		}
		others = append(others, other)
	}
	checkBox(c.box)
	ratio := volume / c.box.Volume()
	for _, other := range others {
		c.stretch(other, math.Pow(ratio, 1/float64(len(others))))
	}
}

func (c *boxChanger) tilt(k int) {
	if !c.box.Triclinic {
		refuse("an orthogonal box has no tilt; use change_box all triclinic first")
	}
	if c.choice("final", "delta") == "final" {
		c.box.Tilt[k] = 0
	}
	c.box.Tilt[k] += float64(c.scale[k/2] * c.float())
}

func (c *boxChanger) setFaces() {
	boundary(c.Session, c.args)
	old := *c.box
	c.box.Faces = c.faces
	for axis := range 3 {
		if old.IsPeriodic(axis) && !c.box.IsPeriodic(axis) {
			x, image := c.system.Atoms.X.Edit(), c.system.Atoms.Image.Edit()
			for i := range x {
				x[i], image[i] = old.Wrap(x[i], image[i]) // a run leaves some just outside
				image[i][axis] = 0
			}
		}
	}
}

func (c *boxChanger) remap(group system.Group) {
	x, present := c.system.Atoms.X.Edit(), frame.Of(*c.box)
	for i := range c.system.Members(group) {
		x[i] = present.Position(c.saved.Fractional(x[i]))
		clear(x[i][c.dimension:])
	}
}
