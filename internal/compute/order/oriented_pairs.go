package order

import (
	"math"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/compute/structure"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
)

func orientedRDFStyle() compute.Style {
	return compute.Style{
		Syntax: "rdf/nematic BINS CUTOFF", Example: "rdf/nematic 100 4.0", New: newOrientedRDF,
		Help: `An array of the distance, g(r), g along the director, g across it, and g2(r), the mean of P2 of the
angle between the axes of a pair.`,
		Keywords: script.Keywords{{"width DISTANCE", "(a quarter of the cutoff)",
			"a pair is along the director within so much of that line, and across it within so much of that plane"}},
	}
}

type orientedRDF struct {
	*axes
	nearby        *structure.Nearby
	bins          int
	cutoff, width float64
	totals        kernel.Int64s
}

func newOrientedRDF(d compute.Definition) compute.Compute {
	c := &orientedRDF{bins: d.IntWithin(1, 1<<20), cutoff: d.Positive(), totals: d.Memory.Int64s()}
	c.width = c.cutoff / 4
	c.axes = readAxes(d, script.Readers{"width": func() { c.width = d.Positive() }})
	c.nearby = structure.NewNearby(d, system.All, math.Hypot(c.cutoff, c.width))
	measure := compute.Cached(d.System, c.measure)
	return compute.Compute{Prepare: c.nearby.Prepare, Rows: c.bins, Columns: 5, Array: measure}
}

func (c *orientedRDF) measure() [][]float64 {
	const fixedOne, roomForCopies = 1 << 26, 1 << 14
	order := c.alignment()
	nearby, vectors := c.withNeighbors(c.nearby)
	s, n, step := c.System, order.director, c.cutoff/float64(c.bins)
	copies := max(1, min(roomForCopies/c.bins, s.Atoms.Len()/64))
	sums := make([]int64, 4*c.bins)
	c.totals.Reserve(copies * len(sums))
	s.Atoms.Device().Clear(c.totals.Buffer, copies*len(sums))
	c.kernels.countOrientedPairs(s.Atoms.Len(), nearby, vectors, s.Box.Dimension, n, c.width, 1/step, fixedOne,
		c.bins, copies, kernel.Ints(c.totals))
	for at, tally := range script.Must(c.totals.Read(copies * len(sums))) {
		sums[at%len(sums)] += tally
	}
	s.Comm.SumInts(sums)
	d, density, rows := s.Box.Dimension, max(1, order.count*(order.count-1))/s.Box.Volume(), make([][]float64, c.bins)
	for bin := range rows {
		inner, outer, found := float64(bin)*step, float64(bin+1)*step, sums[4*bin:]
		rows[bin] = []float64{(inner + outer) / 2,
			float64(found[0]) / (density * (structure.Ball(d, outer) - structure.Ball(d, inner))),
			float64(found[2]) / (density * 2 * step * section(d, c.width)),
			float64(found[3]) / (density * 2 * c.width * (section(d, outer) - section(d, inner))),
			float64(found[1]) / fixedOne / float64(max(1, found[0]))}
	}
	return rows
}

// section is the area of a cut through the middle of a ball, or in a plane its length.
func section(dimension int, radius float64) float64 {
	if dimension == 2 {
		return 2 * radius
	}
	return structure.Ball(2, radius)
}
