// Package neighbor sorts particles by cell, builds neighbor lists, and says when to build again.
package neighbor

import (
	"cmp"
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// Options shape a list.
type Options struct {
	Cutoffs []float64 // for each pair of types; a pair with cutoff 0 is never listed
	Skin    float64
	Prune   bool             // keep a second list with a thinner skin
	Watch   bool             // remember positions, so that Motion can check them
	Lanes   int              // GPU threads a particle: a power of two up to 32
	Builder *gpuaccel.Device // a host device that builds the list for a GPU, or nil
	Timer   *gpuaccel.Timer  // may be nil
	Filter  Filter
	// Half lets the host build a half list, and the full one only if Rows is called. Whether that pays depends on
	// whether the potential is Charged, or Interpreted.
	Half, Charged, Interpreted bool
	// Parts is how many the half list has, or zero for one for each thread. The last bits of forces depend on it.
	Parts int
}

// Radius is the longest distance that is listed.
func (o Options) Radius() float64 { return slices.Max(o.radii(o.Skin)) }

// radii has a margin for float32 distances, so that no pair within cutoff + skin is missed.
func (o Options) radii(skin float64) []float64 {
	radii := make([]float64, len(o.Cutoffs))
	for i, cutoff := range o.Cutoffs {
		if cutoff > 0 {
			radii[i] = (cutoff + skin) * (1 + 4e-7)
		}
	}
	return radii
}

// LanesFor returns enough threads a particle to fill a device, given its share of the particles.
// It depends on nothing that is timed, because it sets the order of sums.
func LanesFor(info gpuaccel.Info, particles int) int {
	lanes := 1
	for info.GPU && lanes < 8 && particles*lanes < 450*info.Units {
		lanes *= 2
	}
	if info.GPU && particles <= 8*info.Units { // no multiprocessor has more than one group, even so
		return 16
	}
	return lanes
}

// List holds, for each owned particle of a store, every particle within its cutoff plus the skin.
type List struct {
	atoms   *atom.Store
	options Options
	radius  float64
	rows    *rows
	remote  *remoteRows
	near    nearRows
	built   kernel.Coords
	rules   kernel.Ints

	relisting relisting
	half      *halfRows
	ownStatus *gpuaccel.Status // for a full list that is built late
	fullError error            // of that build, for the next to return
}

// NewList returns a list that Configure must prepare.
func NewList(atoms *atom.Store) *List {
	m := &kernel.Memory{Device: atoms.Device()}
	near := nearRows{entries: m.Ints(), counts: m.Ints(), positions: m.PFloats(), radii2: m.PFloats()}
	return &List{atoms: atoms, near: near, built: m.Coords(), rules: m.Ints(), half: &halfRows{},
		relisting: relisting{radii2: m.PFloats()}}
}

// Configure sets the options for the next builds.
func (l *List) Configure(o Options) {
	d := l.atoms.Device()
	if d.Info().IsHost() {
		o.Lanes, o.Builder = 1, nil
	}
	if o.Timer == nil {
		o.Timer = d.NewTimer()
	}
	if l.rows == nil || o.Lanes != l.options.Lanes || o.Radius() != l.radius {
		l.Free()
		l.rows = newRows(d, l.atoms.Types(), o.Lanes)
		l.half = newHalfRows(l.rows.memory)
	}
	l.half.parts = cmp.Or(o.Parts, d.Info().Units)
	if o.Builder != nil && l.remote == nil {
		l.remote = newRemoteRows(o.Builder, d, l.atoms.Types())
	}
	l.options, l.radius = o, o.Radius()
	l.near.configure(d, l.atoms.Types(), o)
	l.configureFilter()
	l.configureRelisting()
}

// Free empties the list, which Configure must then prepare again.
func (l *List) Free() {
	if l.rows != nil {
		l.rows.memory.Free()
	}
	l.rows, l.half = nil, &halfRows{}
	l.near.free()
}

// Lanes is the number of threads that share a particle.
func (l *List) Lanes() int { return l.rows.lanes }

// Reach is a positive length on the scale of the list: its radius, unless that is zero.
func (l *List) Reach(space Space) float64 {
	if l.radius > 0 {
		return l.radius
	}
	return space.Hi.Sub(space.Lo).Norm() / math.Cbrt(float64(1+l.atoms.Len()))
}

func (l *List) particles() particles {
	p, owned := l.atoms.OnDevice(), l.atoms.Len()
	return particles{p.X, p.Type, owned, owned + l.atoms.Ghosts(), 0, owned}
}

// Zones splits the owned particles for Sort.
type Zones struct {
	Of    *gpuaccel.Buffer // each particle's zone, or a negative number to drop it; nil for one zone
	Count int
	Kept  int // particles that are not dropped
	// Status, if it is set and has halted, leaves the order as it is. No particle may then be dropped.
	Status *gpuaccel.Status
}

// Sort orders the owned particles by (zone, cell, ID), and drops the ghosts. With more than one
// zone it waits for the device, and returns where the second starts; otherwise 0.
func (l *List) Sort(space Space, zones Zones) (secondZone int, err error) {
	g, b := l.newGrid(space, zones.Kept), l.rows.bins
	order := b.order(g, l.atoms.OnDevice(), l.atoms.Len(), zones)
	l.atoms.Reorder(order.Buffer, zones.Kept)
	if zones.Count == 1 {
		return 0, nil
	}
	var start [1]int32
	err = gpuaccel.Get(start[:], b.start.Buffer, g.size())
	return int(start[0]), err
}

// Queue queues a build on the store's own device. A row that overflows halts the status; then
// resume it and call Build.
func (l *List) Queue(space Space, status *gpuaccel.Status) {
	if p := l.particles(); l.halves(space) {
		l.buildHalf(space)
	} else {
		l.half.current = false
		l.rows.search(p, l.prepare(l.rows, space), status)
		l.filter(p.x, 0, p.owned, space, status)
	}
	l.finish()
}

// Build builds the list and waits for it, growing it as needed. No report may be outstanding.
func (l *List) Build(space Space, status *gpuaccel.Status) error {
	if !l.halves(space) {
		return l.BuildRange(0, l.atoms.Len(), space, status)
	}
	l.Queue(space, status)
	return cmp.Or(l.fullError, l.atoms.Device().Err())
}

// BuildRange is Build for the particles [begin, end) alone. It is not for a list with a Builder.
func (l *List) BuildRange(begin, end int, space Space, status *gpuaccel.Status) (err error) {
	p := l.particles()
	l.half.current = false
	if p.first, p.last = begin, end; l.options.Builder == nil {
		err = l.rows.searchUntilDone(p, l.prepare(l.rows, space), status)
	} else {
		err = l.remote.build(l.rows, p, l.prepare(l.remote.rows, space), status, l.options.Timer)
	}
	l.filter(p.x, begin, end, space, status)
	l.finish()
	return err
}

func (l *List) prepare(r *rows, space Space) grid {
	g := l.newGrid(space, l.particles().all)
	l.setRadii(r, g)
	return g
}

func (l *List) setRadii(r *rows, g grid) {
	// Rounding up keeps the radii from changing with every move of a shrink-wrapped face.
	blur := math.Exp2(math.Ceil(math.Log2(g.resolution())))
	if l.atoms.Device().Precision() == gpuaccel.Single {
		blur *= 256
	}
	r.setRadii(l.options.radii(l.options.Skin + blur))
}

func (l *List) finish() {
	if n := 3 * l.particles().all; l.options.Watch || l.half.current {
		l.built.Reserve(n)
		l.rows.bins.kernels.copyCoords(n, l.built, l.atoms.OnDevice().X)
	}
	l.near.reserve(l.rows, l.atoms.Len())
}

// Built holds the positions at the last build, ghosts included, if the options say Watch.
func (l *List) Built() *gpuaccel.Buffer { return l.built.Buffer }

// Rows are the full list and the pruned one, for lmp-go's kernels.
func (l *List) Rows() (kernel.List, kernel.Near) {
	l.completeRows()
	r, near := l.rows, &l.near
	return kernel.List{SliceStart: r.sliceStart, Entries: r.entries, Counts: r.counts, NearShare: near.share},
		kernel.Near{NearEntries: near.entries.When(near.current), NearCounts: near.counts.When(near.current)}
}

// Watch is for lmp-go's kernels that move particles. It says which skins they check: that of the list, whose
// end halts the status, and that of the pruned list.
func (l *List) Watch(full, near bool, at kernel.Status) kernel.Motion {
	p := l.atoms.OnDevice()
	return kernel.Motion{
		Position: p.Position, Orientation: p.Orientation, Scale: p.Scale, Type: p.Type.When(l.atoms.Types() > 1),
		Built: l.built.When(full), RebuildLimit2: l.options.Skin * l.options.Skin / 4,
		Pruned: l.near.positions.When(near), PruneLimit2: l.near.skin * l.near.skin / 4, Status: at,
	}
}

// Skins returns those of the list and of the pruned list.
func (l *List) Skins() (full, near float64) { return l.options.Skin, l.near.skin }

// Entries waits for the device and returns the length of all rows together.
func (l *List) Entries() (total int64, err error) {
	if l.half.current {
		return l.halfEntries()
	}
	const rowsEach = 64
	rows, b := l.atoms.Len()*l.rows.lanes, l.rows.bins
	parts := (rows + rowsEach - 1) / rowsEach
	b.cell.Reserve(parts) // which is idle between builds
	b.kernels.addCounts(parts, l.rows.counts, rows, parts, b.cell)
	counts, err := b.cell.Read(parts)
	for _, count := range counts {
		total += int64(count)
	}
	return total, err
}
