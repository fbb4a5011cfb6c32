package atom

import (
	"math"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
)

// Packed is the compact copy of positions and orientations that pair kernels read; see packed.h.
type Packed struct {
	Position, Orientation *gpuaccel.Buffer
	// Deprecated: they are for lmp-go's own kernels.
	Charge, Scale *gpuaccel.Buffer // Scale is for pack_position
	Frame         *gpuaccel.Buffer // for separations
	periods       geom.Vec3
	reach         float64
	precision     gpuaccel.Precision
}

func newPacked(d *gpuaccel.Device) Packed {
	return Packed{Position: d.NewBuffer(gpuaccel.PFloat), Orientation: d.NewBuffer(gpuaccel.PFloat),
		Charge: d.NewBuffer(gpuaccel.PFloat), Scale: d.NewBuffer(gpuaccel.Coord), Frame: d.NewBuffer(gpuaccel.PFloat)}
}

// Periods are those that Pack was last given.
func (p Packed) Periods() geom.Vec3 { return p.periods }

// Packed returns the copy that Pack made, which kernels that move particles keep up to date.
func (s *Store) Packed() Packed { return s.packed }

// Pack fills the packed copy, for pairs up to about reach apart. Along an axis with a non-zero
// period, separations are those of the nearest image.
func (s *Store) Pack(periods geom.Vec3, reach float64) {
	p, n := &s.packed, s.owned+s.ghosts
	if p.Scale.Len() == 0 || periods != p.periods || reach != p.reach || s.device.Precision() != p.precision {
		p.setFrame(periods, reach, s.device.Precision())
	}
	p.Position.Reserve(4 * n)
	if s.HasEllipsoids() {
		p.Orientation.Reserve(4 * n)
	}
	if s.Charge != nil {
		p.Charge.Reserve(n)
	}
	d := s.OnDevice()
	s.kernels.pack(n, d.X, d.Type, d.Quat, d.Scale, d.Position, d.Orientation, d.Charge, d.PackedCharge)
}

func (p *Packed) setFrame(periods geom.Vec3, reach float64, precision gpuaccel.Precision) {
	p.periods, p.reach, p.precision = periods, reach, precision
	// Fixed-point coordinates repeat after this length: long enough that no listed pair drifts half
	// of it apart, and short enough that their spacing is below a float32's.
	repeat := math.Exp2(math.Ceil(math.Log2(16 * reach)))
	var scale, frame [6]float64
	for axis, period := range periods {
		length := repeat
		if period > 0 {
			length = period / max(1, math.Floor(period/repeat))
		}
		scale[axis], scale[3+axis] = 0x1p32/length, length/0x1p32
		if precision != gpuaccel.Double {
			frame[axis] = length / 0x1p32
		} else if period > 0 {
			frame[axis], frame[3+axis] = period, 1/period
		}
	}
	gpuaccel.Set(p.Scale, scale[:])
	gpuaccel.Set(p.Frame, frame[:])
}
