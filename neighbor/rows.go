package neighbor

import (
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

// The sizes in rows.h.
const (
	hostTile     = 16
	gpuTile      = 128
	gpuSliceRows = 32
	wholeShare   = 16
)

// particles is what a list is built from.
type particles struct {
	x, types    *gpuaccel.Buffer
	owned, all  int
	first, last int // the owned particles that get rows
}

// rows is a full list on one device.
type rows struct {
	device                      *gpuaccel.Device
	module                      *gpuaccel.Module
	bins                        *bins
	lanes, tile, sliceRows      int
	sliceStart, entries, counts *gpuaccel.Buffer
	room, needed                *gpuaccel.Buffer // entries a row, by type
	roomByType                  []int32
	radii2, reaches             *gpuaccel.Buffer
	uploadedRadii               []float64
}

func rowMacros(types, lanes int) gpuaccel.Macros {
	return gpuaccel.Macros{"LANES": lanes, "MANY_TYPES": min(types-1, 1)}
}

func newRows(d *gpuaccel.Device, types, lanes int) *rows {
	ints := func() *gpuaccel.Buffer { return d.NewBuffer(gpuaccel.Int32) }
	r := &rows{device: d, bins: newBins(d), lanes: lanes, tile: gpuTile, sliceRows: gpuSliceRows,
		module:     d.BuildIn(gpuaccel.Single, rowsProgram(), rowMacros(types, lanes)),
		sliceStart: ints(), entries: ints(), counts: ints(), room: ints(), needed: ints(), radii2: ints(), reaches: ints(),
		roomByType: make([]int32, types)}
	if d.Info().IsHost() {
		r.tile, r.sliceRows = hostTile, 1
	}
	r.uploadRoom()
	return r
}

func (r *rows) free() {
	b := r.bins
	for _, buffer := range []*gpuaccel.Buffer{r.sliceStart, r.entries, r.counts, r.room, r.needed, r.radii2, r.reaches,
		b.cell, b.slot, b.start, b.member, b.binned, b.binnedType} {
		buffer.Free()
	}
}

func (r *rows) uploadRoom() {
	gpuaccel.Set(r.room, r.roomByType)
	gpuaccel.Set(r.needed, make([]int32, len(r.roomByType)))
}

// setRadii takes the radius of each pair of types.
func (r *rows) setRadii(radii []float64) {
	if slices.Equal(radii, r.uploadedRadii) {
		return
	}
	r.uploadedRadii = radii
	var radii2, reaches []float32
	for ofType := range slices.Chunk(radii, len(r.roomByType)) {
		reaches = append(reaches, float32(slices.Max(ofType)*(1+1e-5)))
		for _, radius := range ofType {
			radii2 = append(radii2, float32(radius*radius))
		}
	}
	gpuaccel.Set(r.radii2, floatBits(radii2))
	gpuaccel.Set(r.reaches, floatBits(reaches))
}

// layOut places the slices, and returns how many there are. If their tiles are too many to index, it
// fails and leaves the rows no room.
func (r *rows) layOut(p particles) (int, error) {
	count := (p.owned*r.lanes + r.sliceRows - 1) / r.sliceRows
	r.sliceStart.Reserve(count + 1)
	r.counts.Reserve(p.owned * r.lanes)
	r.module.Kernel("size_slices").Launch(count, p.types, r.room, p.first, p.last, r.sliceStart)
	err := r.checkTiles(count)
	if err != nil {
		r.device.Clear(r.sliceStart, count)
	}
	r.device.Scan(r.sliceStart, count)
	return count, err
}

// checkTiles waits for the device only if slices of the greatest width would be too many tiles.
func (r *rows) checkTiles(count int) error {
	widest := int(slices.Max(r.roomByType))*r.sliceRows/r.tile + 1
	if count*widest <= math.MaxInt32 {
		return nil
	}
	widths, tiles := make([]int32, count), 0
	err := gpuaccel.Get(widths, r.sliceStart, 0)
	for _, width := range widths {
		tiles += int(width)
	}
	if tiles > math.MaxInt32 {
		return fmt.Errorf("one rank's neighbor list needs %d entries, and the limit is %d; use more ranks",
			tiles*r.tile, math.MaxInt32*r.tile)
	}
	return err
}

// buildArgs are BUILD_PARAMETERS.
func (r *rows) buildArgs(p particles, status *gpuaccel.Status) gpuaccel.Args {
	_, _ = r.layOut(p) // rows with no room overflow, and grow then gives the error
	tiles := min(r.entries.Len()/r.tile, math.MaxInt32)
	return gpuaccel.Args{r.sliceStart, r.entries, r.counts, tiles, p.types, r.needed, status.At(gpuaccel.Listing)}
}

func (r *rows) search(p particles, g grid, status *gpuaccel.Status) {
	types := len(r.roomByType)
	r.module.Kernel("search").LaunchRange(p.first*r.lanes, p.last*r.lanes, r.buildArgs(p, status), g.args(), g.period[0], g.period[1], g.period[2],
		r.bins.arrange(g, p, types), r.radii2, r.reaches, types)
}

// grow makes room for the rows that overflowed, and a little more.
func (r *rows) grow(p particles) error {
	needed := make([]int32, len(r.roomByType))
	if err := gpuaccel.Get(needed, r.needed, 0); err != nil {
		return err
	}
	for t, need := range needed {
		if need > r.roomByType[t] {
			r.roomByType[t] = need + need/20 + 2
		}
	}
	r.uploadRoom()
	count, err := r.layOut(p)
	if err != nil {
		return err
	}
	var tiles [1]int32
	if err := gpuaccel.Get(tiles[:], r.sliceStart, count); err != nil {
		return err
	}
	if entries := int(tiles[0]) * r.tile; entries > r.entries.Len() {
		r.entries.Free()
		r.entries.Reserve(entries + entries/64)
	}
	return r.device.Err()
}

// searchUntilDone is search for a caller that can wait.
func (r *rows) searchUntilDone(p particles, g grid, status *gpuaccel.Status) error {
	return r.untilDone(p, status, func() { r.search(p, g, status) })
}

func (r *rows) untilDone(p particles, status *gpuaccel.Status, build func()) error {
	for {
		build()
		report, err := status.Read()
		if err != nil || report.Reasons&gpuaccel.ListOverflow == 0 {
			return err
		}
		status.Resume()
		if err := r.grow(p); err != nil {
			return err
		}
	}
}
