package geom_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lmp-go/lmp-go/geom"
)

func periodic() [3][2]geom.Face {
	p := [2]geom.Face{geom.Periodic, geom.Periodic}
	return [3][2]geom.Face{p, p, p}
}

func Example() {
	box := geom.Box{Hi: geom.Vec3{10, 10, 10}, Faces: periodic(), Dimension: 3}
	fmt.Println(box.Wrap(geom.Vec3{12, -1, 5}, geom.Image{}))
	// Output: [2 9 5] [1 -1 0]
}

func TestWrapInATiltedBoxIsUndoneByUnwrap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	lo, hi := geom.Vec3{-1, 2, 3}, geom.Vec3{4, 9, 7}
	box := geom.Box{Lo: lo, Hi: hi, Tilt: geom.Vec3{2, -1, 3}, Faces: periodic(), Dimension: 3}
	for range 200 {
		x := geom.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Scale(30)
		wrapped, image := box.Wrap(x, geom.Image{})
		s := box.Fractional(wrapped)
		if min(s[0], s[1], s[2]) < 0 || max(s[0], s[1], s[2]) >= 1 || box.Unwrap(wrapped, image).Sub(x).Norm() > 1e-12 {
			t.Fatalf("%v wraps to %v, %v", x, wrapped, image)
		}
	}
}

func TestQuarterTurnsCompose(t *testing.T) {
	aboutZ, aboutX := geom.AxisAngle(geom.Vec3{0, 0, 2}, math.Pi/2), geom.AxisAngle(geom.Vec3{1, 0, 0}, math.Pi/2)
	if got := aboutX.Mul(aboutZ).Rotate(geom.Vec3{1, 0, 0}); got.Sub(geom.Vec3{0, 0, 1}).Norm() > 1e-15 {
		t.Errorf("x turns to %v, want z", got)
	}
}
