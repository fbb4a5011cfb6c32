package report

import "github.com/lmp-go/lmp-go/gpuaccel"

// Listed is the mean length of a particle's row in the full list.
func (r *Run) Listed() float64 {
	return 2 * r.spread(neighborsOf).mean * float64(len(r.Ranks)) / float64(max(1, r.Atoms))
}

// ExpectedMemory is the bytes that a GPU would hold in a long run of these particles. The costs give the
// peaks of docs/performance.md: 635 bytes for an atom with 75 neighbors, and 1,676 for an ellipsoid with 149.
func (r *Run) ExpectedMemory(ellipsoids bool, precision gpuaccel.Precision) float64 {
	particle, entry, inDouble := 230.0, 5.4, 30.0
	if ellipsoids {
		particle, entry, inDouble = 380, 8.7, 60 // they also have a pruned list
	}
	if precision == gpuaccel.Double {
		particle += inDouble
	}
	if r.Atoms < 50_000 {
		entry *= 1.3 // threads share a row
	}
	ghosts := r.spread(ghostsOf).mean * float64(len(r.Ranks))
	return float64(r.Atoms)*(particle+entry*r.Listed()) + ghosts*particle/2
}
