package datafile

import (
	"slices"
	"strings"
)

// Layout is an atom style, as data files show it.
type Layout struct {
	Style   string
	Columns []string // under Atoms, before the image flags
	name    string   // with the parts of a hybrid
}

func plainLayouts() map[string]string {
	return map[string]string{"atomic": "", "charge": "q", "ellipsoid": "ellipsoidflag density", "bond": "mol", "angle": "mol", "molecular": "mol", "full": "mol q"}
}

// LayoutOf takes the arguments of atom_style.
func LayoutOf(words []string) Layout {
	l := Layout{Style: words[0], name: strings.Join(words, " "), Columns: strings.Fields("id type x y z")}
	if l.Style != "hybrid" {
		own, molecular := strings.CutPrefix(plainLayouts()[l.Style], "mol")
		if l.Columns = slices.Insert(l.Columns, 2, strings.Fields(own)...); molecular {
			l.Columns = slices.Insert(l.Columns, 1, "mol")
		}
		return l
	}
	for _, style := range words[1:] {
		for column := range strings.FieldsSeq(plainLayouts()[style]) {
			if l.at(column) < 0 {
				l.Columns = append(l.Columns, column)
			}
		}
	}
	return l
}

func (l Layout) at(column string) int { return slices.Index(l.Columns, column) }

// clashes reports whether the style that a file names has other columns.
func (l Layout) clashes(style string) bool {
	if style == "hybrid" {
		return l.Style != style
	}
	words := strings.Fields(style)
	parts := strings.Fields(strings.TrimPrefix(style, "hybrid ")) // OVITO lists them
	known := len(parts) > 0 && (len(words) == 1 || words[0] == "hybrid") &&
		!slices.ContainsFunc(parts, func(part string) bool { _, plain := plainLayouts()[part]; return !plain })
	return known && !slices.Equal(LayoutOf(words).Columns, l.Columns)
}
