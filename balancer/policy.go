// Package balancer decides how work is shared: a rank's pair forces among its workers, and the box
// among ranks. It is policy alone, and calls no device.
package balancer

import (
	"math"
	"slices"
)

const (
	window      = 8    // steps between decisions; their median ignores a list build among them
	deadband    = 1.02 // a smaller gain is not worth a change
	farOff      = 1.15 // beyond this, earlier windows are out of date
	leastShare  = 0.01
	probeShare  = 0.02
	restPerCost = 300 // so that looking again costs a third of a percent
)

// Policy shares a rank's particles among workers so that they finish together. Worker 0 holds the
// particles. The last may be optional: then it rests while it does not pay for itself.
type Policy struct {
	shares   []float64
	optional bool

	samples  [][]float64 // for each worker, and last the overhead
	smoothed []float64   // seconds, at the present shares
	windows  int         // in smoothed

	resting        bool
	wokeAt, wakeAt float64
}

// NewPolicy starts with equal shares, and a small one for an optional last worker.
func NewPolicy(workers int, lastIsOptional bool) *Policy {
	p := &Policy{shares: slices.Repeat([]float64{1}, workers), optional: lastIsOptional, wokeAt: math.NaN()}
	p.adopt(p.shares)
	if lastIsOptional {
		p.setLast(probeShare)
	}
	return p
}

// Shares add up to 1. The caller must not change them.
func (p *Policy) Shares() []float64 { return p.shares }

// Due reports whether a resting worker should be tried again. Times are seconds from any origin.
func (p *Policy) Due(now float64) bool { return p.resting && now >= p.wakeAt }

// Wake gives the resting worker a small share.
func (p *Policy) Wake(now float64) {
	p.resting, p.wokeAt = false, now
	p.setLast(probeShare)
}

// Observe takes one step: each worker's seconds, transfers included, and the seconds that sharing
// added for all of them.
func (p *Policy) Observe(now float64, seconds []float64, overhead float64) {
	if math.IsNaN(p.wokeAt) {
		p.wokeAt = now - slices.Max(seconds)
	}
	for w := range seconds {
		p.samples[w] = append(p.samples[w], seconds[w])
	}
	last := len(seconds)
	p.samples[last] = append(p.samples[last], overhead)
	if len(p.samples[last]) < window {
		return
	}
	latest := make([]float64, len(p.samples))
	for w, samples := range p.samples {
		slices.Sort(samples)
		latest[w], p.samples[w] = max((samples[window/2-1]+samples[window/2])/2, 1e-9), samples[:0]
	}
	if _, gain := p.ideal(latest); gain > farOff {
		p.windows = 0
	}
	p.windows = min(p.windows+1, 4)
	for w := range latest {
		p.smoothed[w] += (latest[w] - p.smoothed[w]) / float64(p.windows)
	}
	p.decide(now)
}

// ideal returns shares in proportion to the measured rates, and how much faster they promise to be.
// A fixed latency makes a worker look slower at a smaller share, so this approaches the balance from
// one side and does not overshoot it.
func (p *Policy) ideal(seconds []float64) (shares []float64, gain float64) {
	var total, slowest float64
	for w, share := range p.shares {
		shares = append(shares, share/seconds[w])
		total, slowest = total+shares[w], max(slowest, seconds[w])
	}
	for w := range shares {
		shares[w] /= total
	}
	return shares, slowest * total
}

func (p *Policy) decide(now float64) {
	shares, gain := p.ideal(p.smoothed)
	last := len(shares) - 1
	growing := shares[last] > 1.5*p.shares[last]
	alone := p.smoothed[0] / p.shares[0]
	together := slices.Max(p.smoothed[:last+1]) + p.smoothed[last+1]
	settled := gain < deadband && !growing
	switch {
	case p.optional && !p.resting && (shares[last] < leastShare || settled && last == 1 && together > alone):
		// A long time awake was useful work, not the cost of a look.
		p.resting, p.wakeAt = true, now+restPerCost*min(now-p.wokeAt, 10*window*together)
		p.setLast(0)
	case gain > farOff || growing || !settled && p.windows >= 3:
		p.adopt(shares)
	}
}

func (p *Policy) setLast(share float64) {
	shares, last := slices.Clone(p.shares), len(p.shares)-1
	for w := range shares[:last] {
		shares[w] *= (1 - share) / (1 - shares[last])
	}
	shares[last] = share
	p.adopt(shares)
}

// adopt keeps every worker that is not resting measurable, and starts the measurements afresh.
func (p *Policy) adopt(shares []float64) {
	var total float64
	for w := range shares {
		if !p.resting || w < len(shares)-1 {
			shares[w] = max(shares[w], leastShare)
		}
		total += shares[w]
	}
	for w := range shares {
		shares[w] /= total
	}
	p.shares, p.windows = shares, 0
	p.samples, p.smoothed = make([][]float64, len(shares)+1), make([]float64, len(shares)+1)
}
