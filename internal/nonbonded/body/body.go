// Package body knows the symmetry of a particle type under an oriented pair style.
package body

import "github.com/lmp-go/lmp-go/geom"

// Body has values along its three axes.
type Body struct{ SemiAxes, Wells geom.Vec3 }

func symmetricAbout(v geom.Vec3, axis int) bool { return v[(axis+1)%3] == v[(axis+2)%3] }

// UniqueAxis is the one component that differs from the other two, or -1.
func UniqueAxis(v geom.Vec3) int {
	for axis := range v {
		if symmetricAbout(v, axis) && v[axis] != v[(axis+1)%3] {
			return axis
		}
	}
	return -1
}

// Turns reports whether the body feels torque about one of its axes.
func (b Body) Turns(axis int) bool {
	return !symmetricAbout(b.SemiAxes, axis) || !symmetricAbout(b.Wells, axis)
}

// IsSphere reports whether it feels none.
func (b Body) IsSphere() bool { return !b.Turns(0) && !b.Turns(1) }
