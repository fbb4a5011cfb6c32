package script

import (
	"fmt"
	"strings"
)

// Spell makes the words of a command from text, numbers and slices of them. It keeps every digit.
func Spell(values ...any) []string {
	return strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprintln(values...)))
}

// LackedStyle refuses the style of a potential, such as a pair or a bond. It lists ours, unless LAMMPS has the name.
func LackedStyle(catalog, name string, known []string) *Unsupported {
	e := &Unsupported{What: "style", Word: name, Known: known, Catalog: catalog}
	if !e.InLAMMPS() {
		e.What, e.Advice = catalog+" style", "There are "+strings.Join(known, ", ")
	}
	return e
}
