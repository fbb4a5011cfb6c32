package frame

import "github.com/lmp-go/lmp-go/geom"

// Turn returns the rotation that takes the first two axes to x and y, which are orthogonal unit vectors.
func Turn(x, y geom.Vec3) geom.Quat {
	z := x.Cross(y)
	// Each row is 4 q times one of its components; the longest is the most accurate.
	rows := []geom.Quat{
		{1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]},
		{y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]},
		{z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]},
		{x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]},
	}
	best := 0
	for k := range rows {
		if rows[k][k] > rows[best][best] {
			best = k
		}
	}
	return rows[best].Normalized()
}

// Undo returns the opposite rotation.
func Undo(q geom.Quat) geom.Quat { return geom.Quat{q[0], -q[1], -q[2], -q[3]} }
