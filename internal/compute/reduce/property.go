// Package reduce has the computes that pass on per-atom values, or reduce them to one.
package reduce

import (
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/compute/peratom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// Styles are the family's.
func Styles() []compute.Style {
	return append(reduceStyles(), compute.Style{
		Syntax: "property/atom ATTRIBUTE...", Example: "property/atom quatw quati quatj quatk", New: newProperty,
		Help: "Any attribute of 'dump custom'.",
	})
}

func newProperty(d compute.Definition) compute.Compute {
	var attributes []peratom.Attribute
	var outside []float64 // the group: as in LAMMPS, 1 for shapes and quatw
	for attributes == nil || d.More() {
		name := d.Word()
		c, _ := d.System.Column(name)
		attributes = append(attributes, script.Must(peratom.FindAttribute(d.System, name)))
		outside = append(outside, formula.Truth(c.Name == "shape" || name == "quatw"))
	}
	onHost := func(k int) func(int) float64 {
		value := attributes[k].AsFloat()
		if d.Group == system.All {
			return value
		}
		groups := d.System.Atoms.Groups.Read()
		return func(i int) float64 {
			if groups[i]&int32(d.Group) == 0 {
				return outside[k]
			}
			return value(i)
		}
	}
	column := func(k int) formula.Value {
		return peratom.Where(peratom.InGroup(d.System, d.Group), attributes[k].Formula, outside[k])
	}
	return compute.Compute{Width: len(attributes), Steady: true, OnHost: onHost, PerAtom: column}
}
