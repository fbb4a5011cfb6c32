package setup

import (
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

func (s *State) groupCommand(host Host) lookup.Command {
	return lookup.Command{
		Syntax: "group ID STYLE ARGS", Example: "inside region slab",
		Help: `Adds particles to one of up to 32 groups. Styles: 'type', 'id' and 'molecule' (a list, 'A:B[:C]', a
comparison, or '<> A B'), 'include molecule', 'region', 'variable', 'union', 'intersect', 'subtract', 'empty', 'clear'
and 'delete'. 'dynamic PARENT', which alone has keywords, chooses the members anew during runs, until 'static'.`,
		Keywords: script.Keywords{
			{"region ID", "", "members must lie in the region"},
			{"var NAME", "", "this atom-style variable must not be zero for them"},
			{"every N", "1", "the steps between choices"},
		},
		Run: func(a lookup.Args) { s.group(a, host) },
	}
}

func (s *State) group(a lookup.Args, host Host) {
	sys, name := a.System, a.Word()
	style := a.Choice("type", "id", "molecule", "include", "region", "variable", "union", "intersect", "subtract",
		"empty", "clear", "delete", "dynamic", "static")
	switch style {
	case "include":
		a.Choice("molecule")
		script.Must(a.PerAtom("mol"))
		bit := script.Must(sys.Groups.Find(name))
		for _, i := range wholeMolecules(sys, sys.MemberRows(bit)) {
			sys.Atoms.Groups.Edit()[i] |= int32(bit)
		}
	case "dynamic":
		s.makeDynamic(a, name)
	case "static":
		s.makeStatic(sys, script.Must(sys.Groups.Find(name)))
	case "clear", "delete":
		bit := script.Must(sys.Groups.Find(name))
		if bit == system.All {
			script.Refuse("the group all cannot be changed")
		}
		if style == "delete" {
			if host.UsesGroup(bit) || s.isParent(bit) {
				script.Refuse("a fix, compute, dump or dynamic group still uses the group %s", name)
			}
			sys.Groups.Forget(name)
		}
		s.makeStatic(sys, bit)
		groups := sys.Atoms.Groups.Edit()
		for i := range groups {
			groups[i] &^= int32(bit)
		}
	default:
		addMembers(a.Scope, name, memberTest(a, style))
	}
}

func addMembers(s *lookup.Scope, name string, joins func(i int) bool) {
	bit, groups := script.Must(s.System.Groups.Define(name)), s.System.Atoms.Groups.Edit()
	if s.System.Groups.Dynamic&bit != 0 {
		script.Refuse("the group %s is dynamic, and chooses its own members", name)
	}
	for i := range groups {
		if joins(i) {
			groups[i] |= int32(bit)
		}
	}
	s.Log.Printf("%d atoms in group %s\n", s.System.Size(bit), name)
}

func staticGroup(a lookup.Args) system.Group {
	name, g := a.Peek(), a.NextGroup()
	if a.System.Groups.Dynamic&g != 0 {
		script.Refuse("the dynamic group %s cannot define another group", name)
	}
	return g
}

// memberTest reads the arguments of a style of group.
func memberTest(a lookup.Args, style string) func(i int) bool {
	switch style {
	case "type", "id", "molecule":
		for k := 0; style == "type" && k < len(a.Words); k++ {
			a.Words[k] = a.Over(a.Words[k]).Numbered(system.AtomType).Peek()
		}
		value, matches := script.Must(a.PerAtom(strings.TrimSuffix(style, "ecule"))).Int(), numberTest(a.Args)
		return func(i int) bool { return matches(value(i)) }
	case "region":
		inside, x := presentRegion(a).In(a.System.Box), a.System.Atoms.X.Read()
		return func(i int) bool { return inside(x[i]) }
	case "variable":
		value := script.Must(a.PerAtom("v_" + a.Word())).AsFloat()
		return func(i int) bool { return value(i) != 0 }
	case "empty":
		return func(int) bool { return false }
	}
	first, rest, groups := int32(staticGroup(a)), int32(0), a.System.Atoms.Groups.Read()
	for a.More() {
		rest |= int32(staticGroup(a))
	}
	return map[string]func(i int) bool{
		"union":     func(i int) bool { return groups[i]&(first|rest) != 0 },
		"intersect": func(i int) bool { return groups[i]&(first|rest) == first|rest },
		"subtract":  func(i int) bool { return groups[i]&first != 0 && groups[i]&rest == 0 },
	}[style]
}

// numberTest reads a comparison, or a list of numbers and sequences.
func numberTest(a *script.Args) func(int64) bool {
	if a.Accept("<>") {
		a.Words = []string{a.Word() + ":" + a.Word() + strings.Join(a.Words, " ")}
	}
	if strings.ContainsAny(a.Peek(), "<>=") {
		passes, limit := a.Comparison(), a.Float()
		return func(n int64) bool { return passes(float64(n), limit) }
	}
	type sequence struct{ first, last, stride int64 }
	var sequences []sequence
	listed := map[int64]bool{}
	for first := true; first || a.More(); first = false {
		parts := a.Over(strings.Split(a.Word(), ":")...)
		q := sequence{first: parts.Int64Within(0, math.MaxInt64), stride: 1}
		if !parts.More() {
			listed[q.first] = true
			continue
		}
		q.last = parts.Int64Within(q.first, math.MaxInt64)
		if parts.More() {
			q.stride = parts.Int64Within(1, math.MaxInt64)
		}
		parts.End()
		sequences = append(sequences, q)
	}
	return func(n int64) bool {
		holds := func(q sequence) bool { return n >= q.first && n <= q.last && (n-q.first)%q.stride == 0 }
		return listed[n] || slices.ContainsFunc(sequences, holds)
	}
}
