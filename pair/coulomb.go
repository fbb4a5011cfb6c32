package pair

import (
	"errors"
	"fmt"
	"math"
)

// The options in coulomb.h.
const (
	withLJ = 1 << iota
	debye
	dsf
)

// coulomb is each style with charges. Without Lennard-Jones, its wells hold only a Coulomb cutoff.
type coulomb struct {
	wellTable
	options int
	damping float64
}

func (s *coulomb) Configure(args []float64) error {
	usage, most := "a cutoff", 1
	if s.options&withLJ != 0 {
		usage, most = "a cutoff, and optionally another for the charges", 2
	}
	if s.options&^withLJ != 0 {
		if usage = "a damping and " + usage; len(args) > 0 {
			s.damping, args = args[0], args[1:]
		}
	}
	if len(args) == 0 || len(args) > most || s.damping < 0 {
		return fmt.Errorf("this style takes %s", usage)
	}
	return s.setCutoffs(args[0], args[len(args)-1])
}

func (s *coulomb) SetCoefficients(i, j int, args []float64) error {
	var w well
	cutoffs := 1
	if s.options&withLJ != 0 {
		if len(args) < 2 {
			return errors.New("this style needs epsilon and sigma")
		}
		w, args, cutoffs = well{epsilon: args[0], sigma: args[1]}, args[2:], 2
	}
	if s.options&dsf != 0 {
		cutoffs--
	}
	if len(args) > cutoffs {
		return fmt.Errorf("this style takes at most %d cutoffs for a pair", cutoffs)
	}
	return s.put(i, j, w, args)
}

func (s *coulomb) Coefficients(i, j int, m Modifiers) (values []float64, err error) {
	w, err := s.get(i, j, m)
	if s.options&withLJ != 0 {
		values = []float64{w.epsilon, w.sigma, w.cutoff}
	}
	if s.options&dsf == 0 {
		values = append(values, w.coulombCutoff)
	}
	return values, err
}

func (s *coulomb) Parameters() []string { return []string{"epsilon", "sigma"}[:2*(s.options&withLJ)] }

func (s *coulomb) Potential(types []Type, m Modifiers) (*Potential, error) {
	if !types[0].Charged {
		return nil, errors.New("this pair style needs an atom style with charges")
	}
	p := &Potential{evaluator: "coulomb", options: s.options, Singularity: coincidence, Charged: true, NeedsExcluded: s.options&dsf != 0}
	return p, s.each(p, len(types), m, func(i, j int, w well) {
		var energyShift, forceShift, self float64
		if a, rc := s.damping, s.coulombCutoff; s.options&dsf != 0 && rc > 0 {
			forceShift = (math.Erfc(a*rc)/rc + 2*a/math.SqrtPi*math.Exp(-a*a*rc*rc)) / rc
			energyShift = math.Erfc(a*rc)/rc + forceShift*rc
			if m.coversAny(i, len(types)) {
				self = -m.Coulomb * (energyShift/2 + a/math.SqrtPi)
			}
			if m.covers(i, j) {
				w.coulombCutoff = rc
			}
		}
		reach := max(w.cutoff*float64(s.options&withLJ), w.coulombCutoff)
		p.Cutoffs[len(p.Cutoffs)-1] = reach
		p.table = append(p.table, reach*reach, w.sigma*w.sigma, 4*w.epsilon, w.offset(m),
			w.cutoff*w.cutoff, w.coulombCutoff*w.coulombCutoff, m.Coulomb, s.damping, energyShift, forceShift, self, 0)
		p.addTail(types[i-1], types[j-1], w, m)
	})
}
