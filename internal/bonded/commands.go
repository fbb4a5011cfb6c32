package bonded

import (
	"maps"
	"slices"

	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Commands choose the styles. They ask whether the atom style has molecules, since there may be no box yet.
func (f *Forces) Commands(molecules func() bool) []lookup.Command {
	all := []lookup.Command{{
		Syntax: "improper_style none", Example: "none", When: lookup.AnyTime, Help: "There are no impropers.",
		Run: func(a lookup.Args) { a.ChoiceAmong("improper", "none") },
	}}
	for _, k := range Kinds() {
		example := descriptors(k)[0]
		all = append(all, lookup.Command{
			Syntax: k.String() + "_style STYLE [nocoeff]", Example: example.name, When: lookup.AnyTime,
			Help: "Chooses a style, or 'none', and forgets the coefficients.", Styles: Manuals(k),
			Run: func(a lookup.Args) { f.choose(k, a, molecules()) },
		}, lookup.Command{
			Syntax: k.String() + "_coeff TYPES ARGS", Example: "* " + example.example,
			Help: "Sets the coefficients of '" + k.String() + "_style'.",
			Run: func(a lookup.Args) {
				first, last := a.TypeRange(k.TypeKind())
				words := a.Until()
				for t := first; t <= last; t++ {
					f.style(k).set(t, words)
				}
			},
		})
	}
	return all
}

func names(k Kind) (list []string) {
	for _, d := range descriptors(k) {
		list = append(list, d.name)
	}
	return list
}

func (f *Forces) choose(k Kind, a lookup.Args, molecules bool) {
	name := a.StyleName()
	at := slices.Index(names(k), name)
	f.Styles[k] = nil
	switch {
	case name == "none":
		return
	case !molecules:
		script.Refuse("this needs an atom style with molecules, defined before it")
	case at < 0:
		script.Check(script.LackedStyle(k.String(), name, names(k)))
	}
	d := descriptors(k)[at]
	noCoeff := d.resolve == nil && a.Accept("nocoeff")
	f.Styles[k] = &Style{descriptor: d, Coefficients: map[int][]float64{}, kind: k, noCoeff: noCoeff}
}

func (f *Forces) style(k Kind) *Style {
	if f.Styles[k] == nil {
		script.Refuse("no %s_style is defined yet", k)
	}
	return f.Styles[k]
}

// SetFromFile takes a line of a data file's coefficients, and the style that its section names, if any.
func (f *Forces) SetFromFile(k Kind, style string, linkType int, words []string) error {
	return script.Catch(func() {
		s := f.style(k)
		if !s.noCoeff && style != s.name && slices.Contains(names(k), style) {
			script.Refuse("these coefficients are for %s_style %s, not %s; add nocoeff to skip them", k, style, s.name)
		}
		s.set(linkType, words)
	})
}

// Section has a data file's lines, each with its type first. There are none unless every type is set.
func (f *Forces) Section(k Kind) (style string, lines [][]float64) {
	s := f.Styles[k]
	if s == nil || len(s.Coefficients) == 0 || len(s.Coefficients) < f.system.LinkTypes[k] {
		return "", nil
	}
	for t := 1; t <= f.system.LinkTypes[k]; t++ {
		lines = append(lines, append([]float64{float64(t)}, s.Coefficients[t]...))
	}
	return s.name, lines
}

// RestartCommands would set up the same styles again. Files hold their text, so it must not change.
func (f *Forces) RestartCommands() (commands [][]string) {
	for _, s := range f.Styles {
		if s == nil {
			continue
		}
		commands = append(commands, script.Spell(s.kind.String()+"_style", s.name))
		for _, t := range slices.Sorted(maps.Keys(s.Coefficients)) {
			commands = append(commands, script.Spell(s.kind.String()+"_coeff", t, s.Coefficients[t]))
		}
	}
	return commands
}
