package bonded

import (
	"math/bits"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// index finds particles by ID; see partners.h. The fixes of a system share one.
type index struct {
	first, next kernel.Ints
	buckets     int
	order       int64 // of the store, when it was filled
	missing     fix.Alarm
}

const missingPartner = "a bond partner is missing: %s are linked, but too far apart, or one was lost. Likely causes: " +
	"a timestep that is too long, overlapping particles, or long bonds, which need a larger comm_modify cutoff"

// Reach makes ghosts go far enough for partners that are so far apart. It belongs in Prepare.
func (f *Forces) Reach(distance float64) {
	f.system.Atoms.ID.ShareWithGhosts()
	f.system.Demands.Reach = max(f.system.Demands.Reach, distance)
}

// ReachBonds is Reach for partners that are so many bonds apart.
func (f *Forces) ReachBonds(n int) { f.Reach(float64(n) * f.Styles[Bond].longestBond()) }

// Find queues the search that turns the IDs in entries into indices. It belongs in AfterRebuild.
func (f *Forces) Find(step fix.Step, entries *atom.Field[int32], members int, partners kernel.Ints) {
	f.find(step, entries, members, false, partners)
}

func (f *Forces) find(step fix.Step, entries *atom.Field[int32], members int, links bool, partners kernel.Ints) {
	a, x := f.system.Atoms, &f.index
	id := kernel.Int64s{Buffer: a.ID.Device()}
	if x.order != a.Order() {
		all := a.Len() + a.Ghosts()
		x.order, x.buckets = a.Order(), 1<<bits.Len(uint(all))
		x.first.Reserve(x.buckets)
		x.next.Reserve(all)
		a.Device().Clear(x.first.Buffer, x.buckets)
		f.kernels.indexIds(all, id, x.first, x.buckets, x.next)
	}
	each := entries.Count() / (members + 1)
	partners.Reserve(a.Len() * each * members)
	f.kernels.findPartners(a.Len(), kernel.IntsOf(entries), each, members, links, partners, id, x.first, x.buckets,
		x.next, kernel.CoordsOf(a.X), f.system.DeviceBox(), f.ghostAxes(), x.missing.At(step))
}

// ghostAxes has a bit for each axis along which periodic images are ghosts.
func (f *Forces) ghostAxes() (axes int) {
	s := f.system
	for axis := range s.Box.Dimension {
		if s.Box.IsPeriodic(axis) && s.Atoms.Packed().Periods()[axis] == 0 {
			axes |= 1 << axis
		}
	}
	return axes
}
