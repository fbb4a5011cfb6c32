package rigid

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/frame"
	"github.com/lmp-go/lmp-go/internal/raw"
	"github.com/lmp-go/lmp-go/internal/system"
)

// body has the layout of kernels.h.
type body struct {
	centre, velocity, angmom geom.Vec3
	q                        geom.Quat
	_, inverseInertia        geom.Vec3
	free                     [6]float64
	mass                     float64
}

// assign numbers the bodies in the order of their keys, and their members in the order of IDs.
func (f *Bodies) assign() {
	s, ids := f.system, f.system.Atoms.ID.Read()
	var own [][2]int64
	for row := range s.Members(f.group) {
		if key, ok := f.KeyOf(row); ok {
			own = append(own, [2]int64{key, ids[row]})
		}
	}
	order := func(a, b [2]int64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }
	all := raw.View[[2]int64](slices.Concat(s.Comm.Gather(raw.Bytes(own))...))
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
	for row := range s.Members(f.group) {
		if key, ok := f.KeyOf(row); ok {
			slot, _ := slices.BinarySearchFunc(all, [2]int64{key, ids[row]}, order)
			body, _ := slices.BinarySearch(f.first, int32(slot+1))
			member[row] = [2]int32{int32(body), int32(slot + 1)}
		}
	}
}

// Count is the number of bodies.
func (f *Bodies) Count() int { return len(f.first) - 1 }

// Members is the number of particles in them.
func (f *Bodies) Members() int { return int(f.first[f.Count()]) }

// sum adds `width` values over each body's members, on all ranks.
func (f *Bodies) sum(width int, add func(row, body int, sums []float64)) []float64 {
	sums := make([]float64, width*f.Count())
	for row, m := range f.member.Read() {
		if b := int(m[0]) - 1; b >= 0 {
			add(row, b, sums[width*b:][:width])
		}
	}
	f.system.Comm.Sum(sums)
	return sums
}

func addTo(sums []float64, v geom.Vec3) { *(*geom.Vec3)(sums) = geom.Vec3(sums).Add(v) }

func unitAxes() []geom.Vec3 { return []geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} }

func (f *Bodies) isEllipsoid(row int) bool {
	return f.system.Atoms.HasEllipsoids() && f.system.Atoms.Shape.Read()[row] != geom.Vec3{}
}

// measure makes the bodies from where their members are and how they move.
func (f *Bodies) measure() (bodies []body, centre func(b int) geom.Vec3) {
	s, a := f.system, f.system.Atoms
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
	bodies = make([]body, f.Count())
	for b := range bodies {
		bodies[b] = body{centre: s.Box.Fractional(centre(b)), velocity: geom.Vec3(first[7*b+3:]).Scale(1 / first[7*b+6]),
			angmom: geom.Vec3(second[12*b+9:]), mass: first[7*b+6], free: f.free(b)}
		bodies[b].q, bodies[b].inverseInertia = principalAxes(second[12*b:][:9])
	}
	return bodies, centre
}

// locate notes where the members lie in their bodies.
func (f *Bodies) locate(bodies []body, centre func(b int) geom.Vec3) {
	a, x, place := f.system.Atoms, f.system.Unwrapped(), f.place.Edit()
	for row, m := range f.member.Read() {
		if b := int(m[0]) - 1; b >= 0 {
			back := frame.Undo(bodies[b].q)
			if *(*geom.Vec3)(place[row][:]) = back.Rotate(x(row).Sub(centre(b))); f.isEllipsoid(row) {
				relative := back.Mul(a.Quat.Read()[row])
				copy(place[row][3:], relative[:])
			}
		}
	}
}

func (f *Bodies) free(b int) [6]float64 {
	free := [6]float64{1, 1, 1, 1, 1, 1}
	for _, lock := range f.Locks {
		for axis := 0; axis < 3 && int64(b) >= lock.First-1 && int64(b) < lock.Last; axis++ {
			free[lock.Offset+axis] = lock.Free[axis]
		}
	}
	if f.system.Box.Dimension == 2 {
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
func (f *Bodies) freedom(b body) (moving, turning float64) {
	for axis, inverse := range b.inverseInertia {
		moving, turning = moving+b.free[axis], turning+map[bool]float64{true: 1}[inverse > 0]
	}
	return moving, min(turning, b.free[3]+b.free[4]+b.free[5])
}

// removed follows LAMMPS: it counts the rotation of ellipsoids, and only the bodies that lie wholly in the group.
func (f *Bodies) removed(g system.Group) (removed float64) {
	bodies, _ := f.measure()
	groups, dimension := f.system.Atoms.Groups.Read(), float64(f.system.Box.Dimension)
	counts := f.sum(2, func(row, _ int, sums []float64) {
		if groups[row]&int32(g) == 0 {
			return
		}
		if sums[0]++; f.isEllipsoid(row) {
			sums[1]++
		}
	})
	for b := range bodies {
		if counts[2*b] != float64(f.first[b+1]-f.first[b]) {
			continue
		}
		bodies[b].free = (&Bodies{system: f.system}).free(b)
		moving, turning := f.freedom(bodies[b])
		removed += dimension*counts[2*b] + (2*dimension-3)*counts[2*b+1] - moving - turning
	}
	return removed
}

func (f *Bodies) upload() error {
	bodies, centre := f.measure()
	if f.resumed = f.resume(bodies); !f.resumed {
		f.locate(bodies, centre)
	}
	f.moving, f.turning = 0, 0
	for _, b := range bodies {
		moving, turning := f.freedom(b)
		f.moving, f.turning = f.moving+moving, f.turning+turning
	}
	gpuaccel.Set(f.bodies, raw.View[float64](bodies))
	gpuaccel.Set(f.firstSlot, f.first)
	f.loads.Reserve(loadValues * f.Count())
	f.rows.Reserve(f.Members())
	for _, lock := range f.Locks {
		if lock.First > int64(f.Count()) {
			return fmt.Errorf("there is no rigid body %d", lock.First)
		}
	}
	return nil
}
