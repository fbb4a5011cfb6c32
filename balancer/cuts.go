package balancer

import "slices"

// Cuts returns the fractional positions, 0 and 1 included, that divide one axis into slabs of equal
// weight. Given positions in rising order, below returns the weight below each; it is called a few
// times, and so may be collective.
func Cuts(slabs int, total float64, below func(positions []float64) []float64) []float64 {
	const rounds, parts = 4, 64
	lo, width := make([]float64, slabs-1), 1.0
	for range rounds {
		width /= parts
		var tried []float64
		for _, start := range lo {
			for k := range parts {
				tried = append(tried, start+float64(k+1)*width)
			}
		}
		slices.Sort(tried)
		weights := below(tried)
		for c := range lo {
			// The cut lies just below the first position that has its weight.
			at, _ := slices.BinarySearch(weights, total*float64(c+1)/float64(slabs))
			lo[c] = max(lo[c], tried[min(at, len(tried)-1)]-width)
		}
	}
	// A crystal plane has much weight at one position: take whichever side of it is nearer.
	sides := make([]float64, 0, 2*len(lo))
	for _, start := range lo {
		sides = append(sides, start-width, start+2*width)
	}
	slices.Sort(sides)
	weights, cuts := below(sides), []float64{0}
	for c, start := range lo {
		before, _ := slices.BinarySearch(sides, start-width)
		after, _ := slices.BinarySearch(sides, start+2*width)
		cut := sides[after]
		if weights[before]+weights[after] > 2*total*float64(c+1)/float64(slabs) {
			cut = sides[before]
		}
		cuts = append(cuts, min(max(cut, cuts[c]+width), 1-float64(len(lo)-c)*width))
	}
	return append(cuts, 1)
}

// Imbalance is the largest load over the mean, or 1 with no load.
func Imbalance(loads []float64) float64 {
	var total float64
	for _, load := range loads {
		total += load
	}
	if total == 0 {
		return 1
	}
	return slices.Max(loads) * float64(len(loads)) / total
}
