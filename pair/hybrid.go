package pair

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/nonbonded/feed"
)

// Part is a style that acts between some pairs of types.
type Part struct {
	Style     Style
	Modifiers Modifiers
	Covers    func(i, j int) bool // for i <= j; nil for every pair
	Factor    *float64            // multiplies it, and may change between launches; nil for 1
}

// Combine returns the sum of the parts, of which there is at least one.
func Combine(parts []Part, types []Type) (*Potential, error) {
	var sum *Potential
	for _, part := range parts {
		if part.Covers != nil {
			part.Modifiers.only = &part.Covers
		}
		p, err := part.Style.Potential(types, part.Modifiers)
		if err != nil {
			return nil, err
		}
		p.weights, p.factor, p.ownReach = part.Modifiers.Special, part.Factor, slices.Max(p.Cutoffs)
		if p.Water != nil {
			p.Water.Charges.factor = part.Factor
		}
		if sum == nil {
			sum = p
			continue
		}
		if sum.Water != nil && p.Water != nil {
			return nil, errors.New("a hybrid style can list four-site water only once")
		}
		sum.LongRange = sum.LongRange.with(p.LongRange)
		sum.OneFour, sum.Spica = sum.OneFour.with(p.OneFour), overlaid(sum.Spica, p.Spica)
		sum.others, sum.Water = append(sum.others, p), cmp.Or(sum.Water, p.Water)
		for k, cutoff := range p.Cutoffs {
			sum.Cutoffs[k] = max(sum.Cutoffs[k], cutoff)
		}
		sum.Costly, sum.Charged = sum.Costly || p.Costly, sum.Charged || p.Charged
		sum.NeedsExcluded = sum.NeedsExcluded || p.NeedsExcluded
		sum.TailEnergy, sum.TailPressure = sum.TailEnergy+p.TailEnergy, sum.TailPressure+p.TailPressure
		if !strings.Contains(sum.Singularity, p.Singularity) {
			sum.Singularity = strings.TrimPrefix(sum.Singularity+"; "+p.Singularity, "; ")
		}
	}
	return sum, nil
}

// overlaid gives each pair of types the first terms that it has.
func overlaid(first, second []Mie) []Mie {
	if first == nil {
		return second
	}
	for k, terms := range second {
		if first[k].Sigma == 0 {
			first[k] = terms
		}
	}
	return first
}

func (p *Potential) parts() []*Potential { return slices.Concat([]*Potential{p}, p.others) }

// Feeds are those of its parts. A run must supply them, so only the device that holds the particles can evaluate it.
func (p *Potential) Feeds() (feeds []*feed.Feed) {
	for _, part := range p.parts() {
		if part.feed != nil {
			feeds = append(feeds, part.feed)
		}
	}
	return feeds
}

// Special scales the 1-2, 1-3 and 1-4 pairs of a molecule.
type Special struct{ LJ, Coulomb [3]float64 }

// Treatment says which of those three kinds of pair a list may drop, and which it must mark.
func (p *Potential) Treatment() (drop, mark [3]bool) {
	for kind := range drop {
		zero, whole := !p.NeedsExcluded, true
		for _, part := range p.parts() {
			lj, coulomb := part.weights.LJ[kind], part.weights.Coulomb[kind]
			if !part.weighsCharges {
				coulomb = lj
			}
			zero, whole = zero && lj == 0 && coulomb == 0, whole && lj == 1 && coulomb == 1
		}
		drop[kind], mark[kind] = zero, !zero && !whole
	}
	return drop, mark
}
