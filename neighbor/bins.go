package neighbor

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// bins groups particles by cell.
type bins struct {
	memory                    *kernel.Memory
	kernels                   kernels
	cell, slot, start, member kernel.Ints
	binned, binnedType        kernel.Ints
	binnedStride              int
}

func newBins(m *kernel.Memory) *bins {
	return &bins{memory: m, kernels: kernelsOn(m.Device),
		cell: m.Ints(), slot: m.Ints(), start: m.Ints(), member: m.Ints(), binned: m.Ints(), binnedType: m.Ints()}
}

// fill leaves slot free for another use.
func (b *bins) fill(g grid, x kernel.Coords, n int, zone kernel.Ints, zones int) cellArgs {
	cells := zones * g.size()
	b.cell.Reserve(n)
	b.slot.Reserve(n)
	b.member.Reserve(n)
	b.start.Reserve(cells + 1)
	b.memory.Device.Clear(b.start.Buffer, cells+1)
	b.kernels.countCells(n, g.placeArgs(x), g.gridArgs, zone, b.cell, b.slot, b.start)
	b.memory.Device.Scan(b.start.Buffer, cells)
	b.kernels.fillCells(n, b.cell, b.slot, b.start, b.member)
	return cellArgs{b.cell, b.start, b.member}
}

// order returns the indices of the particles by (zone, cell, ID).
func (b *bins) order(g grid, p kernel.Particles, n int, zones Zones) kernel.Ints {
	var status kernel.Status
	if zones.Status != nil {
		status = kernel.At(zones.Status, gpuaccel.Listing)
	}
	cells := b.fill(g, p.X, n, kernel.Ints{Buffer: zones.Of}, zones.Count)
	b.kernels.orderByID(n, cells, p.ID, b.slot, status)
	return b.slot
}

// arrange bins the particles for a search. Each one's place among them is then in slot.
func (b *bins) arrange(g grid, p particles, types int) {
	b.binnedStride = p.all + 128 // batches of candidates run past the end
	b.binned.Reserve(4 * b.binnedStride)
	if types > 1 {
		b.binnedType.Reserve(b.binnedStride)
	}
	cells := b.fill(g, p.x, p.all, kernel.Ints{}, 1)
	b.kernels.writeBinned(p.all, cells, g.placeArgs(p.x), p.types, b.binned, b.binnedStride,
		b.binnedType.When(types > 1), b.slot)
}
