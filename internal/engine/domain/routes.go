package domain

import (
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
)

const (
	mostRoutes = 100_000
	anywhere   = 1e30 // a fractional bound that no particle reaches

	thinnestToWrap = 2.01 // times the reach
)

// route sends the particles in a fractional region of this tile to one rank, under one shift.
// Every route is direct, so a step needs one round of messages however deep the ghosts are.
type route struct {
	rank          int
	lo, hi, shift geom.Vec3
	images        geom.Vec3
}

// plan is what follows from the box, the tiles and the reach.
type plan struct {
	routes                 []route // to this rank itself, and then by rank
	wraps                  [3]bool
	outerLo, outerHi       geom.Vec3 // fractional bounds of the tile with its ghosts
	interiorLo, interiorHi geom.Vec3 // particles within these neither are ghosts nor meet any
}

// leg is a route along one axis.
type leg struct {
	images int
	lo, hi float64
}

func newPlan(box *geom.Box, grid Grid, tiling Tiling, rank int, reach float64) (plan, error) {
	tiles, count := tiling.Tiles(), 1.0
	own := tiles[rank]
	p := plan{outerLo: own.Lo, outerHi: own.Hi}
	var depths geom.Vec3 // of the ghosts; zero along an axis that has none
	for axis, height := range box.Heights() {
		// All ranks must agree on wrapping, since it sets the scale of the positions that they send.
		whole := !tiling.crosses(axis)
		p.wraps[axis] = axis < box.Dimension && box.IsPeriodic(axis) && whole && !box.Triclinic &&
			height > thinnestToWrap*reach
		p.interiorLo[axis], p.interiorHi[axis] = -anywhere, anywhere
		if p.wraps[axis] || axis >= box.Dimension || reach == 0 || whole && !box.IsPeriodic(axis) {
			continue
		}
		depth := reach/height*(1+1e-5) + 1e-6 // with room for float32 coordinates
		count *= 1 + 2*math.Ceil(depth*float64(grid[axis]))
		if !(count <= mostRoutes) {
			return p, fmt.Errorf("the cutoff plus skin, %g, spans too many images of a box %g thick", reach, height)
		}
		lo, hi := own.Lo[axis], own.Hi[axis]
		p.outerLo[axis], p.outerHi[axis] = lo-depth, hi+depth
		p.interiorLo[axis], p.interiorHi[axis] = lo+depth*1.001, hi-depth*1.001
		depths[axis] = depth
	}
	p.routes = routesBetween(own, own, rank, box, depths)[1:] // the first stays put
	for other, tile := range tiles {
		if other != rank {
			p.routes = append(p.routes, routesBetween(own, tile, other, box, depths)...)
		}
	}
	return p, nil
}

// routesBetween lead from one tile to the tile of the given rank.
func routesBetween(from, to Tile, rank int, box *geom.Box, depths geom.Vec3) (routes []route) {
	var legs [3][]leg
	for axis, depth := range depths {
		legs[axis] = legsBetween(from, to, axis, depth, box.IsPeriodic(axis))
		if legs[axis] == nil {
			return nil
		}
	}
	for _, z := range legs[2] {
		for _, y := range legs[1] {
			for _, x := range legs[0] {
				images := geom.Vec3{float64(x.images), float64(y.images), float64(z.images)}
				routes = append(routes, route{
					rank: rank, lo: geom.Vec3{x.lo, y.lo, z.lo}, hi: geom.Vec3{x.hi, y.hi, z.hi},
					shift: box.Span(images), images: images,
				})
			}
		}
	}
	return routes
}

func legsBetween(from, to Tile, axis int, depth float64, periodic bool) (legs []leg) {
	abreast := from.Lo[axis] == to.Lo[axis] && from.Hi[axis] == to.Hi[axis]
	if abreast {
		legs = append(legs, leg{0, -anywhere, anywhere})
	}
	if depth == 0 {
		return legs
	}
	deepest := 0
	if periodic {
		deepest = int(math.Ceil(depth))
	}
	for images := -deepest; images <= deepest; images++ {
		l := leg{images, to.Lo[axis] - depth - float64(images), to.Hi[axis] + depth - float64(images)}
		if (!abreast || images != 0) && l.lo < from.Hi[axis] && l.hi > from.Lo[axis] {
			legs = append(legs, l)
		}
	}
	return legs
}

// table is the routes as kernels read them.
func (p *plan) table() (values []float64) {
	for _, r := range p.routes {
		values = append(values, slices.Concat(r.lo[:], r.hi[:], r.shift[:], r.images[:])...)
	}
	return values
}
