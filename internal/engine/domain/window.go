package domain

import (
	"bytes"
	"os"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/mpi"
)

// window lets ranks that all share one GPU read each other's halos where they were packed. The
// ranks meet once a step, between packing and reading, so two halves used in turn are enough.
type window struct {
	usable      bool
	own         *gpuaccel.Buffer
	others      []*gpuaccel.Buffer // by rank
	starts      []int64            // of this rank's ghosts, in each rank's message
	half        int                // ghost records that each half holds, on every rank
	recordBytes int
	turn        int
}

func newWindow(comm *mpi.Comm, device *gpuaccel.Device) window {
	node, _ := os.Hostname()
	place := []byte(node + " " + device.Info().ID)
	elsewhere := func(other []byte) bool { return !bytes.Equal(other, place) }
	together := !slices.ContainsFunc(comm.Allgather(place), elsewhere)
	return window{usable: together && comm.Size() > 1 && device.Info().GPU, own: device.NewBuffer(gpuaccel.Int32)}
}

// fit makes room for the ghosts that go to each rank, of `size` bytes each. It is collective. If the
// device's memory cannot be shared, the window stays shut and halos go through the host.
func (w *window) fit(comm *mpi.Comm, device *gpuaccel.Device, counts []int64, size int) {
	if !w.usable {
		return
	}
	starts, total := make([]int64, len(counts)), int64(0)
	for rank, count := range counts {
		starts[rank], total = total, total+count
	}
	w.starts = comm.Alltoall(starts)
	most := int(comm.Largest(total))
	if most+1 < w.half && size <= w.recordBytes {
		return
	}
	w.shut(comm)
	w.half, w.recordBytes = most+most/4+1024, size
	w.own.Reserve(2 * w.half * size / 4)
	for rank, handle := range comm.Allgather(w.own.Export()) {
		other := w.own
		if rank != comm.Rank() {
			other = device.Import(handle)
		}
		w.others = append(w.others, other)
	}
	w.usable = comm.Total(kernel.Bits(slices.Contains(w.others, nil))) == 0
	if !w.usable {
		w.shut(comm)
	}
}

// next turns to the other half, and returns its first item, counting in items of `size` bytes.
func (w *window) next(size int) int {
	w.turn = 1 - w.turn
	return w.first(size)
}

func (w *window) first(size int) int { return (w.turn*w.half*w.recordBytes + size - 1) / size }

func (w *window) shut(comm *mpi.Comm) {
	for _, other := range w.others {
		if other != nil && other != w.own {
			other.Free()
		}
	}
	w.others = nil
	comm.Barrier() // every mapping is gone before its memory is
	w.own.Free()
}
