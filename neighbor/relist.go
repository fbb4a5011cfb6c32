package neighbor

import (
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// relisting is what relist.h needs.
type relisting struct {
	kernels *vectorKernels // nil if the list cannot do it
	radii2  kernel.PFloats
}

func (l *List) configureRelisting() {
	const mostPairsPerUnit = 400_000 // an H100 then takes 7,000 particles
	d, n, o := l.atoms.Device(), l.atoms.Len(), l.options
	groups, _, specials := l.FilterReads()
	l.relisting.kernels = nil
	isSmall := !d.Info().IsHost() && n*n <= mostPairsPerUnit*d.Info().Units
	if isSmall && o.Watch && o.Builder == nil && !groups && !specials {
		l.relisting.kernels = packedKernels(d, l.atoms.Types(), o.Lanes)
		l.relisting.radii2.Set(squares(o.radii(o.Skin)))
	}
}

// LongestToRelist is the length that a box must stay under for Relist, since packed positions repeat in a longer one.
// It is zero if the list cannot do that in any box. It is for lmp-go's engine, as are the next two.
func (l *List) LongestToRelist() float64 {
	if l.relisting.kernels == nil {
		return 0
	}
	return 30 * l.radius
}

// Relist queues a build that acts only if Motion found it due. It keeps the particles' order, and needs a store with
// no ghosts. A row that overflows halts the status; then resume it, call RelistWithRoom and force a Prune.
func (l *List) Relist(status *gpuaccel.Status) { l.relist(false, status) }

// RelistWithRoom grows the list and waits for it. No report may be outstanding.
func (l *List) RelistWithRoom(status *gpuaccel.Status) error {
	if err := l.rows.grow(l.particles()); err != nil {
		return err
	}
	defer l.near.reserve(l.rows, l.atoms.Len())
	return l.rows.untilDone(l.particles(), status, func() { l.relist(true, status) })
}

func (l *List) relist(forced bool, status *gpuaccel.Status) {
	p, n := l.atoms.OnDevice(), l.atoms.Len()
	l.relisting.kernels.relist(n*l.Lanes(), l.rows.laidOut(l.particles(), status), p.Position, p.Frame, n,
		l.relisting.radii2, l.atoms.Types(), forced)
}
