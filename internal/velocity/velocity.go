// Package velocity sets velocities on the host, in float64 whatever the precision. It is collective.
package velocity

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/parallel"
	"github.com/lmp-go/lmp-go/internal/random"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Draw is how velocity create draws.
type Draw struct {
	Seed     int
	Gaussian bool
	Loop     string // all, local or geom
}

// Randomize gives the group velocities in proportion to 1/√m, for Rescale to finish.
func Randomize(s *system.System, group system.Group, d Draw) error {
	v, mass, groups := s.Atoms.V.Edit(), s.InertMasses(), s.Atoms.Groups.Read()
	next := func(stream *random.Stream) (drawn geom.Vec3) {
		for axis := range drawn {
			if d.Gaussian {
				drawn[axis] = stream.Gaussian()
			} else {
				drawn[axis] = stream.Uniform() - 0.5
			}
		}
		clear(drawn[s.Box.Dimension:])
		return drawn
	}
	give := func(i int, drawn geom.Vec3) {
		if groups[i]&int32(group) == 0 {
			return
		} else if v[i] = (geom.Vec3{}); mass[i] > 0 {
			v[i] = drawn.Scale(1 / math.Sqrt(mass[i]))
		}
	}
	if d.Loop == "geom" {
		x := s.Atoms.X.Read()
		parallel.Ranges(len(x), s.Threads, func(_, begin, end int) {
			var stream random.Stream
			for i := begin; i < end; i++ {
				stream = random.At(d.Seed, x[i])
				give(i, next(&stream))
			}
		})
		return nil
	}

	// One stream serves the IDs in turn, so every rank walks all of it.
	if s.LargestID() != s.Count {
		return errors.New("loop " + d.Loop + " needs atom IDs from 1 with no gaps; use loop geom")
	}
	stream, ids, rows := random.New(d.Seed), s.Atoms.ID.Read(), s.MemberRows(system.All)
	if d.Loop == "local" {
		if group != system.All {
			return errors.New("loop local is unsupported for a group other than all; use loop geom")
		}
		stream.Skip(100)
	}
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(ids[a], ids[b]) })
	for id := int64(1); len(rows) > 0; id++ {
		if drawn := next(&stream); ids[rows[0]] == id {
			give(int(rows[0]), drawn)
			rows = rows[1:]
		}
	}
	return nil
}

// inertGroup is a group without its virtual sites.
type inertGroup struct {
	*system.System
	group system.Group
	mass  []float64
}

func inert(s *system.System, group system.Group) inertGroup {
	return inertGroup{s, group, s.InertMasses()}
}

func (g inertGroup) rows(yield func(int) bool) {
	for i := range g.Members(g.group) {
		if g.mass[i] > 0 && !yield(i) {
			return
		}
	}
}

func (g inertGroup) mean(value func(i int) geom.Vec3) geom.Vec3 {
	total := g.SumOver(g.group, func(i int) geom.Vec3 { return geom.Vec3{g.mass[i]} })[0]
	return g.SumOver(g.group, func(i int) geom.Vec3 { return value(i).Scale(g.mass[i]) }).Scale(1 / cmp.Or(total, 1))
}

// ZeroMomentum removes the group's drift.
func ZeroMomentum(s *system.System, members system.Group) {
	v, group := s.Atoms.V.Edit(), inert(s, members)
	drift := group.mean(func(i int) geom.Vec3 { return v[i] })
	for i := range group.rows {
		v[i] = v[i].Sub(drift)
	}
}

// ZeroRotation removes the group's rigid rotation about its centre of mass.
func ZeroRotation(s *system.System, members system.Group) {
	v, x, group := s.Atoms.V.Edit(), s.Unwrapped(), inert(s, members)
	centre := group.mean(x)
	arm := func(i int) geom.Vec3 { return x(i).Sub(centre) }
	momentum := group.mean(func(i int) geom.Vec3 { return arm(i).Cross(v[i]) })
	inertia := mat.NewDense(3, 3, nil)
	for axis, unit := range []geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		row := group.mean(func(i int) geom.Vec3 { return arm(i).Cross(unit.Cross(arm(i))) })
		inertia.SetRow(axis, row[:])
	}
	// Particles on a line have a singular inertia, and no rotation about that line.
	var svd mat.SVD
	var omega geom.Vec3
	if svd.Factorize(inertia, mat.SVDFull) && svd.Rank(1e-12) > 0 {
		svd.SolveVecTo(mat.NewVecDense(3, omega[:]), mat.NewVecDense(3, momentum[:]), svd.Rank(1e-12))
	}
	for i := range group.rows {
		v[i] = v[i].Sub(omega.Cross(arm(i)))
	}
}

// Temperature is that of compute temp.
func Temperature(s *system.System, group system.Group) float64 {
	v, mass := s.Atoms.V.Read(), s.InertMasses()
	sums := s.SumOver(group, func(i int) geom.Vec3 {
		if mass[i] == 0 && !s.IsPlaced(i) { // a site whose fix is still to come
			return geom.Vec3{}
		}
		return geom.Vec3{mass[i] * v[i].Dot(v[i]), 1}
	})
	twice, freedom := sums[0], float64(s.Box.Dimension)*(sums[1]-1)-s.Constrained(group)
	if freedom <= 0 {
		return 0
	}
	return twice * s.Units.KineticToEnergy / (freedom * s.Units.Boltzmann)
}

// Rescale takes the group from one temperature to another.
func Rescale(s *system.System, group system.Group, from, to float64) error {
	if from == 0 {
		return errors.New("a temperature of zero cannot be rescaled")
	}
	v := s.Atoms.V.Edit()
	for i := range s.Members(group) {
		v[i] = v[i].Scale(math.Sqrt(to / from))
	}
	return nil
}
