package neighbor

import "github.com/lmp-go/lmp-go/gpuaccel"

// bins groups particles by cell.
type bins struct {
	device                    *gpuaccel.Device
	module                    *gpuaccel.Module
	cell, slot, start, member *gpuaccel.Buffer
	binned, binnedType        *gpuaccel.Buffer
	binnedStride              int
}

func newBins(d *gpuaccel.Device) *bins {
	ints := func() *gpuaccel.Buffer { return d.NewBuffer(gpuaccel.Int32) }
	return &bins{device: d, module: d.Build(binsProgram(), nil),
		cell: ints(), slot: ints(), start: ints(), member: ints(), binned: ints(), binnedType: ints()}
}

// fill returns CELL_PARAMETERS. After it, slot is free for another use.
func (b *bins) fill(g grid, x *gpuaccel.Buffer, n int, zone *gpuaccel.Buffer, zones int) gpuaccel.Args {
	cells := zones * g.size()
	b.cell.Reserve(n)
	b.slot.Reserve(n)
	b.member.Reserve(n)
	b.start.Reserve(cells + 1)
	b.device.Clear(b.start, cells+1)
	b.module.Kernel("count_cells").Launch(n, g.placeArgs(x), g.args(), zone, b.cell, b.slot, b.start)
	b.device.Scan(b.start, cells)
	b.module.Kernel("fill_cells").Launch(n, b.cell, b.slot, b.start, b.member)
	return gpuaccel.Args{b.cell, b.start, b.member}
}

// order returns the indices of the particles by (zone, cell, ID).
func (b *bins) order(g grid, x, id *gpuaccel.Buffer, n int, zone *gpuaccel.Buffer, zones int) *gpuaccel.Buffer {
	b.module.Kernel("order_by_id").Launch(n, b.fill(g, x, n, zone, zones), id, b.slot)
	return b.slot
}

// arrange bins the particles for a search, and returns its arguments from cell_start to binned_at.
func (b *bins) arrange(g grid, p particles, types int) gpuaccel.Args {
	b.binnedStride = p.all + 128 // batches of candidates run past the end
	b.binned.Reserve(4 * b.binnedStride)
	if types > 1 {
		b.binnedType.Reserve(b.binnedStride)
	}
	binned := gpuaccel.Args{b.binned, b.binnedStride, b.binnedType, b.slot}
	b.module.Kernel("write_binned").Launch(p.all, b.fill(g, p.x, p.all, nil, 1), g.placeArgs(p.x), p.types, binned)
	return gpuaccel.Args{b.start, binned}
}
