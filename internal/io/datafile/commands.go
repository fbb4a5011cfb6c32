// Package datafile reads and writes LAMMPS data files.
package datafile

import (
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/nonbonded"
)

// Host is what only the interpreter can do. It fails with script.Refuse.
type Host interface {
	AtomStyle() system.AtomStyle // even before there is a box
	MakeBox(box geom.Box, types int)
	Settle() // wraps the particles into the box, and moves them to their owners
}

type commands struct {
	host   Host
	pairs  *nonbonded.Pairs
	forces *bonded.Forces
}

// Commands are read_data and write_data.
func Commands(host Host, pairs *nonbonded.Pairs, forces *bonded.Forces) []lookup.Command {
	c := commands{host, pairs, forces}
	return []lookup.Command{c.readCommand(), c.writeCommand()}
}
