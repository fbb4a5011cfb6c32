package spelling

import (
	_ "embed"
	"slices"
	"strings"
)

// lammpsNames has lines of a kind and some names, as lmp -h lists them.
//
//go:embed lammps.txt
var lammpsNames string

// InLAMMPS reports whether LAMMPS has a name among those of a kind, such as command, fix or pair.
func InLAMMPS(kind, name string) bool {
	for line := range strings.Lines(lammpsNames) {
		if words := strings.Fields(line); words[0] == kind && slices.Contains(words[1:], name) {
			return true
		}
	}
	return false
}
