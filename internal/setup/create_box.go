package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/bonded"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/setup/region"
)

// MostTypes keeps the tables for each pair of atom types under a gigabyte.
const MostTypes = 2000

func createBoxCommand(host Host) lookup.Command {
	return lookup.Command{
		Syntax: "create_box TYPES REGION", Example: "2 slab", When: lookup.BeforeBox, Keywords: LinkKeywords(""),
		Help: "Makes the box around a region, for up to 2000 types, and opens the device. A prism makes it triclinic.",
		Run: func(a lookup.Args) {
			types, r := a.IntWithin(1, MostTypes), presentRegion(a)
			var linkTypes [bonded.KindCount]int
			a.Keywords(LinkReaders(a.Args, "", &linkTypes))
			if !r.Bounded {
				script.Refuse("the region has no bounds")
			}
			host.MakeBox(*cmp.Or(r.Cell, &geom.Box{Lo: r.Lo, Hi: r.Hi}), types)
			a.System.LinkTypes = linkTypes
		},
	}
}

// LinkKeywords reserve room for links. The prefix goes before those for types.
func LinkKeywords(prefix string) (keywords script.Keywords) {
	for _, k := range system.TypeKinds()[1:] {
		keywords = append(keywords, [3]string{prefix + k.String() + "/types N", "0", "room for so many types"})
	}
	for _, name := range []string{"bond", "angle", "dihedral", "improper", "special"} {
		keywords = append(keywords, [3]string{"extra/" + name + "/per/atom N", "", script.NoEffect})
	}
	return keywords
}

// LinkReaders go with LinkKeywords.
func LinkReaders(a *script.Args, prefix string, types *[bonded.KindCount]int) script.Readers {
	readers := script.Readers{}
	for k, keyword := range LinkKeywords(prefix) {
		read := func() { a.AtLeast(0) }
		if k < len(types) {
			read = func() { types[k] = a.IntWithin(0, bonded.MostTypes) }
		}
		readers[script.Names(keyword[0])[0]] = read
	}
	return readers
}

// CheckBox refuses one that cannot be simulated.
func CheckBox(box *geom.Box) {
	l := box.Lengths()
	if slices.Min(l[:]) <= 0 || slices.Max(l[:]) >= region.Far {
		script.Refuse("the box must have a positive, finite length along each axis")
	}
	isFlat := box.IsPeriodic(2) && box.Lo[2] <= 0 && box.Hi[2] > 0 && box.Tilt[1] == 0 && box.Tilt[2] == 0
	if box.Dimension == 2 && !isFlat {
		script.Refuse("a 2d box must be periodic in z, with z = 0 inside it, and with no xz or yz tilt")
	}
}

// ReadFaces reads the three words of a boundary.
func ReadFaces(a *script.Args) (faces [3][2]geom.Face) {
	for axis := range faces {
		word := a.Word()
		if word != "p" && word != "pp" && (word == "" || len(word) > 2 || strings.Trim(word, "fsm") != "") {
			script.Refuse("%q is not p, or one or two of f, s and m", word)
		}
		faces[axis] = [2]geom.Face{geom.Face(word[0]), geom.Face(word[len(word)-1])}
	}
	return faces
}
