package command

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/datafile"
	"github.com/lmp-go/lmp-go/internal/pairing"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/pair"
)

var errNoPairStyle = errors.New("no pair_style is defined yet")

func pairCommands() []command {
	return []command{
		{"pair_style STYLE ARGS", anyTime, pairStyle, `'gayberne GAMMA UPSILON MU CUTOFF', 'lj/cut CUTOFF', 'lj/expand CUTOFF', 'soft CUTOFF', 'zero CUTOFF [nocoeff]' or 'none'.
With charges: 'coul/cut CUTOFF', 'coul/debye KAPPA CUTOFF', 'coul/dsf ALPHA CUTOFF', and 'lj/cut/coul/cut', 'lj/cut/coul/debye' and 'lj/cut/coul/dsf',
which take the same and then an optional cutoff for the charges; 'lj/cut/tip4p/cut OTYPE HTYPE BTYPE ATYPE QDIST CUTOFF [CUTOFF]'.
'hybrid' and 'hybrid/overlay' take several styles, each with its arguments.`},
		{"pair_coeff I J ARGS", afterBox, pairCoeff, `For 'gayberne': 'EPSILON SIGMA EIA EIB EIC EJA EJB EJC [CUTOFF]'. Well depths belong to a type: the last three given win, and '0 0 0' leaves them unchanged.
For the 'lj/cut' styles: 'EPSILON SIGMA [CUTOFF]...'. For 'lj/expand': 'EPSILON SIGMA DELTA [CUTOFF]'. For 'soft': 'A [CUTOFF]'. For the others: '[CUTOFF]'.
Under a hybrid style, the name of a style comes first, with its number if it is listed twice, or 'none'.`},
		{"pair_modify [pair STYLE [N]] KEYWORD VALUE...", anyTime, pairModify, `'mix geometric|arithmetic|sixthpower', 'shift yes|no', 'tail yes|no', 'compute yes', and after 'pair STYLE', 'special lj|coul|lj/coul W2 W3 W4'.
Under 'gayberne', only pairs of spheres are shifted, and 'tail' adds nothing. 'table' and 'tabinner' have no effect.`},
		{"pair_write I J N r|rsq INNER OUTER FILE KEYWORD [QI QJ]", afterBox, pairWrite, `Appends a table of energy and force to a file. It is not for 'gayberne'.`},
		{"dielectric VALUE", anyTime, func(s *Session, a *args) { s.dielectric = a.positive() }, `Divides the forces between charges.`},
		{"kspace_style none", anyTime, func(_ *Session, a *args) {
			if word := a.word(); word != "none" {
				refuse("%s is unsupported, as are all long-range solvers. Use pair_style lj/cut/coul/dsf or lj/cut/coul/cut, or overlay coul/dsf, coul/debye or coul/cut", word)
			}
		}, `There are no long-range solvers; the 'dsf' pair styles come closest.`},
	}
}

func pairStyle(s *Session, a *args) {
	name, words := s.style(a), a.until()
	for k, word := range words {
		words[k] = s.style(&args{words: []string{word}})
	}
	if at := slices.Index(append([]string{name}, words...), "lj/cut/tip4p/cut"); at >= 0 && at+4 < len(words) && s.system != nil {
		for k, kind := range []system.TypeKind{system.AtomType, system.AtomType, system.BondType, system.AngleType} {
			words[at+k] = s.numbered(kind, &args{words: words[at+k:]}).word()
		}
	}
	s.pair = must(pairing.Define(s.pair, name, words))
}

func (s *Session) existingPairStyle() *pairing.Choice {
	if s.pair == nil {
		check(errNoPairStyle)
	}
	return s.pair
}

// typePairs reads two ranges of types, and returns the pairs i <= j in them.
func (s *Session) typePairs(a *args) (pairs [][2]int) {
	iFirst, iLast := s.typeRange(system.AtomType, a)
	jFirst, jLast := s.typeRange(system.AtomType, a)
	if iFirst == iLast && jFirst == jLast && iFirst > jFirst {
		iFirst, iLast, jFirst, jLast = jFirst, jLast, iFirst, iLast
	}
	if iFirst > jLast {
		refuse("the ranges hold no pair of types with I <= J")
	}
	for i := iFirst; i <= iLast; i++ {
		for j := max(i, jFirst); j <= jLast; j++ {
			pairs = append(pairs, [2]int{int(i), int(j)})
		}
	}
	return pairs
}

