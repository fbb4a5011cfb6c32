package command

import (
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/system"
)

func groupCommands() []command {
	return []command{
		{"group ID STYLE ARGS", afterBox, group, `Adds particles to one of up to 32 groups. Styles: 'type', 'id' and 'molecule' (a list, 'A:B[:C]', a comparison, or '<> A B'),
'include molecule', 'region', 'variable', 'union', 'intersect', 'subtract', 'empty', 'clear' and 'delete'.
'dynamic PARENT [region ID] [var NAME] [every N]' chooses the members anew during runs, until 'static'.`},
	}
}

func (s *Session) group(a *args) system.Group { return must(s.system.Groups.Find(a.word())) }

func (s *Session) staticGroup(a *args) system.Group {
	name, g := a.peek(), s.group(a)
	if s.system.Groups.Dynamic&g != 0 {
		refuse("the dynamic group %s cannot define another group", name)
	}
	return g
}

func group(s *Session, a *args) {
	sys, name := s.system, a.word()
	style := a.choice("type", "id", "molecule", "include", "region", "variable", "union", "intersect", "subtract", "empty", "clear", "delete", "dynamic", "static")
	if style == "include" {
		a.choice("molecule")
		must(s.scope.PerAtom("mol"))
		bit := must(sys.Groups.Find(name))
		for _, i := range s.wholeMolecules(sys.MemberRows(bit)) {
			sys.Atoms.Groups.Edit()[i] |= int32(bit)
		}
		return
	}
	if style == "dynamic" {
		s.makeDynamic(name, a)
		return
	}
	if style == "static" {
		s.makeStatic(must(sys.Groups.Find(name)))
		return
	}
	if style == "clear" || style == "delete" {
		s.emptyGroup(name, style == "delete")
		return
	}
	joins := s.groupTest(style, a)
	bit, groups := must(sys.Groups.Define(name)), sys.Atoms.Groups.Edit()
	if sys.Groups.Dynamic&bit != 0 {
		refuse("the group %s is dynamic, and chooses its own members", name)
	}
	for i := range groups {
		if joins(i) {
			groups[i] |= int32(bit)
		}
	}
	s.log.Printf("%d atoms in group %s\n", sys.Size(bit), name)
}

func (s *Session) emptyGroup(name string, forget bool) {
	bit := must(s.system.Groups.Find(name))
	if bit == system.All {
		refuse("the group all cannot be changed")
	}
	if forget {
		if slices.ContainsFunc(s.fixes, func(f namedFix) bool { return f.group == bit }) || s.computeUses(bit) || s.isParent(bit) ||
			slices.ContainsFunc(s.dumps, func(d *output.Dump) bool { return d.Group == bit }) {
			refuse("a fix, compute, dump or dynamic group still uses the group %s", name)
		}
		s.system.Groups.Forget(name)
	}
	s.makeStatic(bit)
	groups := s.system.Atoms.Groups.Edit()
	for i := range groups {
		groups[i] &^= int32(bit)
	}
}

func (s *Session) groupTest(style string, a *args) func(i int) bool {
	switch style {
	case "type", "id", "molecule":
		for k := 0; style == "type" && k < len(a.words); k++ {
			a.words[k] = s.numbered(system.AtomType, &args{words: a.words[k:]}).peek()
		}
		value, matches := must(s.scope.PerAtom(strings.TrimSuffix(style, "ecule"))).Int(), numberTest(a)
		return func(i int) bool { return matches(value(i)) }
	case "region":
		inside, x := s.inRegion(a.word()), s.system.Atoms.X.Read()
		return func(i int) bool { return inside(x[i]) }
	case "variable":
		value := must(s.scope.PerAtom("v_" + a.word())).AsFloat()
		return func(i int) bool { return value(i) != 0 }
	case "empty":
		return func(int) bool { return false }
	}
	first, rest, groups := int32(s.staticGroup(a)), int32(0), s.system.Atoms.Groups.Read()
	for a.more() {
		rest |= int32(s.staticGroup(a))
	}
	return map[string]func(i int) bool{
		"union":     func(i int) bool { return groups[i]&(first|rest) != 0 },
		"intersect": func(i int) bool { return groups[i]&(first|rest) == first|rest },
		"subtract":  func(i int) bool { return groups[i]&first != 0 && groups[i]&rest == 0 },
	}[style]
}

// numberTest reads a comparison, or a list of numbers and sequences.
func numberTest(a *args) func(int64) bool {
	if a.accept("<>") {
		a.words = []string{a.word() + ":" + a.word() + strings.Join(a.words, " ")}
	}
	if strings.ContainsAny(a.peek(), "<>=") {
		passes := a.comparison()
		return func(n int64) bool { return passes(float64(n)) }
	}
	type sequence struct{ first, last, stride int64 }
	var sequences []sequence
	listed := map[int64]bool{}
	for first := true; first || a.more(); first = false {
		parts := &args{strings.Split(a.word(), ":"), a.syntax}
		q := sequence{first: parts.int64Within(0, math.MaxInt64), stride: 1}
		if !parts.more() {
			listed[q.first] = true
			continue
		}
		if q.last = parts.int64Within(q.first, math.MaxInt64); parts.more() {
			q.stride = parts.int64Within(1, math.MaxInt64)
		}
		parts.end()
		sequences = append(sequences, q)
	}
	return func(n int64) bool {
		return listed[n] || slices.ContainsFunc(sequences, func(q sequence) bool { return n >= q.first && n <= q.last && (n-q.first)%q.stride == 0 })
	}
}
