package constraint

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/parallel"
	"github.com/lmp-go/lmp-go/internal/raw"
	"github.com/lmp-go/lmp-go/internal/system"
)

// rowWidth is how many near constraints a row of the approximate inverse couples.
const rowWidth = 24

// networks are the constraints outside small clusters, of all ranks; see network.h.
type networks struct {
	rods                  []rod
	ends, attached, first []int32
	slots                 *atom.Field[int32] // a particle's point, plus one
	stale                 bool               // the inverse is to be made again

	ints  struct{ ends, attached, first, columns, worst *gpuaccel.Buffer }
	reals struct{ points, rods, lengths, inverse, alone, pulls, shift, slowing *gpuaccel.Buffer }
	all   []*gpuaccel.Buffer
}

func (n *networks) free() {
	if n.slots != nil {
		n.slots.Unregister()
	}
	for _, b := range n.all {
		b.Free()
	}
	*n = networks{}
}

// set takes each rank's rods.
func (n *networks) set(s *system.System, own []rod) {
	n.free()
	if n.rods = raw.View[rod](slices.Concat(s.Comm.Gather(raw.Bytes(own))...)); len(n.rods) == 0 {
		return
	}
	slices.SortFunc(n.rods, func(a, b rod) int {
		return cmp.Or(cmp.Compare(a.ends[0], b.ends[0]), cmp.Compare(a.ends[1], b.ends[1]))
	})
	var ids []int64
	var lengths []float64
	for _, r := range n.rods {
		ids, lengths = append(ids, r.ends[:]...), append(lengths, r.length)
	}
	points := slices.Compact(slices.Sorted(slices.Values(ids)))
	n.first = make([]int32, len(points)+1)
	for k, id := range ids {
		p, _ := slices.BinarySearch(points, id)
		n.ends, n.attached = append(n.ends, int32(p)), append(n.attached, int32(k))
		n.first[p+1]++
	}
	slices.SortStableFunc(n.attached, func(a, b int32) int { return int(n.ends[a] - n.ends[b]) })
	for p := range points {
		n.first[p+1] += n.first[p]
	}
	n.slots = atom.Register(s.Atoms, gpuaccel.Int32, atom.Owned, int32(0))
	for row, id := range s.Atoms.ID.Read() {
		if p, found := slices.BinarySearch(points, id); found {
			n.slots.Edit()[row] = int32(p + 1)
		}
	}
	room := func(element gpuaccel.Element, length int) *gpuaccel.Buffer {
		b := s.Atoms.Device().NewBuffer(element)
		b.Reserve(length)
		n.all = append(n.all, b)
		return b
	}
	i, r := &n.ints, &n.reals
	i.ends, i.attached, i.first, i.columns, i.worst = room(gpuaccel.Int32, 0), room(gpuaccel.Int32, 0), room(gpuaccel.Int32, 0), room(gpuaccel.Int32, 0), room(gpuaccel.Int32, 2)
	r.points, r.shift, r.slowing = room(gpuaccel.Coord, 10*len(points)), room(gpuaccel.Coord, 3*len(points)), room(gpuaccel.Coord, 3*len(points))
	r.rods, r.alone, r.pulls = room(gpuaccel.Coord, 3*len(n.rods)), room(gpuaccel.Coord, len(n.rods)), room(gpuaccel.Coord, len(n.rods))
	r.lengths, r.inverse = room(gpuaccel.Coord, 0), room(gpuaccel.Coord, 0)
	gpuaccel.Set(i.ends, n.ends)
	gpuaccel.Set(i.attached, n.attached)
	gpuaccel.Set(i.first, n.first)
	gpuaccel.Set(r.lengths, lengths)
}

// near lists a constraint and those that are fewest links from it.
func (n *networks) near(c int32) []int32 {
	found := []int32{c}
	for k := 0; k < len(found); k++ {
		for _, p := range n.ends[2*found[k]:][:2] {
			for _, end := range n.attached[n.first[p]:n.first[p+1]] {
				if len(found) < rowWidth && !slices.Contains(found, end/2) {
					found = append(found, end/2)
				}
			}
		}
	}
	return found
}

// solution is one use of the networks.
type solution struct {
	*networks
	*Shake
	mode      int
	setting   gpuaccel.Args // POINT_PARAMETERS, after the points
	tolerance float64
	fresh     bool // the inverse is of the present geometry
}

