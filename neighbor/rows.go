package neighbor

import (
	"fmt"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/support/raw"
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
	x           kernel.Coords
	types       kernel.Ints
	owned, all  int
	first, last int // the owned particles that get rows
}

// rows is a full list on one device.
type rows struct {
	memory                      *kernel.Memory
	kernels                     *vectorKernels
	bins                        *bins
	lanes, tile, sliceRows      int
	sliceStart, entries, counts kernel.Ints
	room, needed                kernel.Ints // entries a row, by type
	roomByType                  []int32
	radii2, reaches             kernel.Ints // the bits of float32s, whatever the device's precision
	uploadedRadii               []float64
}

func rowKernels(d *gpuaccel.Device, precision gpuaccel.Precision, types, lanes int) *vectorKernels {
	macros := gpuaccel.Macros{"LANES": lanes, "SEVERAL_TYPES": min(types-1, 1)}
	return &vectorKernels{module: d.BuildIn(precision, vectorKernelsProgram(), macros)}
}

// packedKernels read the packed positions.
func packedKernels(d *gpuaccel.Device, types, lanes int) *vectorKernels {
	if d.Precision() == gpuaccel.Double {
		return rowKernels(d, gpuaccel.Double, types, lanes)
	}
	return rowKernels(d, gpuaccel.Single, types, lanes) // the same as mixed, and already built for the search
}

func newRows(d *gpuaccel.Device, types, lanes int) *rows {
	m := &kernel.Memory{Device: d}
	r := &rows{memory: m, bins: newBins(m), lanes: lanes, tile: gpuTile, sliceRows: gpuSliceRows,
		kernels: rowKernels(d, gpuaccel.Single, types, lanes), roomByType: make([]int32, types),
		sliceStart: m.Ints(), entries: m.Ints(), counts: m.Ints(), room: m.Ints(), needed: m.Ints(),
		radii2: m.Ints(), reaches: m.Ints()}
	if d.Info().IsHost() {
		r.tile, r.sliceRows = hostTile, 1
	}
	r.uploadRoom()
	return r
}

func (r *rows) uploadRoom() {
	r.room.Set(r.roomByType)
	r.needed.Set(make([]int32, len(r.roomByType)))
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
	r.radii2.Set(raw.View[int32](radii2))
	r.reaches.Set(raw.View[int32](reaches))
}

// distinctTypes is how many types a search on the host must tell apart.
func (r *rows) distinctTypes() int {
	if r.memory.Device.Info().IsHost() && slices.Min(r.uploadedRadii) == slices.Max(r.uploadedRadii) {
		return 1
	}
	return len(r.roomByType)
}

// layOut places the slices, and returns how many there are. If their tiles are too many to index, it
// fails and leaves the rows no room.
func (r *rows) layOut(p particles) (int, error) {
	count := (p.owned*r.lanes + r.sliceRows - 1) / r.sliceRows
	r.sliceStart.Reserve(count + 1)
	r.counts.Reserve(p.owned * r.lanes)
	r.kernels.sizeSlices(count, p.types, r.room, p.first, p.last, r.sliceStart)
	err := r.checkTiles(count)
	if err != nil {
		r.memory.Device.Clear(r.sliceStart.Buffer, count)
	}
	r.memory.Device.Scan(r.sliceStart.Buffer, count)
	return count, err
}

// checkTiles waits for the device only if slices of the greatest width would be too many tiles.
func (r *rows) checkTiles(count int) error {
	widest := int(slices.Max(r.roomByType))*r.sliceRows/r.tile + 1
	if count*widest <= math.MaxInt32 {
		return nil
	}
	widths, err := r.sliceStart.Read(count)
	tiles := 0
	for _, width := range widths {
		tiles += int(width)
	}
	if tiles > math.MaxInt32 {
		return fmt.Errorf("one rank's neighbor list needs %d entries, and the limit is %d; use more ranks",
			tiles*r.tile, math.MaxInt32*r.tile)
	}
	return err
}

func (r *rows) buildArgs(p particles, status *gpuaccel.Status) buildArgs {
	_, _ = r.layOut(p) // rows with no room overflow, and grow then gives the error
	return r.laidOut(p, status)
}

func (r *rows) laidOut(p particles, status *gpuaccel.Status) buildArgs {
	tiles := min(r.entries.Len()/r.tile, math.MaxInt32)
	return buildArgs{r.sliceStart, r.entries, r.counts, tiles, p.types, r.needed, kernel.At(status, gpuaccel.Listing)}
}

func (r *rows) search(p particles, g grid, status *gpuaccel.Status) {
	types, build, b := r.distinctTypes(), r.buildArgs(p, status), r.bins
	b.arrange(g, p, types)
	r.kernels.from(p.first*r.lanes).search(p.last*r.lanes, build, g.gridArgs, g.period, b.start, b.binned,
		b.binnedStride, b.binnedType.When(types > 1), b.slot, kernel.PFloats(r.radii2), kernel.PFloats(r.reaches),
		types)
}

// grow makes room for the rows that overflowed, and a little more.
func (r *rows) grow(p particles) error {
	needed, err := r.needed.Read(len(r.roomByType))
	if err != nil {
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
	if err := gpuaccel.Get(tiles[:], r.sliceStart.Buffer, count); err != nil {
		return err
	}
	if entries := int(tiles[0]) * r.tile; entries > r.entries.Len() {
		r.entries.Free()
		r.entries.Reserve(entries + entries/64)
	}
	return r.memory.Device.Err()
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
