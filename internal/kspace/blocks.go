package kspace

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/mpi"
)

// block is a box of points on a periodic mesh. Its corner is on the mesh, and it is no longer than that.
type block struct{ corner, extent [3]int }

func (b block) size() int { return b.extent[0] * b.extent[1] * b.extent[2] }

// from describes the block's array from one of its points on, with so many words at each.
func (b block) from(at [3]int, words int) stridedArgs {
	row, plane := words*b.extent[0], words*b.extent[0]*b.extent[1]
	return stridedArgs{start: at[2]*plane + at[1]*row + at[0]*words, row: row, plane: plane}
}

// layout has each rank's block.
type layout []block

// slicesAcross cuts a mesh across one axis. With more ranks than points, some get nothing.
func slicesAcross(axis int, points [3]int, ranks int) layout {
	all := make(layout, ranks)
	for rank := range all {
		first, last := rank*points[axis]/ranks, (rank+1)*points[axis]/ranks
		all[rank].extent = points
		all[rank].corner[axis], all[rank].extent[axis] = first, last-first
	}
	return all
}

// overlap is a box of points that two blocks share, and where it starts in each.
type overlap struct {
	block
	inFirst, inSecond [3]int
}

func overlaps(a, b block, points [3]int) []overlap {
	found := []overlap{{}}
	for axis, period := range points {
		var longer []overlap
		for _, start := range []int{b.corner[axis] - period, b.corner[axis], b.corner[axis] + period} {
			first, last := max(a.corner[axis], start), min(a.corner[axis]+a.extent[axis], start+b.extent[axis])
			for _, o := range found {
				o.extent[axis], o.inFirst[axis], o.inSecond[axis] = last-first, first-a.corner[axis], first-start
				if first < last {
					longer = append(longer, o)
				}
			}
		}
		found = longer
	}
	return found
}

// courier moves a mesh from one layout to another.
type courier struct {
	comm    *mpi.Comm
	device  *gpuaccel.Device
	kernels kernels
	points  [3]int
	packed  kernel.Int64s
	out, in *gpuaccel.Pinned
}

func newCourier(comm *mpi.Comm, k kernels, points [3]int, m *kernel.Memory) *courier {
	c := &courier{comm, m.Device, k, points, m.Int64s(), m.Device.NewPinned(), m.Device.NewPinned()}
	m.OnFree(c.out.Free)
	m.OnFree(c.in.Free)
	return c
}

// distributed is a mesh's values in some layout.
type distributed struct {
	layout
	words kernel.Int64s
}

// move is collective. A point has `width` words of eight bytes, which it either stores or adds as integers.
func (c *courier) move(from, to distributed, width int, adds bool) {
	me := c.comm.Rank()
	own, wanted := from.layout[me], to.layout[me]
	outgoing, incoming := make([][]overlap, c.comm.Size()), make([][]overlap, c.comm.Size())
	for rank := range outgoing {
		outgoing[rank] = overlaps(own, to.layout[rank], c.points)
		incoming[rank] = overlaps(from.layout[rank], wanted, c.points)
	}
	copyBox := func(o overlap, source kernel.Int64s, a stridedArgs, target kernel.Int64s, b stridedArgs, adds bool) {
		c.kernels.copyBox(width*o.size(), source, a, target, b, width*o.extent[0], o.extent[1], adds)
	}
	for _, o := range outgoing[me] {
		copyBox(o, from.words, own.from(o.inFirst, width), to.words, wanted.from(o.inSecond, width), adds)
	}
	outgoing[me], incoming[me] = nil, nil

	sent, sends := messages(outgoing, width, c.out)
	received, receives := messages(incoming, width, c.in)
	c.packed.Reserve(max(len(sent), len(received)) / wordSize)
	eachPacked(outgoing, width, func(o overlap, packed stridedArgs) {
		copyBox(o, from.words, own.from(o.inFirst, width), c.packed, packed, false)
	})
	c.packed.Fetch(sent)
	_ = c.device.Wait() // it keeps its error
	c.comm.Exchange(sends, receives)
	c.packed.Send(received)
	eachPacked(incoming, width, func(o overlap, packed stridedArgs) {
		copyBox(o, c.packed, packed, to.words, wanted.from(o.inSecond, width), adds)
	})
}

const wordSize = 8

// messages lays one after the other in pinned memory, for the ranks that have any overlap.
func messages(byRank [][]overlap, width int, memory *gpuaccel.Pinned) (all []byte, list []mpi.Message) {
	ends := make([]int, len(byRank)+1)
	for rank, shared := range byRank {
		ends[rank+1] = ends[rank]
		for _, o := range shared {
			ends[rank+1] += wordSize * width * o.size()
		}
	}
	all = memory.Bytes(ends[len(byRank)])
	for rank, shared := range byRank {
		if shared != nil {
			list = append(list, mpi.Message{Rank: rank, Data: all[ends[rank]:ends[rank+1]]})
		}
	}
	return all, list
}

// eachPacked says where each overlap lies in those messages.
func eachPacked(byRank [][]overlap, width int, visit func(overlap, stridedArgs)) {
	start := 0
	for _, shared := range byRank {
		for _, o := range shared {
			packed := o.from([3]int{}, width)
			packed.start, start = start, start+width*o.size()
			visit(o, packed)
		}
	}
}
