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

// SIMD is a set of vector instructions on the host.
type SIMD int

// The values are those of SIMD in kernels.
const (
	Portable SIMD = iota
	AVX2
	AVX512
)

func (s SIMD) String() string { return [...]string{"portable", "avx2", "avx512"}[s] }
