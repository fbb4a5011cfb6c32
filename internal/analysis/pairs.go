package analysis

import (
	"errors"
	"math"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Nearby is the neighbors that a compute looks at: those of a group, within a cutoff.
type Nearby struct {
	system *system.System
	Others system.Group
	Cutoff float64

	order   int64 // of the particles, before a run has given ghosts the reach that it needs
	counted *gpuaccel.Buffer
}

// NewNearby makes later runs keep what the compute needs.
func NewNearby(s *system.System, others system.Group, cutoff float64) Nearby {
	return Nearby{s, others, cutoff, s.Atoms.Order(), s.Atoms.Device().NewBuffer(gpuaccel.Coord)}
}

// Demand is for Prepare.
func (n *Nearby) Demand() {
	d := &n.system.Demands
	d.Neighbors, d.Reach = true, max(d.Reach, n.Cutoff)
}

// Args are NEARBY_PARAMETERS.
func (n *Nearby) Args() (gpuaccel.Args, error) {
	s := n.system
	if !s.Clock.Run.Active && (s.Neighbors == nil || s.Comm.Largest(int64(expr.Truth(n.order == s.Atoms.Order()))) > 0) {
		return nil, errors.New("the neighbor lists are not current; put a run 0 before this")
	}
	list, err := s.Neighbors(n.Cutoff)
	if err != nil {
		return nil, err
	}
	if n.Others != system.All { // a dynamic group may have changed since the ghosts were made
		n.counted.Reserve(s.Atoms.Len() + s.Atoms.Ghosts())
		kernel(s, "mark_members").Launch(s.Atoms.Len(), s.GroupArgs(n.Others), n.counted)
		err = s.ToGhosts(n.counted, 1)
	}
	packed := s.Atoms.Packed()
	return gpuaccel.Args{list.Args(), list.Lanes(), packed.Position, packed.Frame, n.Cutoff, n.counted}, err
}

// Types is a range of them, from the first to the last.
type Types [2]int

// Coordination is compute coord/atom.
type Coordination struct {
	Subject
	nearby Nearby
	types  []Types
	table  *gpuaccel.Buffer
	filled memo[bool]
}

// NewCoordination has a column for each range of types.
func NewCoordination(s Subject, nearby Nearby, types []Types) *Coordination {
	return &Coordination{Subject: s, nearby: nearby, types: types, table: s.System.Atoms.Device().NewBuffer(gpuaccel.Coord)}
}

// Prepare implements compute.Compute.
func (c *Coordination) Prepare() error {
	c.nearby.Demand()
	return nil
}

// Columns implements compute.PerAtomFormula.
func (c *Coordination) Columns() int { return len(c.types) }

// Formula implements compute.PerAtomFormula.
func (c *Coordination) Formula(k int) (expr.Value, error) {
	s, width := c.System, len(c.types)
	_, err := c.filled.get(s, func() (bool, error) {
		args, err := c.nearby.Args()
		c.table.Reserve(width * s.Atoms.Len())
		for k := 0; err == nil && k < width; k++ {
			kernel(s, "count_neighbors").Launch(s.Atoms.Len(), args, c.types[k][0], c.types[k][1], c.table, width, k)
		}
		return true, err
	})
	return c.zeroOutside(formula.Buffer(s, c.table, width, k)), err
}

// Close frees the device's memory.
func (c *Coordination) Close() {
	c.table.Free()
	c.nearby.counted.Free()
}

// RDF is compute rdf.
type RDF struct {
	Subject
	intensive
	// PairCutoff is set if the cutoff is the potential's.
	PairCutoff func() (float64, error)
	// Excluded has a bit for the pairs that are 1, 2 and 3 bonds apart, if special_bonds leaves them out.
	Excluded func() int

	nearby         Nearby
	bins           int
	pairs          [][2]Types
	ranges, totals *gpuaccel.Buffer
	found          memo[[][]float64]
}

// NewRDF has a histogram for each pair of ranges: the central particles, and those around them.
func NewRDF(s Subject, cutoff float64, bins int, pairs [][2]Types) *RDF {
	device := s.System.Atoms.Device()
	c := &RDF{Subject: s, nearby: NewNearby(s.System, s.Group, cutoff), bins: bins, pairs: pairs,
		ranges: device.NewBuffer(gpuaccel.Int32), totals: device.NewBuffer(gpuaccel.Int64)}
	var ranges []int32
	for _, p := range pairs {
		ranges = append(ranges, int32(p[0][0]), int32(p[0][1]), int32(p[1][0]), int32(p[1][1]))
	}
	gpuaccel.Set(c.ranges, ranges)
	return c
}

// Prepare implements compute.Compute.
func (c *RDF) Prepare() (err error) {
	if c.PairCutoff != nil {
		c.nearby.Cutoff, err = c.PairCutoff()
	}
	c.nearby.Demand()
	return err
}

// ArraySize implements compute.Array.
func (c *RDF) ArraySize() (rows, columns int) { return c.bins, 1 + 2*len(c.pairs) }

// Array has the distance, and then g and the coordination number of each pair.
func (c *RDF) Array() ([][]float64, error) { return c.found.get(c.System, c.measure) }

func (c *RDF) measure() ([][]float64, error) {
	counts, err := c.countPairs()
	if err != nil {
		return nil, err
	}
	var members []expr.Value
	for _, p := range c.pairs {
		for _, t := range []Types{p[0], p[1], {max(p[0][0], p[1][0]), min(p[0][1], p[1][1])}} {
			members = append(members, compute.Formula(c.System, "type >= a && type <= b", t[0], t[1]))
		}
	}
	sizes, err := c.Sums(c.members(), members...)
	box, width := &c.System.Box, c.nearby.Cutoff/float64(c.bins)
	rows, within := make([][]float64, c.bins), make([]float64, len(c.pairs))
	for bin := range rows {
		rows[bin] = []float64{(float64(bin) + 0.5) * width}
		share := (ball(box.Dimension, float64(bin+1)*width) - ball(box.Dimension, float64(bin)*width)) / box.Volume()
		for h := range c.pairs {
			centres, others, both, g := sizes[3*h], sizes[3*h+1], sizes[3*h+2], 0.0
			if possible := centres*others - both; possible > 0 {
				count := float64(counts[h*c.bins+bin])
				g, within[h] = count/(share*possible), within[h]+count/centres
			}
			rows[bin] = append(rows[bin], g, within[h])
		}
	}
	return rows, err
}

// ball is the volume of a sphere, or the area of a circle.
func ball(dimension int, radius float64) float64 {
	if dimension == 2 {
		return math.Pi * radius * radius
	}
	return 4 * math.Pi / 3 * radius * radius * radius
}

func (c *RDF) countPairs() ([]int64, error) {
	if c.nearby.Cutoff == 0 {
		return nil, errors.New("compute rdf needs a pair style or a cutoff")
	}
	args, err := c.nearby.Args()
	if err != nil {
		return nil, err
	}
	s, device := c.System, c.System.Atoms.Device()
	counts, rows, span := make([]int64, c.bins*len(c.pairs)), s.Atoms.Len(), max(64, 2*device.GroupSize())
	c.totals.Reserve(len(counts))
	device.Clear(c.totals, len(counts))
	kernel(s, "count_pairs").Launch((rows+span-1)/span*device.GroupSize(), args, rows, span, c.ranges, len(c.pairs), c.bins, c.Excluded(), c.totals)
	err = gpuaccel.Get(counts, c.totals, 0)
	s.Comm.SumInts(counts)
	return counts, err
}

// Close frees the device's memory.
func (c *RDF) Close() {
	c.ranges.Free()
	c.nearby.counted.Free()
	c.totals.Free()
}
