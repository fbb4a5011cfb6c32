package constraint

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/support/parallel"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// rowWidth is how many near constraints a row of the approximate inverse couples.
const rowWidth = 24

// networks are the constraints outside small clusters, of all ranks; see network.h.
type networks struct {
	rods                  []rod
	ends, attached, first []int32
	slots                 *atom.Field[int32] // a particle's point, plus one
	stale                 bool               // the inverse is to be made again

	memory                                                kernel.Memory
	attachedOnDevice                                      attachedArgs
	endsOnDevice, columns, worst                          kernel.Ints
	gathered, restLengths, inverse, alone, shift, slowing kernel.Coords
}

// set takes each rank's rods.
func (n *networks) set(s *system.System, own []rod) {
	n.memory.Free()
	*n = networks{memory: kernel.Memory{Device: s.Atoms.Device()}}
	n.rods = raw.View[rod](slices.Concat(s.Comm.Allgather(raw.Bytes(own))...))
	if len(n.rods) == 0 {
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
	m := &n.memory
	n.slots = kernel.Owned(m, atom.Register(s.Atoms, gpuaccel.Int32, atom.Owned, int32(0)))
	for row, id := range s.Atoms.ID.Read() {
		if p, found := slices.BinarySearch(points, id); found {
			n.slots.Edit()[row] = int32(p + 1)
		}
	}
	n.gathered, n.shift, n.slowing = m.Zeros(10*len(points)), m.Zeros(3*len(points)), m.Zeros(3*len(points))
	n.restLengths, n.inverse, n.alone = m.Coords(), m.Coords(), m.Zeros(len(n.rods))
	n.endsOnDevice, n.columns, n.worst = m.Ints(), m.Ints(), m.Ints()
	n.attachedOnDevice = attachedArgs{m.Ints(), m.Ints(), m.Zeros(3 * len(n.rods)), m.Zeros(len(n.rods))}
	n.worst.Reserve(2)
	n.endsOnDevice.Set(n.ends)
	n.attachedOnDevice.attached.Set(n.attached)
	n.attachedOnDevice.firstAttached.Set(n.first)
	n.restLengths.Set(lengths)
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
	*shake
	setting   pointArgs
	tolerance float64
	fresh     bool // the inverse is of the present geometry
}

func (n *solution) hold(effect effectArgs, step fix.Step) {
	a, mode, slots := n.System.Atoms, n.setting.mode, kernel.IntsOf(n.slots)
	values := pointWidth(mode) * (len(n.first) - 1)
	a.Device().Clear(n.gathered.Buffer, values)
	n.kernels.gatherPoints(a.Len(), n.points, mode, slots, n.gathered)
	if n.Comm.Size() > 1 {
		points, _ := n.gathered.Read(values) // the next wait returns the device's error
		n.Comm.Sum(points)
		n.gathered.Set(points)
	}
	n.kernels.findRods(len(n.rods), n.setting, n.endsOnDevice, n.attachedOnDevice.rods)
	err := script.Catch(func() {
		if step.SetUp || n.stale {
			n.stale = step.Continued
			n.invert()
		}
		if mode&rattle != 0 {
			n.iterate(kernel.Coords{}, n.slowing)
		}
		n.iterate(n.shift, n.shift)
	})
	n.kernels.holdNetworks(a.Len(), mode, n.setting.dt, slots, n.attachedOnDevice, n.shift, n.slowing,
		effect, step.Status)
	script.Check(n.Comm.Agree(err))
}

// iterate finds the moves: of positions if there is a shift, or else of velocities. If errors fall
// slowly, a flexible molecule has bent since the inverse was made, and it is made again.
func (n *solution) iterate(shift, moves kernel.Coords) {
	const halving = 16 // in the units of find_errors
	device, attached, points := n.memory.Device, n.attachedOnDevice, len(n.first)-1
	device.Clear(attached.pulls.Buffer, len(n.rods))
	device.Clear(moves.Buffer, 3*points)
	for iteration, before := 0, int32(1<<30); ; iteration++ {
		device.Clear(n.worst.Buffer, 2)
		n.kernels.findErrors(len(n.rods), n.setting, n.endsOnDevice, attached.rods, n.restLengths, shift, n.slowing,
			n.tolerance, n.alone, n.worst)
		worst := script.Must(n.worst.Read(2))
		if worst[0] == 0 {
			return
		}
		if !n.fresh && (worst[0] > before-halving || iteration == n.iterations) {
			n.invert()
			n.iterate(shift, moves)
			return
		} else if ends := n.rods[worst[1]].ends; iteration == n.iterations {
			script.Refuse(n.failure(), fmt.Sprintf("atoms %d and %d", ends[0], ends[1]))
		}
		before = worst[0]
		n.kernels.couplePulls(len(n.rods), n.columns, n.inverse, rowWidth, n.alone, attached.pulls)
		n.kernels.movePoints(points, n.gathered, n.setting.mode, attached, moves)
	}
}

// invert takes each row of the inverse from the coupling among the constraints near it.
func (n *solution) invert() {
	width := pointWidth(n.setting.mode)
	points := script.Must(n.gathered.Read(width * (len(n.first) - 1)))
	rods := raw.View[geom.Vec3](script.Must(n.attachedOnDevice.rods.Read(3 * len(n.rods))))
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
	parallel.Ranges(len(rods), n.System.Threads, func(_, begin, end int) {
		for c := begin; c < end; c++ {
			near := n.near(int32(c))
			transposed, unit := mat.NewDense(len(near), len(near), nil), mat.NewVecDense(len(near), nil)
			transposed.Apply(func(j, i int, _ float64) float64 { return coupling(near[i], near[j]) }, transposed)
			for k := range near {
				transposed.Set(k, k, 1+1e-6) // redundant constraints would make it singular
			}
			unit.SetVec(0, 1)
			row := mat.NewVecDense(len(near), inverse[c*rowWidth:][:len(near)])
			_ = row.SolveVec(transposed, unit) // a poor row only slows convergence
			copy(columns[c*rowWidth:], near)
		}
	})
	n.columns.Set(columns)
	n.inverse.Set(inverse)
	n.fresh = true
}
