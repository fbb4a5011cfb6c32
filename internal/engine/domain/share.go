package domain

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// ToGhosts gives each ghost its owner's row of Coords. The buffer has room for all particles. It is
// collective, and with one rank it does not wait.
func (d *Domain) ToGhosts(rows kernel.Coords, width int) error {
	h := &d.halo
	d.kernels.copyRows(h.own, rows, d.atoms.Len(), kernel.Coords{}, 0, h.index, width)
	if d.comm.Size() == 1 {
		return nil
	}
	size := width * rows.ElementSize()
	h.outbox.Reserve(size * h.sent / 4)
	d.kernels.copyRows(h.sent, kernel.Coords{Buffer: h.outbox}, 0, rows, h.own, h.index, width)
	out := h.pinnedOut.Bytes(size * h.sent)
	h.outbox.Fetch(out)
	if err := d.device.Wait(); err != nil {
		return err
	}
	d.swap(out, size)
	d.kernels.copyRows(h.received, rows, d.atoms.Len()+h.own, kernel.Coords{Buffer: h.inbox}, 0, kernel.Ints{}, width)
	d.timer.Enter(gpuaccel.Modify)
	return nil
}
