package domain

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// haloBytes is the size of a ghost in a step's message. It is at most that of its record.
func (d *Domain) haloBytes() int {
	size := 4 * d.device.Precision().Size(gpuaccel.PFloat)
	if d.atoms.HasEllipsoids() {
		return 2 * size
	}
	return size
}

func (d *Domain) haloArgs(firstGhost int, message *gpuaccel.Buffer, start int) haloArgs {
	p := d.atoms.OnDevice()
	return haloArgs{p.Position, p.Orientation, d.atoms.Len() + firstGhost, kernel.PFloats{Buffer: message}, start}
}

// SharesDevice reports whether all ranks take turns on one GPU, and pass halos in its memory.
func (d *Domain) SharesDevice() bool { return d.halo.window.usable }

// HaloTakesTime reports whether FinishHalo waits for messages, so that the device needs other work.
func (d *Domain) HaloTakesTime() bool { return d.comm.Size() > 1 && !d.halo.window.usable }

// StartHalo queues the update of this rank's own images, and the packing of what others need.
func (d *Domain) StartHalo() {
	h, w := &d.halo, &d.halo.window
	message, start := h.outbox, 0
	if w.usable {
		message, start = w.own, w.next(d.haloBytes())
	}
	if h.own+h.sent == 0 {
		return
	}
	d.timer.Enter(gpuaccel.Pack)
	p, args := d.atoms.OnDevice(), d.haloArgs(0, message, start)
	d.kernels.packHalo(h.own+h.sent, args, h.own, h.index, h.route, d.routes, p.X, p.Type, p.Scale)
	h.count(d.haloBytes())
	if d.HaloTakesTime() {
		d.timer.Enter(gpuaccel.Transfer)
		h.outbox.Fetch(h.pinnedOut.Bytes(d.haloBytes() * h.sent))
	}
}

// FinishHalo updates the other ranks' ghosts. Every rank must have waited for its StartHalo.
func (d *Domain) FinishHalo() {
	h, w := &d.halo, &d.halo.window
	if d.HaloTakesTime() {
		d.swap(h.pinnedOut.Bytes(d.haloBytes()*h.sent), d.haloBytes())
		d.kernels.unpackHalo(h.received, d.haloArgs(h.own, h.inbox, 0))
		return
	}
	first := h.own
	for _, from := range h.receives {
		d.timer.Enter(gpuaccel.Pack)
		start := w.first(d.haloBytes()) + int(w.starts[from.rank])
		d.kernels.unpackHalo(from.count, d.haloArgs(first, w.others[from.rank], start))
		first += from.count
	}
}
