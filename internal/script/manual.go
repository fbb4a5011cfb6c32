package script

import (
	"slices"
	"strings"
)

// Manual is what the reference says of a command or a style. Text in single quotes is code.
type Manual struct {
	Syntax   string // starts with the name, or with several joined by |
	Help     string
	Keywords Keywords
	Example  string
}

// Keywords each have their syntax, their default and their meaning. Args reads a default as it would the
// script's words, unless that is empty or in parentheses.
type Keywords [][3]string

// NoEffect is the meaning of a keyword that tunes something that lmp-go does not have.
const NoEffect = "no effect"

// Names are those at the start of a syntax.
func Names(syntax string) []string {
	first, _, _ := strings.Cut(syntax, " ")
	return strings.Split(first, "|")
}

// Style is the one description of a style of fix, compute or dump: New makes a T from a definition D.
type Style[D, T any] struct {
	Syntax   string
	Help     string
	Keywords Keywords
	Example  string // the words from the style's name on
	New      func(D) T
}

// Manual is without the words that come before the style.
func (s Style[D, T]) Manual() Manual { return Manual{s.Syntax, s.Help, s.Keywords, s.Example} }

// Find returns the style that has a name. The catalog is as in Unsupported.
func Find[S interface{ Manual() Manual }](styles []S, catalog, name string) (found S, _ error) {
	var known []string
	for _, style := range styles {
		names := Names(style.Manual().Syntax)
		if slices.Contains(names, name) {
			return style, nil
		}
		known = append(known, names...)
	}
	return found, &Unsupported{What: "style", Word: name, Known: known, Catalog: catalog}
}

// Manuals lists those of some styles.
func Manuals[S interface{ Manual() Manual }](styles []S) (manuals []Manual) {
	for _, style := range styles {
		manuals = append(manuals, style.Manual())
	}
	return manuals
}

// Of completes the manual of one of a command's styles, with the words that come before the style.
func (m Manual) Of(style Manual) Manual {
	syntax := strings.Fields(m.Syntax)
	before := max(1, slices.Index(syntax, "STYLE"))
	style.Syntax = strings.Join(syntax[:before], " ") + " " + style.Syntax
	style.Example = strings.Join(strings.Fields(m.Example)[:before], " ") + " " + style.Example
	return style
}

// Manual lets Find search manuals.
func (m Manual) Manual() Manual { return m }
