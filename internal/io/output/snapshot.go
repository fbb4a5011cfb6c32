package output

import (
	"cmp"
	"image"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/io/picture"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Snapshot draws the particles as they are now, on white, with the given diameters for points. It is collective.
// The picture is on rank 0, and is nil on other ranks and if there is no box.
func Snapshot(s *lookup.Scope, size int, diameter func(atomType int) float64) (image.Image, error) {
	if s.System == nil {
		return nil, nil
	}
	c := readScene(s, system.All, []string{either(s.System.Atoms.HasEllipsoids(), "director", "type"), "type"})
	c.Style = picture.Style{
		Width: size, Height: size, Shine: 0.6, Smooth: true, Occlusion: 0.7, Background: picture.RGB(1, 1, 1),
	}
	c.boxColor, c.boxWidth = picture.RGB(0.4, 0.4, 0.4), 0.006
	lo, hi := s.System.Box.Bounds(geom.Vec3{}, geom.Vec3{1, 1, 1})
	diagonal := hi.Sub(lo)
	c.zoom.value = 1.85 * slices.Max(diagonal[:]) / diagonal.Norm()
	c.paint(c.types, "lightsteelblue/sandybrown/darkseagreen/plum/khaki/lightcoral")
	for t := range c.types {
		c.types[t].diameter = diameter(t + 1)
	}
	var canvas *picture.Canvas
	err := script.Catch(func() { canvas = c.draw(s.System.MemberRows(system.All)) })
	if err := cmp.Or(err, s.System.Atoms.Device().Err()); err != nil || s.Comm.Rank() != 0 {
		return nil, err
	}
	return canvas.Image(), nil
}
