package rigid

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/frame"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// assign numbers the bodies in the order of their keys, and their members in the order of IDs.
func (f *rigid) assign() {
	s, ids := f.System, f.System.Atoms.ID.Read()
	var own [][2]int64
	for row := range s.Members(f.Group) {
		if key, ok := f.keyOf(row); ok {
			own = append(own, [2]int64{key, ids[row]})
		}
	}
	order := func(a, b [2]int64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }
	all := raw.View[[2]int64](slices.Concat(s.Comm.Allgather(raw.Bytes(own))...))
	slices.SortFunc(all, order)
	f.first, f.surveyed = nil, s.Count
	for slot, entry := range all {
		if slot == 0 || entry[0] != all[slot-1][0] {
			f.first = append(f.first, int32(slot))
		}
	}
	f.first = append(f.first, int32(len(all)))
	member := f.member.Edit()
	clear(member)
	for row := range s.Members(f.Group) {
		if key, ok := f.keyOf(row); ok {
			slot, _ := slices.BinarySearchFunc(all, [2]int64{key, ids[row]}, order)
			body, _ := slices.BinarySearch(f.first, int32(slot+1))
			member[row] = [2]int32{int32(body), int32(slot + 1)}
		}
	}
}

func (f *rigid) count() int   { return len(f.first) - 1 }
func (f *rigid) members() int { return int(f.first[f.count()]) }

// sum adds `width` values over each body's members, on all ranks.
func (f *rigid) sum(width int, add func(row, body int, sums []float64)) []float64 {
	sums := make([]float64, width*f.count())
	for row, m := range f.member.Read() {
		if b := int(m[0]) - 1; b >= 0 {
			add(row, b, sums[width*b:][:width])
		}
	}
	f.System.Comm.Sum(sums)
	return sums
}

func addTo(sums []float64, v geom.Vec3) { *(*geom.Vec3)(sums) = geom.Vec3(sums).Add(v) }

func unitAxes() []geom.Vec3 { return []geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} }

func (f *rigid) isEllipsoid(row int) bool {
	return f.System.Atoms.HasEllipsoids() && f.System.Atoms.Shape.Read()[row] != geom.Vec3{}
}

// measure makes the bodies from where their members are and how they move.
func (f *rigid) measure() (bodies []deviceBody, centre func(b int) geom.Vec3) {
	s, a := f.System, f.System.Atoms
	if f.surveyed != s.Count {
		f.assign()
	}
	x, v, mass := s.Unwrapped(), a.V.Read(), a.Mass.Read()
	first := f.sum(7, func(row, _ int, sums []float64) {
		addTo(sums, x(row).Scale(mass[row]))
		addTo(sums[3:], v[row].Scale(mass[row]))
		sums[6] += mass[row]
	})
	centre = func(b int) geom.Vec3 { return geom.Vec3(first[7*b:]).Scale(1 / first[7*b+6]) }
	second := f.sum(12, func(row, b int, sums []float64) {
		arm := x(row).Sub(centre(b))
		addTo(sums[9:], arm.Cross(v[row]).Scale(mass[row]))
		for axis, unit := range unitAxes() {
			addTo(sums[3*axis:], arm.Cross(unit.Cross(arm)).Scale(mass[row]))
		}
		if !f.isEllipsoid(row) {
			return
		}
		addTo(sums[9:], a.AngMom.Read()[row])
		q, squares := a.Quat.Read()[row], a.Shape.Read()[row].Mul(a.Shape.Read()[row])
		own := geom.Vec3{squares[1] + squares[2], squares[0] + squares[2], squares[0] + squares[1]}.Scale(mass[row] / 5)
		for axis, unit := range unitAxes() {
			addTo(sums[3*axis:], q.Rotate(own.Mul(frame.Undo(q).Rotate(unit))))
		}
	})
	bodies = make([]deviceBody, f.count())
	for b := range bodies {
		bodies[b] = deviceBody{
			centre: s.Box.Fractional(centre(b)), velocity: geom.Vec3(first[7*b+3:]).Scale(1 / first[7*b+6]),
			angmom: geom.Vec3(second[12*b+9:]), mass: first[7*b+6], free: f.free(b, f.locks),
		}
		bodies[b].q, bodies[b].inverseInertia = principalAxes(second[12*b:][:9])
	}
	return bodies, centre
}