func (n *solution) hold(effect gpuaccel.Args, step fix.Step) error {
	s, r, values := n.system, &n.reals, pointWidth(n.mode)*(len(n.first)-1)
	s.Atoms.Device().Clear(r.points, values)
	n.module.Kernel("gather_points").Launch(s.Atoms.Len(), n.points, n.mode, n.slots.Device(), r.points)
	if s.Comm.Size() > 1 {
		points := make([]float64, values)
		_ = gpuaccel.Get(points, r.points, 0) // the next wait returns the device's error
		s.Comm.Sum(points)
		gpuaccel.Set(r.points, points)
	}
	n.module.Kernel("find_rods").Launch(len(n.rods), r.points, n.setting, n.ints.ends, r.rods)
	var err error
	if step.SetUp || n.stale {
		err, n.stale = n.invert(), step.Continued
	}
	if n.mode&rattle != 0 && err == nil {
		err = n.iterate(nil, r.slowing)
	}
	if err == nil {
		err = n.iterate(r.shift, r.shift)
	}
	n.module.Kernel("hold_networks").Launch(s.Atoms.Len(), n.setting[:2], n.slots.Device(), n.attachedArgs(), r.shift, r.slowing, effect, step.Status)
	return s.Comm.Agree(err)
}

func (n *solution) attachedArgs() gpuaccel.Args {
	return gpuaccel.Args{n.ints.first, n.ints.attached, n.reals.rods, n.reals.pulls}
}

// iterate finds the moves: of positions if there is a shift, or else of velocities. If errors fall
// slowly, a flexible molecule has bent since the inverse was made, and it is made again.
func (n *solution) iterate(shift, moves *gpuaccel.Buffer) error {
	const halving = 16 // in the units of find_errors
	device, r, points := n.system.Atoms.Device(), &n.reals, len(n.first)-1
	device.Clear(r.pulls, len(n.rods))
	device.Clear(moves, 3*points)
	worst := make([]int32, 2)
	for iteration, before := 0, int32(1<<30); ; iteration++ {
		device.Clear(n.ints.worst, 2)
		n.module.Kernel("find_errors").Launch(len(n.rods), r.points, n.setting, n.ints.ends, r.rods, r.lengths, shift, r.slowing, n.tolerance, r.alone, n.ints.worst)
		if err := gpuaccel.Get(worst, n.ints.worst, 0); err != nil || worst[0] == 0 {
			return err
		}
		if !n.fresh && (worst[0] > before-halving || iteration == n.Iterations) {
			return cmp.Or(n.invert(), n.iterate(shift, moves))
		} else if ends := n.rods[worst[1]].ends; iteration == n.Iterations {
			return fmt.Errorf(n.failure(), fmt.Sprintf("atoms %d and %d", ends[0], ends[1]))
		}
		before = worst[0]
		n.module.Kernel("couple_pulls").Launch(len(n.rods), n.ints.columns, r.inverse, rowWidth, r.alone, r.pulls)
		n.module.Kernel("move_points").Launch(points, r.points, n.mode, n.attachedArgs(), moves)
	}
}

// invert takes each row of the inverse from the coupling among the constraints near it.
func (n *solution) invert() error {
	width := pointWidth(n.mode)
	points, rods := make([]float64, width*(len(n.first)-1)), make([]geom.Vec3, len(n.rods))
	if err := cmp.Or(gpuaccel.Get(points, n.reals.points, 0), gpuaccel.Get(raw.View[float64](rods), n.reals.rods, 0)); err != nil {
		return err
	}
	coupling := func(c, d int32) (sum float64) {
		var own float64
		for i, p := range n.ends[2*c:][:2] {
			own += points[int(p)*width+3]
			if j := slices.Index(n.ends[2*d:][:2], p); j >= 0 {
				sum += float64(1-2*(i^j)) * points[int(p)*width+3]
			}
		}
		return sum / own * rods[c].Dot(rods[d]) / rods[c].Dot(rods[c])
	}
	columns, inverse := make([]int32, rowWidth*len(rods)), make([]float64, rowWidth*len(rods))
	parallel.Ranges(len(rods), n.system.Threads, func(_, begin, end int) {
		for c := begin; c < end; c++ {
			near := n.near(int32(c))
			transposed, unit := mat.NewDense(len(near), len(near), nil), mat.NewVecDense(len(near), nil)
			transposed.Apply(func(j, i int, _ float64) float64 { return coupling(near[i], near[j]) }, transposed)
			for k := range near {
				transposed.Set(k, k, 1+1e-6) // redundant constraints would make it singular
			}
			unit.SetVec(0, 1)
			_ = mat.NewVecDense(len(near), inverse[c*rowWidth:][:len(near)]).SolveVec(transposed, unit) // a poor row only slows convergence
			copy(columns[c*rowWidth:], near)
		}
	})
	gpuaccel.Set(n.ints.columns, columns)
	gpuaccel.Set(n.reals.inverse, inverse)
	n.fresh = true
	return nil
}
