package neighbor

import (
	"errors"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// remoteRows builds on the host a list that a GPU uses.
type remoteRows struct {
	rows   *rows
	status *gpuaccel.Status
	x      kernel.Coords
	types  kernel.Ints
	copies [3]kernel.Ints // of sliceStart, entries and counts, on the GPU
}

func newRemoteRows(host, gpu *gpuaccel.Device, types int) *remoteRows {
	here, there := &kernel.Memory{Device: host}, &kernel.Memory{Device: gpu}
	return &remoteRows{rows: newRows(host, types, 1), status: host.NewStatus(), x: here.Coords(), types: here.Ints(),
		copies: [3]kernel.Ints{there.Ints(), there.Ints(), there.Ints()}}
}

func carry[T gpuaccel.Number, E any](to, from kernel.Buffer[T, E], n int) error {
	values, err := from.Read(n)
	to.Set(values)
	return err
}

func (r *remoteRows) build(to *rows, p particles, g grid, status *gpuaccel.Status, timer *gpuaccel.Timer) error {
	timer.Enter(gpuaccel.Transfer)
	if err := errors.Join(carry(r.x, p.x, 3*p.all), carry(r.types, p.types, p.all)); err != nil {
		return err
	}
	timer.Enter(gpuaccel.HostNeighbor)
	onHost := particles{r.x, r.types, p.owned, p.all, p.first, p.last}
	if err := r.rows.searchUntilDone(onHost, g, r.status); err != nil {
		return err
	}
	timer.Enter(gpuaccel.NeighborCopy)
	for i, from := range []kernel.Ints{r.rows.sliceStart, r.rows.entries, r.rows.counts} {
		if err := carry(r.copies[i], from, from.Len()); err != nil {
			return err
		}
	}
	timer.Enter(gpuaccel.NeighborBuild)
	return to.untilDone(p, status, func() {
		to.kernels.unpack(p.owned*to.lanes, to.buildArgs(p, status), r.copies[0], r.copies[1], r.copies[2], hostTile)
	})
}