func pairCoeff(s *Session, a *args) {
	s.existingPairStyle()
	pairs := s.typePairs(a)
	if a.more() {
		a.words[0] = s.style(&args{words: a.words[:1]})
	}
	check(s.setPairs(pairs, a.until()))
}

func pairModify(s *Session, a *args) {
	parts, rules := s.existingPairStyle().Parts, pairing.MixingRules()
	known := map[string]func(){}
	each := func(change func(p *pairing.Part)) {
		for _, p := range parts {
			change(p)
		}
	}
	if a.accept("pair") {
		a.words = slices.Insert(a.words, 0, s.style(a))
		part, rest, err := s.pair.Find(a.words)
		check(err)
		parts, a.words = []*pairing.Part{part}, rest
		known["special"] = func() {
			kind, weights := a.choice("lj", "coul", "lj/coul"), readWeights(a)
			if kind != "coul" {
				part.SpecialLJ = &weights
			}
			if kind != "lj" {
				part.SpecialCoulomb = &weights
			}
		}
	}
	known["mix"] = func() {
		rule := pair.Mixing(slices.Index(rules, a.choice(rules...)))
		each(func(p *pairing.Part) { p.Modifiers.Mix = rule })
	}
	known["shift"] = func() { on := a.flag(); each(func(p *pairing.Part) { p.Modifiers.Shift = on }) }
	known["tail"] = func() { on := a.flag(); each(func(p *pairing.Part) { p.Modifiers.Tail = on }) }
	known["compute"], known["table"], known["tabinner"] = func() { a.choice("yes") }, func() { a.atLeast(0) }, func() { a.nonNegative() }
	a.keywords(known)
}

func readWeights(a *args) [3]float64 {
	return [3]float64{a.floatUpTo(1), a.floatUpTo(1), a.floatUpTo(1)}
}

func (s *Session) setPairFromFile(style string, i, j int, words []string) error {
	if s.pair == nil {
		return fmt.Errorf("%w; define it before read_data, or add nocoeff", errNoPairStyle)
	}
	if written, _, _ := strings.Cut(style, "/gpu"); slices.Contains(pair.Names(), written) && written != s.pair.Name && !s.pair.Parts[0].IgnoresCoefficients {
		return fmt.Errorf("these coefficients are for pair_style %s, not %s; add nocoeff to skip them", written, s.pair.Name)
	}
	return s.setPairs([][2]int{{i, j}}, words)
}

// pairSection gives the coefficients for a data file: of pairs "ii", of pairs "ij", or none.
func (s *Session) pairSection(pairs string) (section datafile.Coefficients) {
	if s.pair == nil || pairs == "" || s.pair.IsHybrid() {
		return section
	}
	part := s.pair.Parts[0]
	section.Title = map[string]string{"ii": "Pair", "ij": "PairIJ"}[pairs] + " Coeffs # " + s.pair.Name
	for i := 1; i <= s.system.Atoms.Types(); i++ {
		for j := i; j <= s.system.Atoms.Types() && (j == i || pairs == "ij"); j++ {
			values := must(part.Style.Coefficients(i, j, part.Modifiers))
			switch {
			case pairs == "ij":
				values = append([]float64{float64(j)}, values...)
			case strings.HasPrefix(part.Name, "lj/cut"):
				values = values[:2]
			default:
				values = values[:max(0, len(values)-1)]
			}
			section.Lines = append(section.Lines, append([]float64{float64(i)}, values...))
		}
	}
	return section
}

func (s *Session) pairSetting() pairing.Setting {
	return pairing.Setting{Types: s.describeTypes(), Dimension: s.dimension, Coulomb: s.units.Coulomb / s.dielectric, Special: s.special}
}

func (s *Session) potential() *pair.Potential {
	if s.pair == nil {
		return pair.None(s.system.Atoms.Types())
	}
	return must(s.pair.Potential(s.pairSetting()))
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
		if types[t] = (pair.Type{Count: count, Oriented: s.ellipsoids, Charged: s.charges}); s.ellipsoids && count > 0 {
			types[t].Shape = geom.Vec3(bounds[6*t:])
			types[t].SeveralShapes = types[t].Shape != geom.Vec3(bounds[6*t+3:]).Scale(-1)
		}
	}
	return types
}

// forceFieldCommands would set up the present potentials again.
func (s *Session) forceFieldCommands() [][]string {
	commands := append(s.linkCommands(), []string{"dielectric", fmt.Sprint(s.dielectric)})
	if s.pair != nil {
		commands = append(commands, must(s.pair.Commands())...)
	}
	return commands
}
