package pair

import (
	"errors"
	"math"
)

type ljCut struct{ table wellTable }

func (s *ljCut) Configure(args []float64) error {
	if len(args) != 1 {
		return errors.New("lj/cut takes one argument, the cutoff")
	}
	return s.table.setCutoff(args[0])
}

func (s *ljCut) SetCoefficients(i, j int, args []float64) error {
	if len(args) != 2 && len(args) != 3 {
		return errors.New("lj/cut takes epsilon, sigma and an optional cutoff")
	}
	return s.table.put(i, j, args[0], args[1], args[2:])
}

func (s *ljCut) Coefficients(i, j int, m Modifiers) ([]float64, error) {
	w, err := s.table.get(i, j, m)
	return []float64{w.epsilon, w.sigma, w.cutoff}, err
}

func (s *ljCut) Potential(types []Type, m Modifiers) (*Potential, error) {
	p := &Potential{evaluator: "lj_cut", Singularity: "two particles at or very near the same place"}
	return p, s.table.each(p, len(types), m, func(i, j int, w well) {
		p.table = append(p.table, w.cutoff*w.cutoff, w.sigma*w.sigma, 4*w.epsilon, w.offset(m))
		if m.Tail && w.cutoff > 0 {
			z3 := cube(w.sigma / w.cutoff)
			c := math.Pi * float64(types[i-1].Count) * float64(types[j-1].Count) * w.epsilon * cube(w.sigma)
			p.TailEnergy += 8 * c * (cube(z3)/9 - z3/3)
			p.TailPressure += 16 * c * (2*cube(z3)/9 - z3/3)
		}
	})
}
