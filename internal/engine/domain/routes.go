package domain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
)

const (
	mostRoutes = 100_000
	anywhere   = 1e30 // a fractional bound that no particle reaches
)

// route sends the particles in a fractional region of this brick to one rank, under one shift.
// Every route is direct, so a step needs one round of messages however deep the ghosts are.
type route struct {
	rank          int
	lo, hi, shift geom.Vec3
	images        geom.Vec3
}

// plan is what follows from the box, the bricks and the reach.
type plan struct {
	routes                 []route // to this rank itself, and then by rank
	wraps                  [3]bool
	outerLo, outerHi       geom.Vec3 // fractional bounds of the brick with its ghosts
	interiorLo, interiorHi geom.Vec3 // particles within these neither are ghosts nor meet any
}

// leg is a route along one axis.
type leg struct {
	brick, images int
	lo, hi        float64
}

func newPlan(box *geom.Box, grid Grid, cuts [3][]float64, rank int, reach float64) (plan, error) {
	var p plan
	var legs [3][]leg
	place, count := grid.place(rank), 1.0
	for axis, height := range box.Heights() {
		own := place[axis]
		lo, hi := cuts[axis][own], cuts[axis][own+1]
		p.wraps[axis] = axis < box.Dimension && box.IsPeriodic(axis) && grid[axis] == 1 &&
			!box.Triclinic && height > 2.01*reach
		p.outerLo[axis], p.outerHi[axis] = lo, hi
		p.interiorLo[axis], p.interiorHi[axis] = -anywhere, anywhere
		legs[axis] = []leg{{own, 0, -anywhere, anywhere}}
		if p.wraps[axis] || axis >= box.Dimension || reach == 0 || grid[axis] == 1 && !box.IsPeriodic(axis) {
			continue
		}
		depth := reach/height*(1+1e-5) + 1e-6 // with room for float32 coordinates
		count *= 1 + 2*math.Ceil(depth*float64(grid[axis]))
		if !(count <= mostRoutes) {
			return p, fmt.Errorf("the cutoff plus skin, %g, spans too many images of a box %g thick", reach, height)
		}
		p.outerLo[axis], p.outerHi[axis] = lo-depth, hi+depth
		p.interiorLo[axis], p.interiorHi[axis] = lo+depth*1.001, hi-depth*1.001
		legs[axis] = append(legs[axis], otherLegs(cuts[axis], own, depth, box.IsPeriodic(axis))...)
	}
	p.combine(legs, box, grid, rank)
	return p, nil
}

func otherLegs(cuts []float64, own int, depth float64, periodic bool) (legs []leg) {
	deepest := 0
	if periodic {
		deepest = int(math.Ceil(depth))
	}
	for images := -deepest; images <= deepest; images++ {
		for brick := range len(cuts) - 1 {
			l := leg{brick, images, cuts[brick] - depth - float64(images), cuts[brick+1] + depth - float64(images)}
			if (brick != own || images != 0) && l.lo < cuts[own+1] && l.hi > cuts[own] {
				legs = append(legs, l)
			}
		}
	}
	return legs
}

func (p *plan) combine(legs [3][]leg, box *geom.Box, grid Grid, rank int) {
	for _, z := range legs[2] {
		for _, y := range legs[1] {
			for _, x := range legs[0] {
				images := geom.Vec3{float64(x.images), float64(y.images), float64(z.images)}
				p.routes = append(p.routes, route{
					rank: grid.rank([3]int{x.brick, y.brick, z.brick}),
					lo:   geom.Vec3{x.lo, y.lo, z.lo}, hi: geom.Vec3{x.hi, y.hi, z.hi},
					shift: box.Span(images), images: images,
				})
			}
		}
	}
	p.routes = p.routes[1:] // the first stays put
	order := func(r route) int {
		if r.rank == rank {
			return -1
		}
		return r.rank
	}
	slices.SortStableFunc(p.routes, func(a, b route) int { return cmp.Compare(order(a), order(b)) })
}

// table is the routes as kernels read them.
func (p *plan) table() (values []float64) {
	for _, r := range p.routes {
		values = append(values, slices.Concat(r.lo[:], r.hi[:], r.shift[:], r.images[:])...)
	}
	return values
}
