package domain

import (
	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/mpi"
)

// halo is which particles go where as ghosts. A rank's own images come first, then ranks in order.
type halo struct {
	start, starts, index, route kernel.Ints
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

func newHalo(comm *mpi.Comm, m *kernel.Memory) halo {
	d := m.Device
	return halo{start: m.Ints(), starts: m.Ints(), index: m.Ints(), route: m.Ints(),
		outbox: m.Ints().Buffer, inbox: m.Ints().Buffer,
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
	h.receives, h.received = peers(d.comm.Alltoall(counts))
	h.window.fit(d.comm, d.device, counts, 4*d.atoms.RecordWords(atom.AndGhosts))
	if err := checkCount(owned + h.own + h.received); err != nil {
		return err
	}

	d.timer.Enter(gpuaccel.Pack)
	d.atoms.Resize(owned, h.own+h.received)
	return d.SendFields(atom.AndGhosts)
}

// SendFields gives ghosts the fields of a scope.
func (d *Domain) SendFields(scope atom.Scope) error {
	h, owned, words := &d.halo, d.atoms.Len(), d.atoms.RecordWords(scope)
	if words == 0 {
		return nil
	}
	d.writeGhosts(scope, h.outbox, 0, 0, h.own)
	d.atoms.ReadRecords(h.outbox, scope, 0, h.own, atom.Rows{First: owned})
	if d.comm.Size() == 1 {
		return nil
	}
	h.count(4 * words)
	if h.window.usable {
		return d.shareGhosts(scope, 4*words)
	}
	d.writeGhosts(scope, h.outbox, 0, h.own, h.sent)
	d.timer.Enter(gpuaccel.Transfer)
	out := h.pinnedOut.Bytes(4 * words * h.sent)
	h.outbox.Fetch(out)
	if err := d.device.Wait(); err != nil {
		return err
	}
	d.swap(out, 4*words)
	d.atoms.ReadRecords(h.inbox, scope, 0, h.received, atom.Rows{First: owned + h.own})
	return nil
}

// writeGhosts puts n of the chosen particles, from the first, shifted, into records from start on.
func (d *Domain) writeGhosts(scope atom.Scope, records *gpuaccel.Buffer, start, first, n int) {
	h, words := &d.halo, d.atoms.RecordWords(scope)
	records.Reserve(words * (start + n))
	d.atoms.WriteRecords(records, scope, start, start+n, atom.Rows{Index: h.index.Buffer, First: first - start})
	if scope == atom.AndGhosts {
		stride, coords := 4*words/d.device.Precision().Size(gpuaccel.Coord), kernel.Coords{Buffer: records}
		d.kernels.from(start).shiftRecords(start+n, coords, stride, h.route, first-start, d.routes)
	}
}

func (d *Domain) shareGhosts(scope atom.Scope, size int) error {
	h, w := &d.halo, &d.halo.window
	d.writeGhosts(scope, w.own, w.next(size), h.own, h.sent)
	d.timer.Enter(gpuaccel.Exchange)
	if err := d.comm.Agree(d.device.Wait()); err != nil {
		return err
	}
	d.timer.Enter(gpuaccel.Pack)
	row := d.atoms.Len() + h.own
	for _, from := range h.receives {
		start := w.first(size) + int(w.starts[from.rank])
		d.atoms.ReadRecords(w.others[from.rank], scope, start, start+from.count, atom.Rows{First: row - start})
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
	choose := func(index, route kernel.Ints) {
		x, owned := d.atoms.OnDevice().X, d.atoms.Len()
		d.kernels.selectGhosts(threads, d.boxArgs(), x, d.routes, firstBorder, owned, runLength, runs,
			h.start, index, route)
	}
	choose(kernel.Ints{}, kernel.Ints{})
	d.device.Scan(h.start.Buffer, threads)
	d.kernels.routeStarts(len(routes)+1, h.start, runs, h.starts)
	starts, err := h.starts.Read(len(routes) + 1)
	if err != nil {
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
		choose(h.index, h.route)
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
