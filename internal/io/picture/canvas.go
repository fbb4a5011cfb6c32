// Package picture draws shaded ellipsoids and cylinders in parallel projection.
package picture

import (
	"errors"
	"math"
	"sync/atomic"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/mpi"
)

// Style is what does not depend on the scene.
type Style struct {
	Width, Height int
	Shine         float64 // from 0 to 1
	Smooth        bool    // four samples to a pixel
	Occlusion     float64 // how much hollows are darkened, from 0 to 1
	Background    Color
}

// Camera looks at Centre from polar angle Theta and azimuth Phi, in degrees.
type Camera struct {
	Theta, Phi float64
	Centre, Up geom.Vec3
	Span       float64 // the length that the picture's height covers
}

// Canvas keeps the nearest surface at each sample. A sample has its depth above its colour, so the
// largest is the nearest, and neither the order of drawing nor the number of ranks changes the picture.
type Canvas struct {
	style         Style
	width, height int
	centre        geom.Vec3
	axes          [3]geom.Vec3 // right, up and towards the viewer, in samples for a unit of length
	scale         float64
	samples       []int64 // zero where nothing is drawn
}

// NewCanvas returns an empty one. Several goroutines may draw on it at once.
func NewCanvas(style Style, camera Camera) (*Canvas, error) {
	fine := style.fineness()
	c := &Canvas{style: style, width: style.Width * fine, height: style.Height * fine, centre: camera.Centre}
	sinTheta, cosTheta := math.Sincos(camera.Theta * math.Pi / 180)
	sinPhi, cosPhi := math.Sincos(camera.Phi * math.Pi / 180)
	towards := geom.Vec3{sinTheta * cosPhi, sinTheta * sinPhi, cosTheta}
	right := camera.Up.Cross(towards)
	if right.Norm() < 1e-9*camera.Up.Norm() { // looking along Up: take the limit as Theta nears that
		right = geom.Vec3{-sinPhi, cosPhi, 0}
	}
	c.scale = float64(c.height) / camera.Span
	if !(right.Norm() > 0 && c.scale > 0 && c.scale < math.Inf(1)) {
		return nil, errors.New("the view needs finite angles, a positive zoom and an up that is not zero")
	}
	for k, axis := range []geom.Vec3{right, towards.Cross(right), towards} {
		c.axes[k] = unit(axis).Scale(c.scale)
	}
	c.samples = make([]int64, c.width*c.height)
	return c, nil
}

func (s Style) fineness() int {
	if s.Smooth {
		return 2
	}
	return 1
}

func unit(v geom.Vec3) geom.Vec3 { return v.Scale(1 / v.Norm()) }

func (c *Canvas) project(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{c.axes[0].Dot(v), c.axes[1].Dot(v), c.axes[2].Dot(v)}
}

// quadric is the surface p·Ap = 1, as the rows of A.
type quadric [3]geom.Vec3

func (q *quadric) add(weight float64, v geom.Vec3) {
	for k := range q {
		q[k] = q[k].Add(v.Scale(weight * v[k]))
	}
}

// Ellipsoid draws one, unless it is flat.
func (c *Canvas) Ellipsoid(centre, semiAxes geom.Vec3, orientation geom.Quat, color Color) {
	var q quadric
	var extent geom.Vec3
	for k, length := range semiAxes {
		if !(length > 0) {
			return
		}
		var body geom.Vec3
		body[k] = length
		axis := c.project(orientation.Rotate(body))
		q.add(1/(axis.Dot(axis)*axis.Dot(axis)), axis)
		extent = extent.Add(axis.Mul(axis))
	}
	c.cast(q, c.project(centre.Sub(c.centre)), math.Sqrt(extent[0]), math.Sqrt(extent[1]), geom.Vec3{}, color)
}

// Sphere draws one.
func (c *Canvas) Sphere(centre geom.Vec3, diameter float64, color Color) {
	c.Ellipsoid(centre, geom.Vec3{1, 1, 1}.Scale(diameter/2), geom.Identity(), color)
}

// Cylinder draws one with open ends.
func (c *Canvas) Cylinder(from, to geom.Vec3, diameter float64, color Color) {
	half, radius := c.project(to.Sub(from)).Scale(0.5), c.scale*diameter/2
	if !(radius > 0 && half.Norm() > 0) {
		return
	}
	curvature := 1 / (radius * radius)
	q := quadric{{curvature, 0, 0}, {0, curvature, 0}, {0, 0, curvature}}
	q.add(-curvature, unit(half))
	if q[2][2] > 1e-9*curvature { // seen end on, it has no area
		middle := c.project(from.Sub(c.centre)).Add(half)
		c.cast(q, middle, math.Abs(half[0])+radius, math.Abs(half[1])+radius, half.Scale(1/half.Dot(half)), color)
	}
}

// cast draws the front of a quadric about a point, within reachX and reachY of it, where |p·slab| <= 1.
func (c *Canvas) cast(q quadric, at geom.Vec3, reachX, reachY float64, slab geom.Vec3, color Color) {
	midX, midY := at[0]+float64(c.width-1)/2, float64(c.height-1)/2-at[1]
	left, right := max(0, math.Ceil(midX-reachX)), min(float64(c.width-1), midX+reachX)
	top, bottom := max(0, math.Ceil(midY-reachY)), min(float64(c.height-1), midY+reachY)
	for row := top; row <= bottom; row++ {
		for column := left; column <= right; column++ {
			x, y := column-midX, midY-row
			b := q[2][0]*x + q[2][1]*y
			discriminant := b*b - q[2][2]*(q[0][0]*x*x+2*q[0][1]*x*y+q[1][1]*y*y-1)
			if !(discriminant >= 0) {
				continue
			}
			p := geom.Vec3{x, y, (math.Sqrt(discriminant) - b) / q[2][2]}
			sample, value := &c.samples[int(row)*c.width+int(column)], packDepth(at[2]+p[2])
			if math.Abs(p.Dot(slab)) > 1 || value|colorBits < atomic.LoadInt64(sample) {
				continue
			}
			value |= c.shade(color, unit(geom.Vec3{q[0].Dot(p), q[1].Dot(p), q[2].Dot(p)})).pack()
			for old := int64(0); old < value && !atomic.CompareAndSwapInt64(sample, old, value); {
				old = atomic.LoadInt64(sample)
			}
		}
	}
}

// shade lights a surface from the upper left, and faintly from the right.
func (c *Canvas) shade(color Color, normal geom.Vec3) Color {
	key, fill, halfway := geom.Vec3{-0.36, 0.48, 0.8}, geom.Vec3{0.8, 0, 0.6}, geom.Vec3{-0.1897, 0.253, 0.9487}
	gloss := max(0, normal.Dot(halfway))
	for range 6 {
		gloss *= gloss
	}
	lit := color.Scale(0.2 + 0.75*max(0, normal.Dot(key)) + 0.15*max(0, normal.Dot(fill)))
	return Color{lit.Add(geom.Vec3{1, 1, 1}.Scale(0.6 * c.style.Shine * gloss))}
}

// A sample counts depth in 256ths of its width, from far behind any scene.
const (
	colorBits = 1<<24 - 1
	depthUnit = 1.0 / 256
	midDepth  = 1 << 38
)

func packDepth(z float64) int64 { return int64(max(1, min(2*midDepth-1, z/depthUnit+midDepth))) << 24 }

func depthOf(sample int64) float64 { return float64(sample>>24-midDepth) * depthUnit }

// Merge adds what the other ranks have drawn. It is collective.
func (c *Canvas) Merge(comm *mpi.Comm) { comm.MaxInts(c.samples) }
