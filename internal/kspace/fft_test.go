package kspace

import (
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/support/raw"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func TestTransformsMatchGonum(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		random, m := rand.New(rand.NewPCG(1, 2)), &kernel.Memory{Device: d}
		k := meshKernels(d, 5)
		tolerance := map[gpuaccel.Precision]float64{gpuaccel.Mixed: 1e-4, gpuaccel.Double: 1e-12}[d.Precision()]
		for _, points := range [][3]int{{2, 3, 5}, {60, 8, 9}, {3, 250, 2}, {1, 2, longestLine}} {
			mesh := complexMesh{values: m.PFloats(), extent: points, channels: 2}
			want := make([]complex128, 2*block{extent: points}.size())
			for i := range want {
				want[i] = complex(random.NormFloat64(), random.NormFloat64())
			}
			f, stride := newFFT(k, points, m), 2
			for axis, length := range points {
				for _, direction := range []int{forward, backward} {
					mesh.values.Set(raw.View[float64](want))
					f.along(axis, direction, mesh, kernel.At(d.NewStatus(), gpuaccel.Forcing))
					got, err := mesh.values.Read(2 * len(want))
					testenv.Must(t, err)
					near := func(a, b complex128) bool { return cmplx.Abs(a-b) <= tolerance }
					if !slices.EqualFunc(raw.View[complex128](got), reference(want, length, stride, direction), near) {
						t.Errorf("the mesh %v differs along axis %d, in direction %d", points, axis, direction)
					}
				}
				stride *= length
			}
		}
	}, gpuaccel.Mixed, gpuaccel.Double)
}

func reference(values []complex128, length, stride, direction int) []complex128 {
	result, line, f := slices.Clone(values), make([]complex128, length), fourier.NewCmplxFFT(length)
	for first := range values {
		if first/stride%length != 0 {
			continue
		}
		for e := range line {
			line[e] = values[first+e*stride]
		}
		transformed := f.Sequence(nil, line)
		if direction == forward {
			transformed = f.Coefficients(nil, line)
		}
		for e, value := range transformed {
			result[first+e*stride] = value
		}
	}
	return result
}
