// Package random is the generator behind set-up commands. Its draws equal LAMMPS's.
package random

import (
	"encoding/binary"
	"math"

	"github.com/lmp-go/lmp-go/geom"
)

// Modulus bounds a seed, which must also be positive.
const Modulus = 1<<31 - 1

// Stream is Park and Miller's minimal standard generator.
type Stream struct {
	state    uint64
	saved    float64
	hasSaved bool
}

// New starts a stream at the seed.
func New(seed int) Stream { return Stream{state: uint64(seed)} }

// At starts a stream from a seed and a position, so that it does not depend on who owns the particle.
func At(seed int, x geom.Vec3) Stream {
	var bytes [28]byte
	binary.LittleEndian.PutUint32(bytes[:], uint32(seed))
	for axis, v := range x {
		binary.LittleEndian.PutUint64(bytes[4+8*axis:], math.Float64bits(v))
	}
	var h uint32 // Jenkins's one-at-a-time hash, over signed bytes
	for _, b := range bytes {
		h += uint32(int8(b))
		h += h << 10
		h ^= h >> 6
	}
	h += h << 3
	h ^= h >> 11
	h += h << 15
	s := New(max(1, int(h&0x7ffffff)))
	s.Skip(5)
	return s
}

// Skip throws draws away.
func (s *Stream) Skip(draws int) {
	for range draws {
		s.Uniform()
	}
}

// Uniform lies between 0 and 1.
func (s *Stream) Uniform() float64 {
	s.state = s.state * 16807 % Modulus
	return float64(float64(s.state) * (1.0 / Modulus))
}

// Gaussian has mean 0 and variance 1.
func (s *Stream) Gaussian() float64 {
	if s.hasSaved {
		s.hasSaved = false
		return s.saved
	}
	for {
		a, b := 2*s.Uniform()-1, 2*s.Uniform()-1
		if w := a*a + b*b; w > 0 && w < 1 {
			f := math.Sqrt(-2 * math.Log(w) / w)
			s.saved, s.hasSaved = a*f, true
			return b * f
		}
	}
}

// Rotation is uniform over all rotations, or in two dimensions over those about z.
func (s *Stream) Rotation(dimension int) geom.Quat {
	u := s.Uniform()
	if dimension == 2 {
		return geom.AxisAngle(geom.Vec3{0, 0, 1}, 2*math.Pi*u)
	}
	sin2, cos2 := math.Sincos(2 * math.Pi * s.Uniform())
	sin3, cos3 := math.Sincos(2 * math.Pi * s.Uniform())
	a, b := math.Sqrt(u), math.Sqrt(1-u)
	return geom.Quat{a * cos3, b * sin2, b * cos2, a * sin3}
}
