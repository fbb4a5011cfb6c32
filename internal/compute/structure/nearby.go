package structure

import (
	"math"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// Nearby is the neighbors that a compute looks at: those of a group, within a cutoff.
type Nearby struct {
	system  *system.System
	others  system.Group
	cutoff  float64
	order   int64 // of the particles, before a run has given ghosts the reach that it needs
	counted kernel.Coords
}

// NewNearby is for a compute that calls its Prepare.
func NewNearby(d compute.Definition, others system.Group, cutoff float64) *Nearby {
	return &Nearby{d.System, others, cutoff, d.System.Atoms.Order(), d.Memory.Coords()}
}

// Prepare makes a run keep what the compute needs.
func (n *Nearby) Prepare() {
	d := &n.system.Demands
	d.Neighbors, d.Reach = true, max(d.Reach, n.cutoff)
}

// Now gives a kernel the neighbors of the present step.
func (n *Nearby) Now() (now kernel.Nearby) {
	s := n.system
	unchanged := int64(formula.Truth(n.order == s.Atoms.Order()))
	if !s.Clock.Run.Active && (s.Neighbors == nil || s.Comm.Largest(unchanged) > 0) {
		script.Refuse("the neighbor lists are not current; put a run 0 before this")
	}
	list := script.Must(s.Neighbors(n.cutoff))
	if n.others != system.All { // a dynamic group may have changed since the ghosts were made
		n.counted.Reserve(s.Atoms.Len() + s.Atoms.Ghosts())
		kernelsOn(s.Atoms.Device()).markMembers(s.Atoms.Len(), s.In(n.others), n.counted)
		script.Check(s.ToGhosts(n.counted, 1))
	}
	p := s.Atoms.OnDevice()
	now = kernel.Nearby{Lanes: list.Lanes(), Position: p.Position, Frame: p.Frame, Cutoff: n.cutoff, Counted: n.counted}
	now.List, now.Near = list.Rows()
	return now
}

// Ball is the volume of a sphere, or the area of a circle.
func Ball(dimension int, radius float64) float64 {
	if dimension == 2 {
		return math.Pi * radius * radius
	}
	return 4 * math.Pi / 3 * radius * radius * radius
}
