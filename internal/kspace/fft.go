package kspace

import (
	"math"
	"math/bits"

	"github.com/lmp-go/lmp-go/internal/kernel"
)

// radicesOf packs those of a length as fft.h reads them. It fails for a length with a larger prime than 5.
func radicesOf(length int) (radices int, ok bool) {
	for _, radix := range []int{2, 3, 4, 5} {
		for length%radix == 0 && (radix != 2 || (length&-length)&0x2aaaaaaa != 0) { // 2 only for an odd power of it
			radices, length = radices<<4|radix, length/radix
		}
	}
	return radices, length == 1
}

// nextSmooth is the first length from n on that can be transformed.
func nextSmooth(n int) int {
	for ; ; n++ {
		if _, ok := radicesOf(n); ok {
			return n
		}
	}
}

// The directions of a transform.
const (
	forward  = 1
	backward = -1
)

// fft transforms a mesh's blocks, along axes that they span.
type fft struct {
	kernels   kernels
	groupSize int
	roots     [3]kernel.PFloats
}

func newFFT(k kernels, points [3]int, m *kernel.Memory) fft {
	f := fft{kernels: k, groupSize: m.Device.GroupSize()}
	for axis, length := range points {
		var roots []float64
		for n := range length {
			sine, cosine := math.Sincos(-2 * math.Pi * float64(n) / float64(length))
			roots = append(roots, cosine, sine)
		}
		f.roots[axis] = m.PFloats()
		f.roots[axis].Set(roots)
	}
	return f
}

// complexMesh is a block's complex values, with some channels at each point.
type complexMesh struct {
	values   kernel.PFloats
	extent   [3]int
	channels int

	// If there are quanta, the next transform takes them in place of the values.
	quanta  kernel.Int64s
	quantum float64
}

func (f fft) along(axis, direction int, of complexMesh, status kernel.Status) {
	length, inner, all := of.extent[axis], of.channels, of.channels
	for other, extent := range of.extent {
		if other < axis {
			inner *= extent
		}
		if other != axis {
			all *= extent
		}
	}
	lineBits := bits.Len(uint(longestLine/length)) - 1
	if f.groupSize > 1 { // a GPU needs many groups, and the host long loops
		lineBits = min(lineBits, 3)
	}
	lines := 1 << lineBits
	radices, _ := radicesOf(length)
	f.kernels.transform((all+lines-1)/lines*f.groupSize, of.values, of.quanta, of.quantum, f.roots[axis],
		length, inner, all, lineBits, radices, direction, status)
}