// locate notes where the members lie in their bodies.
func (f *rigid) locate(bodies []deviceBody, centre func(b int) geom.Vec3) {
	a, x, place := f.System.Atoms, f.System.Unwrapped(), f.place.Edit()
	for row, m := range f.member.Read() {
		if b := int(m[0]) - 1; b >= 0 {
			back := frame.Undo(bodies[b].q)
			*(*geom.Vec3)(place[row][:]) = back.Rotate(x(row).Sub(centre(b)))
			if f.isEllipsoid(row) {
				relative := back.Mul(a.Quat.Read()[row])
				copy(place[row][3:], relative[:])
			}
		}
	}
}

func (f *rigid) free(b int, locks []lock) [6]float64 {
	free := [6]float64{1, 1, 1, 1, 1, 1}
	for _, l := range locks {
		if int64(b) >= l.first-1 && int64(b) < l.last {
			copy(free[l.offset:], l.free[:])
		}
	}
	if f.System.Box.Dimension == 2 {
		clear(free[2:5])
	}
	return free
}

// principalAxes gives a linear body no rotation about its line.
func principalAxes(inertia []float64) (q geom.Quat, inverse geom.Vec3) {
	var eigen mat.EigenSym
	var vectors mat.Dense
	if !eigen.Factorize(mat.NewSymDense(3, inertia), true) {
		return geom.Identity(), inverse
	}
	eigen.VectorsTo(&vectors)
	moments := eigen.Values(nil)
	for axis, moment := range moments {
		if moment > 1e-7*moments[2] && moment > 0 {
			inverse[axis] = 1 / moment
		}
	}
	return frame.Turn(geom.Vec3(mat.Col(nil, 0, &vectors)), geom.Vec3(mat.Col(nil, 1, &vectors))), inverse
}

// freedom counts a body's ways to move, and to turn.
func (b deviceBody) freedom() (moving, turning float64) {
	for axis, inverse := range b.inverseInertia {
		moving, turning = moving+b.free[axis], turning+formula.Truth(inverse > 0)
	}
	return moving, min(turning, b.free[3]+b.free[4]+b.free[5])
}

// removed follows LAMMPS: it counts the rotation of ellipsoids, and only the bodies that lie wholly in the group.
func (f *rigid) removed(g system.Group) (removed float64) {
	if f.Clock.Run.Number == f.runsBefore { // as in LAMMPS, the members count as free until their first run
		return 0
	}
	bodies, _ := f.measure()
	groups, dimension := f.System.Atoms.Groups.Read(), float64(f.System.Box.Dimension)
	counts := f.sum(2, func(row, _ int, sums []float64) {
		if groups[row]&int32(g) == 0 {
			return
		}
		sums[0]++
		if f.isEllipsoid(row) {
			sums[1]++
		}
	})
	for b := range bodies {
		if counts[2*b] != float64(f.first[b+1]-f.first[b]) {
			continue
		}
		bodies[b].free = f.free(b, nil)
		moving, turning := bodies[b].freedom()
		removed += dimension*counts[2*b] + (2*dimension-3)*counts[2*b+1] - moving - turning
	}
	return removed
}

// prepare makes the bodies afresh from their members for each run, as LAMMPS does.
func (f *rigid) prepare() {
	if !f.Clock.Run.Active && f.bodies.Len() > 0 {
		return
	}
	bodies, centre := f.measure()
	f.resumed = f.resume(bodies)
	if !f.resumed {
		f.locate(bodies, centre)
	}
	f.moving, f.turning = 0, 0
	for _, b := range bodies {
		moving, turning := b.freedom()
		f.moving, f.turning = f.moving+moving, f.turning+turning
	}
	f.bodies.Set(raw.View[float64](bodies))
	f.firstSlot.Set(f.first)
	f.loads.Reserve(loadValues * f.count())
	f.rows.Reserve(f.members())
	for _, l := range f.locks {
		if l.first > int64(f.count()) {
			script.Refuse("there is no rigid body %d", l.first)
		}
	}
}
