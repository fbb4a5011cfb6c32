package neighbor

import (
	"errors"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

// remoteRows builds on the host a list that a GPU uses.
type remoteRows struct {
	rows     *rows
	status   *gpuaccel.Status
	x, types *gpuaccel.Buffer
	copies   [3]*gpuaccel.Buffer // of sliceStart, entries and counts, on the GPU
}

func newRemoteRows(host, gpu *gpuaccel.Device, types int) *remoteRows {
	r := &remoteRows{rows: newRows(host, types, 1), status: host.NewStatus(),
		x: host.NewBuffer(gpuaccel.Coord), types: host.NewBuffer(gpuaccel.Int32)}
	for i := range r.copies {
		r.copies[i] = gpu.NewBuffer(gpuaccel.Int32)
	}
	return r
}

func carry[T gpuaccel.Number](to, from *gpuaccel.Buffer, n int) error {
	values := make([]T, n)
	err := gpuaccel.Get(values, from, 0)
	gpuaccel.Set(to, values)
	return err
}

func (r *remoteRows) build(to *rows, p particles, g grid, status *gpuaccel.Status, timer *gpuaccel.Timer) error {
	timer.Enter(gpuaccel.Transfer)
	if err := errors.Join(carry[float64](r.x, p.x, 3*p.all), carry[int32](r.types, p.types, p.all)); err != nil {
		return err
	}
	timer.Enter(gpuaccel.HostNeighbor)
	if err := r.rows.searchUntilDone(particles{r.x, r.types, p.owned, p.all, p.first, p.last}, g, r.status); err != nil {
		return err
	}
	timer.Enter(gpuaccel.NeighborCopy)
	for i, from := range []*gpuaccel.Buffer{r.rows.sliceStart, r.rows.entries, r.rows.counts} {
		if err := carry[int32](r.copies[i], from, from.Len()); err != nil {
			return err
		}
	}
	timer.Enter(gpuaccel.NeighborBuild)
	return to.untilDone(p, status, func() {
		to.module.Kernel("unpack").Launch(p.owned*to.lanes, to.buildArgs(p, status), r.copies[0], r.copies[1], r.copies[2], hostTile)
	})
}
