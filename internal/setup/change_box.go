package setup

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/frame"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/setup/build"
)

func changeBoxCommand(host Host) lookup.Command {
	return lookup.Command{
		Syntax: "change_box GROUP CHANGE...", Example: "all x scale 1.1 y volume remap",
		Help: `Changes, in the order given: 'x', 'y' or 'z' with 'final LO HI', 'delta DLO DHI', 'scale FACTOR' or
'volume'; 'xy', 'xz' or 'yz' with 'final TILT' or 'delta DTILT'; 'boundary X Y Z'; 'ortho'; 'triclinic'; 'set'; and
'remap', which carries the group along.`,
		Keywords: script.Keywords{lookup.UnitsManual()},
		Run:      func(a lookup.Args) { changeBox(a, host) },
	}
}

// boxChanger carries out one change_box command.
type boxChanger struct {
	lookup.Args
	box   *geom.Box
	scale geom.Vec3
	saved *frame.Frame // where remap takes the particles from
}

func changeBox(a lookup.Args, host Host) {
	group := a.NextGroup()
	build.Wrap(a.System)
	c := boxChanger{box: &a.System.Box, saved: frame.Of(a.System.Box)}
	c.Args, c.scale = beforeUnits(a)
	for first := true; first || c.More(); first = false {
		word := c.Choice("x", "y", "z", "xy", "xz", "yz", "boundary", "ortho", "triclinic", "set", "remap")
		switch word {
		case "x", "y", "z":
			c.resize(int(word[0] - 'x'))
		case "xy", "xz", "yz":
			c.tilt(slices.Index([]string{"xy", "xz", "yz"}, word))
		case "boundary":
			c.setFaces()
			host.SetFaces(c.box.Faces)
		case "ortho", "triclinic":
			c.box.Triclinic = word == "triclinic"
			if !c.box.Triclinic && c.box.Tilt != (geom.Vec3{}) {
				script.Refuse("a box with a tilt cannot become orthogonal")
			}
		case "remap":
			c.remap(group)
			fallthrough
		case "set":
			c.saved = frame.Of(*c.box)
			continue
		}
		CheckBox(c.box)
		*c.box = c.box.Created()
	}
	build.Wrap(a.System)
	host.DescribeBox()
}

func (c *boxChanger) stretch(axis int, factor float64) {
	lo, hi := &c.box.Lo[axis], &c.box.Hi[axis]
	middle, half := 0.5*(*lo+*hi), 0.5*(*hi-*lo)
	*lo, *hi = middle-float64(factor*half), middle+float64(factor*half)
}

// resize also reads the volume changes that follow.
func (c *boxChanger) resize(axis int) {
	const misplaced = "volume must follow a change along another axis"
	if axis >= c.Dimension {
		script.Refuse("a 2d box cannot change along z")
	}
	lo, hi, volume := &c.box.Lo[axis], &c.box.Hi[axis], c.box.Volume()
	length := func() float64 { return float64(c.scale[axis] * c.Float()) }
	switch c.Choice("final", "delta", "scale", "volume") {
	case "final":
		*lo, *hi = length(), length()
	case "delta":
		*lo, *hi = *lo+length(), *hi+length()
	case "scale":
		c.stretch(axis, c.Positive())
	case "volume":
		script.Refuse(misplaced)
	}
	var others []int
	for len(c.Words) > 1 && c.Words[1] == "volume" {
		other, _ := c.Axis(), c.Word()
		if other == axis || other >= c.Dimension || slices.Contains(others, other) {
			script.Refuse(misplaced)
		}
		others = append(others, other)
	}
	CheckBox(c.box)
	ratio := volume / c.box.Volume()
	for _, other := range others {
		c.stretch(other, math.Pow(ratio, 1/float64(len(others))))
	}
}

func (c *boxChanger) tilt(k int) {
	if !c.box.Triclinic {
		script.Refuse("an orthogonal box has no tilt; use change_box all triclinic first")
	}
	if c.Choice("final", "delta") == "final" {
		c.box.Tilt[k] = 0
	}
	c.box.Tilt[k] += float64(c.scale[k/2] * c.Float())
}

func (c *boxChanger) setFaces() {
	old := *c.box
	c.box.Faces = ReadFaces(c.Args.Args)
	for axis := range 3 {
		if old.IsPeriodic(axis) && !c.box.IsPeriodic(axis) {
			x, image := c.System.Atoms.X.Edit(), c.System.Atoms.Image.Edit()
			for i := range x {
				x[i], image[i] = old.Wrap(x[i], image[i]) // a run leaves some just outside
				image[i][axis] = 0
			}
		}
	}
}

func (c *boxChanger) remap(group system.Group) {
	x, present := c.System.Atoms.X.Edit(), frame.Of(*c.box)
	for i := range c.System.Members(group) {
		x[i] = present.Position(c.saved.Fractional(x[i]))
		clear(x[i][c.Dimension:])
	}
}
