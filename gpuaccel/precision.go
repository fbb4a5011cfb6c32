package gpuaccel

import (
	"fmt"
	"slices"
)

// Precision says which arithmetic is float32.
type Precision int

// The values are those of PRECISION in kernels.
const (
	Mixed  Precision = iota // pair arithmetic in float32, the rest in float64
	Double                  // everything in float64
	Single                  // everything in float32
)

func precisionNames() []string { return []string{"mixed", "double", "single"} }

func (p Precision) String() string { return precisionNames()[p] }

// ParsePrecision is the inverse of String.
func ParsePrecision(name string) (Precision, error) {
	if i := slices.Index(precisionNames(), name); i >= 0 {
		return Precision(i), nil
	}
	return 0, fmt.Errorf("unknown precision %q; choose mixed, double or single", name)
}

// Element is a type of number in device memory.
type Element int

// The elements, by their names in kernels.
const (
	Int32  Element = iota // int
	Int64                 // int64
	Coord                 // coord
	PFloat                // pfloat
)

// Size is the element's size in bytes.
func (p Precision) Size(e Element) int {
	if e == Int32 || e == Coord && p == Single || e == PFloat && p != Double {
		return 4
	}
	return 8
}

// SetPrecision waits for the queue and converts every buffer of reals. Modules from Build follow;
// kernels taken from them before do not.
func (d *Device) SetPrecision(precision Precision) error {
	if precision != Single && !d.info.Float64 {
		return fmt.Errorf("%s has no float64 arithmetic", d.info.Name)
	}
	held := map[*Buffer][]float64{}
	for b := range d.buffers {
		if !b.imported && b.ElementSize() != precision.Size(b.element) {
			held[b] = make([]float64, b.length)
			_ = Get(held[b], b, 0)
			b.Free()
		}
	}
	d.precision = precision
	for b, values := range held {
		Set(b, values)
	}
	return d.Wait()
}

// SIMD is a set of vector instructions on the host.
type SIMD int

// The values are those of SIMD in kernels.
const (
	Portable SIMD = iota
	AVX2
	AVX512
)

func (s SIMD) String() string { return [...]string{"portable", "avx2", "avx512"}[s] }
