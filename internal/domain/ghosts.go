package domain

import (
	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/mpi"
)

// halo is which particles go where as ghosts. A rank's own images come first, then ranks in order.
type halo struct {
	start, starts, index, route *gpuaccel.Buffer
	own, sent, received         int
	sends, receives             []peer
	outbox, inbox               *gpuaccel.Buffer
	pinnedOut, pinnedIn         *gpuaccel.Pinned
	window                      window
	traffic                     Traffic
}

type peer struct{ rank, count int }

// Traffic is what a rank has sent to keep others' ghosts.
type Traffic struct{ Messages, Bytes int64 }

func newHalo(comm *mpi.Comm, d *gpuaccel.Device) halo {
	ints := func() *gpuaccel.Buffer { return d.NewBuffer(gpuaccel.Int32) }
	return halo{start: ints(), starts: ints(), index: ints(), route: ints(), outbox: ints(), inbox: ints(),
		pinnedOut: d.NewPinned(), pinnedIn: d.NewPinned(), window: newWindow(comm, d)}
}

// Traffic returns the running totals.
func (d *Domain) Traffic() Traffic { return d.halo.traffic }

// MakeGhosts chooses ghosts among the border particles, which start at firstBorder, and sends their fields.
func (d *Domain) MakeGhosts(firstBorder int) error {
	h, owned := &d.halo, d.atoms.Len()
	d.timer.Enter(gpuaccel.Pack)
	counts, err := d.selectGhosts(firstBorder)
	if err != nil {
		return err
	}
	d.timer.Enter(gpuaccel.Exchange)
	h.own = int(counts[d.comm.Rank()])
	counts[d.comm.Rank()] = 0
	h.sends, h.sent = peers(counts)
	h.receives, h.received = peers(d.comm.Transpose(counts))
	words := d.atoms.RecordWords(atom.AndGhosts)
	h.window.fit(d.comm, d.device, counts, 4*words)
	if err := checkCount(owned + h.own + h.received); err != nil {
		return err
	}

	d.timer.Enter(gpuaccel.Pack)
	d.atoms.Resize(owned, h.own+h.received)
	d.writeGhosts(h.outbox, 0, 0, h.own)
	d.atoms.ReadRecords(h.outbox, atom.AndGhosts, 0, h.own, atom.Rows{First: owned})
	if d.comm.Size() == 1 {
		return nil
	}
	h.count(4 * words)
	if h.window.usable {
		return d.shareGhosts(4 * words)
	}
	d.writeGhosts(h.outbox, 0, h.own, h.sent)
	d.timer.Enter(gpuaccel.Transfer)
	out := h.pinnedOut.Bytes(4 * words * h.sent)
	h.outbox.Fetch(out)
	if err := d.device.Wait(); err != nil {
		return err
	}
	d.swap(out, 4*words)
	d.atoms.ReadRecords(h.inbox, atom.AndGhosts, 0, h.received, atom.Rows{First: owned + h.own})
	return nil
}

// writeGhosts puts n of the chosen particles, from the first, shifted, into records from start on.
func (d *Domain) writeGhosts(records *gpuaccel.Buffer, start, first, n int) {
	h, words := &d.halo, d.atoms.RecordWords(atom.AndGhosts)
	records.Reserve(words * (start + n))
	d.atoms.WriteRecords(records, atom.AndGhosts, start, start+n, atom.Rows{Index: h.index, First: first - start})
	d.module.Kernel("shift_records").LaunchRange(start, start+n, records, 4*words/d.device.Precision().Size(gpuaccel.Coord),
		h.route, first-start, d.routes)
}

func (d *Domain) shareGhosts(size int) error {
	h, w := &d.halo, &d.halo.window
	d.writeGhosts(w.own, w.next(size), h.own, h.sent)
	d.timer.Enter(gpuaccel.Exchange)
	if err := d.comm.Agree(d.device.Wait()); err != nil {
		return err
	}
	d.timer.Enter(gpuaccel.Pack)
	row := d.atoms.Len() + h.own
	for _, from := range h.receives {
		start := w.first(size) + int(w.starts[from.rank])
		d.atoms.ReadRecords(w.others[from.rank], atom.AndGhosts, start, start+from.count, atom.Rows{First: row - start})
		row += from.count
	}
	return nil
}

func (h *halo) count(size int) {
	h.traffic.Messages += int64(len(h.sends))
	h.traffic.Bytes += int64(size * h.sent)
}

func peers(counts []int64) (list []peer, total int) {
	for rank, count := range counts {
		if count > 0 {
			list, total = append(list, peer{rank, int(count)}), total+int(count)
		}
	}
	return list, total
}

// selectGhosts fills the halo's index and route, and returns how many go to each rank.
func (d *Domain) selectGhosts(firstBorder int) ([]int64, error) {
	h, routes, border := &d.halo, d.plan.routes, d.atoms.Len()-firstBorder
	counts := make([]int64, d.comm.Size())
	if len(routes) == 0 || border == 0 {
		return counts, nil
	}
	runLength := max(8, 1+border*len(routes)>>24)
	runs := (border + runLength - 1) / runLength
	threads := runs * len(routes)
	h.start.Reserve(threads + 1)
	h.starts.Reserve(len(routes) + 1)
	args := gpuaccel.Args{d.boxArgs(), d.atoms.X.Device(), d.routes, firstBorder, d.atoms.Len(), runLength, runs, h.start}
	d.module.Kernel("select_ghosts").Launch(threads, args, nil, nil)
	d.device.Scan(h.start, threads)
	d.module.Kernel("route_starts").Launch(len(routes)+1, h.start, runs, h.starts)
	starts := make([]int32, len(routes)+1)
	if err := gpuaccel.Get(starts, h.starts, 0); err != nil {
		return nil, err
	}
	total := 0
	for r, route := range routes {
		count := int(uint32(starts[r+1] - starts[r])) // right even where the running sum overflowed
		counts[route.rank] += int64(count)
		total += count
	}
	if err := checkCount(total); err != nil {
		return nil, err
	}
	h.index.Reserve(total)
	h.route.Reserve(total)
	if total > 0 {
		d.module.Kernel("select_ghosts").Launch(threads, args, h.index, h.route)
	}
	return counts, nil
}

// swap sends out, with `size` bytes a ghost, and queues a copy of what arrives to the inbox.
func (d *Domain) swap(out []byte, size int) {
	h := &d.halo
	d.timer.Enter(gpuaccel.Exchange)
	in := h.pinnedIn.Bytes(size * h.received)
	d.comm.Exchange(messages(h.sends, out, size), messages(h.receives, in, size))
	d.timer.Enter(gpuaccel.Transfer)
	h.inbox.Reserve(len(in) / 4)
	h.inbox.Send(in)
	d.timer.Enter(gpuaccel.Pack)
}

func messages(peers []peer, data []byte, size int) []mpi.Message {
	list := make([]mpi.Message, len(peers))
	for k, p := range peers {
		list[k], data = mpi.Message{Rank: p.rank, Data: data[:p.count*size]}, data[p.count*size:]
	}
	return list
}
