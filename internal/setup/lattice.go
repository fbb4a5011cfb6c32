package setup

import (
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/setup/lattice"
)

func latticeCommand() lookup.Command {
	return lookup.Command{
		Syntax: "lattice STYLE SCALE", Example: "fcc 0.8442", When: lookup.AnyTime, Run: defineLattice,
		Help: `Styles: 'none', 'sc', 'bcc', 'fcc', 'hcp', 'diamond', 'sq', 'sq2', 'hex' and 'custom'.
SCALE is a number density in 'units lj', unless the style is 'none'. Otherwise it is a length.`,
		Keywords: script.Keywords{
			{"origin X Y Z", "0 0 0", "a shift, in fractions of the spacings"},
			{"orient x|y|z I J K", "(the cell's axes)", "the direction that lies along an axis of the box"},
			{"spacing X Y Z", "(the cell's extent)", "the lengths that 'units lattice' means, over the scale"},
			{"a1|a2|a3 X Y Z", "(a unit cube)", "an edge of a 'custom' cell"},
			{"basis X Y Z", "", "adds a site to a 'custom' cell, in fractions of its edges"},
		},
	}
}

func defineLattice(a lookup.Args) {
	style, scale := a.Word(), a.Positive()
	if style == "none" {
		a.Lattice = lattice.None(scale)
		return
	}
	spec := lattice.Style(style)
	fraction := func() geom.Vec3 {
		v := a.Vector()
		if slices.Min(v[:]) < 0 || slices.Max(v[:]) >= 1 {
			script.Refuse("the fractions %v must be at least 0 and below 1", v)
		}
		return v
	}
	readers := script.Readers{
		"origin":  func() { spec.Origin = fraction() },
		"spacing": func() { spec.Spacing = geom.Vec3{a.Positive(), a.Positive(), a.Positive()} },
		"orient":  func() { axis := a.Axis(); spec.Orient[axis] = a.Vector() },
	}
	if style == "custom" {
		readers["basis"] = func() { spec.Basis = append(spec.Basis, fraction()) }
		for axis, name := range []string{"a1", "a2", "a3"} {
			readers[name] = func() { spec.Edges[axis] = a.Vector() }
		}
	}
	a.Keywords(readers)
	a.Lattice = lattice.New(spec, scale, a.Units.Reduced(), a.Dimension)
	spacing := a.Lattice.Spacing
	a.Log.Printf("Lattice spacing in x,y,z = %.8g %.8g %.8g\n", spacing[0], spacing[1], spacing[2])
}
