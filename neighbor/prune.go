package neighbor

import (
	"math"
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// nearRows is the pruned list: the entries of the full one that lie within a thinner skin. It is
// made again as soon as any particle has gone half that skin, so it never lacks a pair that the
// full list has within the cutoff.
type nearRows struct {
	kernels           *vectorKernels // nil without pruning
	skin              float64
	share             int
	current           bool // pruned since the last build
	entries, counts   kernel.Ints
	positions, radii2 kernel.PFloats
}

func (n *nearRows) free() {
	n.entries.Free()
	n.counts.Free()
	n.positions.Free()
}

func (n *nearRows) configure(d *gpuaccel.Device, types int, o Options) {
	if n.kernels, n.current = nil, false; !o.Prune || o.Skin == 0 {
		n.free()
		return
	}
	n.kernels = packedKernels(d, types, o.Lanes)
	n.skin = min(o.Skin/2, 0.04*slices.Max(o.Cutoffs))
	radii := o.radii(n.skin)
	n.share = min(wholeShare, int(math.Ceil(wholeShare*1.1*math.Pow(slices.Max(radii)/o.Radius(), 3))))
	if o.Lanes > 1 || d.Info().IsHost() {
		n.share = wholeShare // short rows vary too much to be narrowed
	}
	n.radii2.Set(squares(radii))
}

func squares(radii []float64) (squared []float64) {
	for _, radius := range radii {
		squared = append(squared, radius*radius)
	}
	return squared
}

func (n *nearRows) reserve(full *rows, owned int) {
	if n.current = false; n.kernels == nil {
		return
	}
	if entries := full.entries.Len() * n.share / wholeShare; entries > n.entries.Len() {
		n.entries.Free()
		n.entries.Reserve(entries)
	}
	n.counts.Reserve(owned * full.lanes)
	n.positions.Reserve(4 * owned)
}

// Prunes reports whether there is a pruned list.
func (l *List) Prunes() bool { return l.near.kernels != nil }

// Prune queues the pruning of the rows of particles [begin, end). Unless it is forced, it acts only
// if Motion found it due, so it must come before each use of the rows. After a build the full list
// is used until a forced Prune. Every rank and device must prune on the same steps.
func (l *List) Prune(begin, end int, forced bool, status *gpuaccel.Status) {
	if pruning := l.Pruning(forced); l.near.current {
		full, near := l.Rows()
		p := l.atoms.OnDevice()
		l.near.kernels.from(begin*l.Lanes()).prune(end*l.Lanes(), full, near, pruning, p.Position, p.Frame,
			l.atoms.Types(), l.Marks(), kernel.At(status, gpuaccel.Forcing))
	}
}

// Pruning is for lmp-go's kernels that take the place of Prune. It comes before Rows.
func (l *List) Pruning(forced bool) kernel.Prune {
	n := &l.near
	n.current = n.current || l.Prunes() && forced
	return kernel.Prune{Pruned: n.positions.When(n.current), NearRadii2: n.radii2, Forced: forced}
}
