package neighbor

import (
	"math"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// Space is an upright box around all of a rank's particles, ghosts included.
type Space struct {
	Lo, Hi geom.Vec3
	// Wraps marks axes whose period is Hi - Lo. That must be over twice the list's radius.
	Wraps [3]bool
	// Repeats has the length of the whole box along its periodic axes, and zero along others.
	Repeats geom.Vec3
}

// Periods is zero on axes that do not wrap.
func (s Space) Periods() (periods geom.Vec3) {
	for axis, wraps := range s.Wraps {
		if wraps {
			periods[axis] = s.Hi[axis] - s.Lo[axis]
		}
	}
	return periods
}

// crowding is the mean number of particles in a cube.
func (s Space) crowding(side float64, particles int) float64 {
	l := s.Hi.Sub(s.Lo).Scale(1 / side)
	return float64(particles) / (max(l[0], 1) * max(l[1], 1) * max(l[2], 1))
}

// mostCellsEach bounds a grid's memory. Beyond so many for each particle, distant cells share their storage.
const mostCellsEach = 2

// grid is described in grid.h.
type grid struct {
	origin, period geom.Vec3
	gridArgs
}

// cellsPerRadius is finer along x, where cells cost nothing to visit. With hundreds of neighbors each,
// particles gain more from fewer candidates than they lose by more runs. Coarse cells also keep the gathers of
// a warp closer together, which matters only to styles that are not costly.
func cellsPerRadius(space Space, radius float64, particles int, costly bool) geom.Vec3 {
	crowded := 60.0 // in a cube of the radius
	if costly {
		crowded = 25
	}
	crowding := space.crowding(radius, particles)
	if crowding > crowded {
		return geom.Vec3{8, 2, 2}
	}
	return geom.Vec3{min(max(mostCellsEach*crowding, 1), 4), 1, 1}
}

// around has no cells yet.
func around(space Space, radius float64) grid {
	g := grid{origin: space.Lo, period: space.Hi.Sub(space.Lo)}
	for axis, wraps := range space.Wraps {
		if !wraps {
			g.period[axis] += 1.1 * radius // so that nothing is near across the seam
		}
	}
	return g
}

// newColumns is for a crowded space. Along x, each run of so many particles is about a cube.
func newColumns(space Space, radius float64, particles, run int) grid {
	g, side := around(space, radius), radius*math.Cbrt(float64(run)/space.crowding(radius, particles))
	y, z := max(1, int(math.Round(g.period[1]/side))), max(1, int(math.Round(g.period[2]/side)))
	g.cells = [3]int{max(1, particles/(y*z)), y, z}
	g.stored = g.cells
	return g
}

func (l *List) newGrid(space Space, particles int) grid {
	const mostCells = 1 << 30
	radius, costly := l.Reach(space), l.Prunes() && !l.atoms.Device().Info().IsHost()
	g, fineness := around(space, radius), cellsPerRadius(space, radius, particles, costly)
	for axis, perRadius := range fineness {
		g.cells[axis] = int(min(max(g.period[axis]/radius*perRadius, 1), mostCells))
	}
	g.stored = g.cells
	folds := [3]int{1, 1, 1}
	for float64(g.stored[0])*float64(g.stored[1])*float64(g.stored[2]) > float64(mostCellsEach*particles+4096) {
		longest := 0
		for axis, perRadius := range fineness {
			if float64(g.stored[axis])/perRadius > float64(g.stored[longest])/fineness[longest] {
				longest = axis
			}
		}
		g.stored[longest] /= 2
		folds[longest] *= 2
		g.cells[longest] = g.stored[longest] * folds[longest]
	}
	return g
}

func (g grid) size() int { return g.stored[0] * g.stored[1] * g.stored[2] }

// resolution bounds the error of a distance between places.
func (g grid) resolution() float64 { return 2 * g.period.Norm() / math.Exp2(32) }

func (g grid) placeArgs(x kernel.Coords) placeArgs {
	return placeArgs{x, g.origin, geom.Vec3{0x1p32 / g.period[0], 0x1p32 / g.period[1], 0x1p32 / g.period[2]}}
}
