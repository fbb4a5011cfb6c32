package domain

import (
	"slices"

	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/neighbor"
)

// follower does for all particles at once what MOTION_PARAMETERS do in an integrator, and allows for
// a box that changes on the device; see follow.h.
type follower struct{ watch, prunedAt kernel.Coords }

// StartFollowing comes after each rebuild.
func (d *Domain) StartFollowing(list *neighbor.List) {
	b, lengths := d.box, d.box.Lengths()
	shape := slices.Concat(b.Lo[:], b.Hi[:], b.Tilt[:])
	d.follower.watch.Set(slices.Concat(shape, shape, lengths[:], []float64{0, 0}))
	if list.Prunes() {
		d.follower.prunedAt.Reserve(3 * d.atoms.Len())
	} else {
		d.follower.prunedAt.Free()
	}
}

// Follow packs the positions, and with check halts the status if the list has run out, unless the device relists.
func (d *Domain) Follow(box kernel.Coords, list *neighbor.List, check, relists bool, status kernel.Status) {
	f, p, wrapped := &d.follower, d.atoms.OnDevice(), kernel.Bits(d.plan.wraps[:]...)
	skin, nearSkin := list.Skins()
	d.kernels.followBox(max(3, len(d.plan.routes)), box, d.routes, len(d.plan.routes), f.watch, p.Scale, p.Frame,
		wrapped, d.box.Triclinic, skin, nearSkin, d.reach, status)
	built := kernel.Coords{Buffer: list.Built()}.When(check)
	d.kernels.watchParticles(d.atoms.Len(), box, f.watch, p.X, p.Type, p.Scale, p.Position, built, f.prunedAt, relists,
		status)
}

// Rewrap comes before the list's Relist. It halts the status if the box no longer suits that.
func (d *Domain) Rewrap(box kernel.Coords, list *neighbor.List, follows, fresh bool, status kernel.Status) {
	p := d.atoms.OnDevice()
	d.kernels.rewrap(d.atoms.Len(), box, d.box.Dimension, thinnestToWrap*d.reach, list.LongestToRelist(), p.X, p.Image,
		kernel.Coords{Buffer: list.Built()}, d.follower.watch.When(follows), fresh, status)
}

// FollowPruning comes after each call of the list's Prune.
func (d *Domain) FollowPruning(box kernel.Coords, forced bool, status kernel.Status) {
	if f := &d.follower; f.prunedAt.Len() > 0 {
		d.kernels.rememberPruning(d.atoms.Len(), box, f.watch, d.atoms.OnDevice().X, f.prunedAt, forced, status)
	}
}
