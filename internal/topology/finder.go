package topology

import (
	"math/bits"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Finder turns the IDs in entries into indices, after each rebuild. The fixes of a system share one.
type Finder struct {
	System *system.System

	first, next *gpuaccel.Buffer
	buckets     int
	order       int64
	alarm       fix.Alarm
}

// Reach makes ghosts go far enough for partners that are so far apart. It belongs in Prepare.
func (f *Finder) Reach(distance float64) {
	f.System.Atoms.ID.ShareWithGhosts()
	f.System.Demands.Reach = max(f.System.Demands.Reach, distance)
}

// Find queues the search for each member of each entry; see partners.h.
func (f *Finder) Find(step fix.Step, entries *atom.Field[int32], members int, partners *gpuaccel.Buffer) {
	f.find(step, entries, members, false, partners)
}

func (f *Finder) find(step fix.Step, entries *atom.Field[int32], members int, links bool, partners *gpuaccel.Buffer) {
	s, a := f.System, f.System.Atoms
	module, all := build(s), a.Len()+a.Ghosts()
	if f.first == nil {
		f.first, f.next = a.Device().NewBuffer(gpuaccel.Int32), a.Device().NewBuffer(gpuaccel.Int32)
	}
	if f.order != a.Order() {
		f.order, f.buckets = a.Order(), 1<<bits.Len(uint(all))
		f.first.Reserve(f.buckets)
		f.next.Reserve(all)
		a.Device().Clear(f.first, f.buckets)
		module.Kernel("index_ids").Launch(all, a.ID.Device(), f.first, f.buckets, f.next)
	}
	each := entries.Count() / (members + 1)
	partners.Reserve(a.Len() * each * members)
	module.Kernel("find_partners").Launch(a.Len(), entries.Device(), each, members, links, partners, a.ID.Device(), f.first, f.buckets, f.next,
		a.X.Device(), s.DeviceBox(), f.ghostAxes(), f.alarm.Args(s, step))
}

// ghostAxes has a bit for each axis along which periodic images are ghosts.
func (f *Finder) ghostAxes() (axes int) {
	s := f.System
	for axis := range s.Box.Dimension {
		if s.Box.IsPeriodic(axis) && s.Atoms.Packed().Periods()[axis] == 0 {
			axes |= 1 << axis
		}
	}
	return axes
}

// Explain implements fix.Alarmed.
func (f *Finder) Explain() error {
	return f.alarm.Explain(f.System, "a bond partner is missing: %s are linked, but too far apart, or one was lost. Likely causes: "+
		"a timestep that is too long, overlapping particles, or long bonds, which need a larger comm_modify cutoff")
}
