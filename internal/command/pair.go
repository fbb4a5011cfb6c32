package command

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/datafile"
	"github.com/lmp-go/lmp-go/pair"
)

// pairState is the pair style, if there is one, with its settings.
type pairState struct {
	name      string
	style     pair.Style
	modifiers pair.Modifiers
}

var errNoPairStyle = errors.New("no pair_style is defined yet")

func pairCommands() []command {
	return []command{
		{"pair_style STYLE ARGS", anyTime, pairStyle, `'lj/cut CUTOFF', 'gayberne GAMMA UPSILON MU CUTOFF' or 'none'. A '/gpu' suffix is allowed.`},
		{"pair_coeff I J ARGS", afterBox, pairCoeff, `For 'lj/cut': 'EPSILON SIGMA [CUTOFF]'. For 'gayberne': 'EPSILON SIGMA EIA EIB EIC EJA EJB EJC [CUTOFF]'.
Well depths belong to a type: the last three given win, and '0 0 0' leaves them unchanged.`},
		{"pair_modify KEYWORD VALUE...", anyTime, pairModify, `'mix geometric|arithmetic|sixthpower', 'shift yes|no', 'tail yes|no', 'compute yes'.
Under 'gayberne', only pairs of spheres are shifted, and 'tail' adds nothing. 'table' and 'tabinner' have no effect.`},
	}
}

func pairStyle(s *Session, a *args) {
	name := s.style(a)
	if name == "none" {
		s.pair = pairState{}
		return
	}
	if name != s.pair.name {
		s.pair = pairState{name: name, style: must(pair.New(name))}
	}
	check(s.pair.style.Configure(a.floats()))
}

func pairCoeff(s *Session, a *args) {
	if s.pair.style == nil {
		check(errNoPairStyle)
	}
	types := int64(s.system.Atoms.Types())
	iFirst, iLast := a.wildcard(types)
	jFirst, jLast := a.wildcard(types)
	if iFirst == iLast && jFirst == jLast && iFirst > jFirst {
		iFirst, iLast, jFirst, jLast = jFirst, jLast, iFirst, iLast
	}
	if iFirst > jLast {
		refuse("the ranges hold no pair of types with I <= J")
	}
	values := a.floats()
	for i := iFirst; i <= iLast; i++ {
		for j := max(i, jFirst); j <= jLast; j++ {
			check(s.pair.style.SetCoefficients(int(i), int(j), values))
		}
	}
}

func pairModify(s *Session, a *args) {
	if s.pair.style == nil {
		check(errNoPairStyle)
	}
	m, rules := &s.pair.modifiers, []string{"geometric", "arithmetic", "sixthpower"}
	a.keywords(map[string]func(){
		"mix":      func() { m.Mix = pair.Mixing(slices.Index(rules, a.choice(rules...))) },
		"shift":    func() { m.Shift = a.flag() },
		"tail":     func() { m.Tail = a.flag() },
		"compute":  func() { a.choice("yes") },
		"table":    func() { a.atLeast(0) },
		"tabinner": func() { a.nonNegative() },
	})
}

func (s *Session) setPairFromFile(style string, i, j int, values []float64) error {
	if s.pair.style == nil {
		return fmt.Errorf("%w; define it before read_data, or add nocoeff", errNoPairStyle)
	}
	if written, _, _ := strings.Cut(style, "/gpu"); slices.Contains(pair.Names(), written) && written != s.pair.name {
		return fmt.Errorf("these coefficients are for pair_style %s, not %s; add nocoeff to skip them", written, s.pair.name)
	}
	return s.pair.style.SetCoefficients(i, j, values)
}

// pairSection gives the coefficients for a data file: of pairs "ii", of pairs "ij", or none.
func (s *Session) pairSection(pairs string) (section datafile.Coefficients) {
	if s.pair.style == nil || pairs == "" {
		return section
	}
	section.Title = map[string]string{"ii": "Pair", "ij": "PairIJ"}[pairs] + " Coeffs # " + s.pair.name
	for i := 1; i <= s.system.Atoms.Types(); i++ {
		for j := i; j <= s.system.Atoms.Types() && (j == i || pairs == "ij"); j++ {
			values := must(s.pair.style.Coefficients(i, j, s.pair.modifiers))
			if pairs == "ij" {
				values = append([]float64{float64(j)}, values...)
			} else {
				values = values[:len(values)-1]
			}
			section.Lines = append(section.Lines, append([]float64{float64(i)}, values...))
		}
	}
	return section
}

func (s *Session) potential() *pair.Potential {
	m := s.pair.modifiers
	switch {
	case s.pair.style == nil:
		return pair.None(s.system.Atoms.Types())
	case m.Shift && m.Tail:
		refuse("pair_modify cannot have both shift and tail")
	case m.Tail && s.dimension == 2:
		refuse("tail corrections need three dimensions")
	}
	return must(s.pair.style.Potential(s.describeTypes(), m))
}

func (s *Session) describeTypes() []pair.Type {
	atoms := s.system.Atoms
	counts := make([]int64, atoms.Types())
	bounds := slices.Repeat([]float64{math.Inf(-1)}, 6*atoms.Types()) // for each type, the most of each semi-axis and of its negative
	for i, t := range atoms.Type.Read() {
		if counts[t-1]++; s.ellipsoids {
			for axis, length := range atoms.Shape.Read()[i] {
				most := bounds[6*int(t-1)+axis:]
				most[0], most[3] = max(most[0], length), max(most[3], -length)
			}
		}
	}
	s.comm.SumInts(counts)
	s.comm.Max(bounds)
	types := make([]pair.Type, len(counts))
	for t, count := range counts {
		if types[t] = (pair.Type{Count: count, Oriented: s.ellipsoids}); s.ellipsoids && count > 0 {
			types[t].Shape = geom.Vec3(bounds[6*t:])
			types[t].SeveralShapes = types[t].Shape != geom.Vec3(bounds[6*t+3:]).Scale(-1)
		}
	}
	return types
}
