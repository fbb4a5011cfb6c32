package integrate

import (
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// components names the ways in which a box can change, in the order used here.
func components() []string { return []string{"x", "y", "z", "xy", "xz", "yz"} }

// acrossAxis is the axis whose faces a component moves.
func acrossAxis(component int) int { return [6]int{0, 1, 2, 1, 2, 2}[component] }

// newShape is room for the box as it was before a kernel changed it.
func newShape(d fix.Definition) kernel.Coords { return d.Memory.Zeros(len(system.Shape{})) }

// flip takes whole edges off the tilts that are over `limit` times their length, and returns how
// many it took from xy, xz and yz. The particles keep their unwrapped positions.
func flip(s *system.System, limit float64) (taken geom.Vec3) {
	box := &s.Box
	excess := func(tilt, axis int) float64 {
		return flips(box.Tilt[tilt]/box.Lengths()[axis], limit, box.IsPeriodic(axis))
	}
	taken[2] = excess(2, 1)
	box.Tilt[2], box.Tilt[1] = box.Tilt[2]-taken[2]*box.Lengths()[1], box.Tilt[1]-taken[2]*box.Tilt[0]
	for tilt := range 2 {
		taken[tilt] = excess(tilt, 0)
		box.Tilt[tilt] -= taken[tilt] * box.Lengths()[0]
	}
	if taken == (geom.Vec3{}) {
		return taken
	}
	s.Atoms.Upload()
	s.Atoms.DeviceChanged()
	images := s.Atoms.Image.Edit()
	for i := range images {
		n := &images[i]
		n[1] += int32(taken[2]) * n[2]
		n[0] += int32(taken[0])*n[1] + int32(taken[1])*n[2]
	}
	return taken
}

func flips(ratio, limit float64, periodic bool) float64 {
	switch {
	case periodic && ratio > limit:
		return 1
	case periodic && ratio < -limit:
		return -1
	}
	return 0
}
