// Package geom has vectors, quaternions and the simulation box.
//
// Products are wrapped in float64() where a result may seed a random stream: that stops the compiler
// from fusing them, so positions have the same bits on every processor.
package geom

import "math"

// Vec3 is a point or a direction.
type Vec3 [3]float64

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Scale returns s a.
func (a Vec3) Scale(s float64) Vec3 { return a.Mul(Vec3{s, s, s}) }

// Mul multiplies axis by axis.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float64(a[0] * b[0]), float64(a[1] * b[1]), float64(a[2] * b[2])}
}

// Dot returns a · b.
func (a Vec3) Dot(b Vec3) float64 {
	p := a.Mul(b)
	return p[0] + p[1] + p[2]
}

// Cross returns a × b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// Norm is the length.
func (a Vec3) Norm() float64 { return math.Sqrt(a.Dot(a)) }

// Quat is a rotation from body axes to lab axes, as (w, i, j, k).
type Quat [4]float64

// Identity is no rotation.
func Identity() Quat { return Quat{1, 0, 0, 0} }

// AxisAngle is a right-handed rotation about axis, by an angle in radians.
func AxisAngle(axis Vec3, angle float64) Quat {
	sin, cos := math.Sincos(angle / 2)
	v := axis.Scale(sin / axis.Norm())
	return Quat{cos, v[0], v[1], v[2]}
}

// Normalized returns q at unit length.
func (q Quat) Normalized() Quat {
	s := 1 / math.Sqrt(q[0]*q[0]+q[1]*q[1]+q[2]*q[2]+q[3]*q[3])
	return Quat{s * q[0], s * q[1], s * q[2], s * q[3]}
}

// Mul returns the rotation p followed by q.
func (q Quat) Mul(p Quat) Quat {
	a, b := Vec3(q[1:]), Vec3(p[1:])
	v := b.Scale(q[0]).Add(a.Scale(p[0])).Add(a.Cross(b))
	return Quat{q[0]*p[0] - a.Dot(b), v[0], v[1], v[2]}
}

// Rotate turns v from body axes to lab axes.
func (q Quat) Rotate(v Vec3) Vec3 {
	t := Vec3(q[1:]).Cross(v).Scale(2)
	return v.Add(t.Scale(q[0])).Add(Vec3(q[1:]).Cross(t))
}
