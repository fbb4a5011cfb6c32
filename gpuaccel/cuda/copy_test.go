//go:build cuda

package cuda_test

import (
	"slices"
	"testing"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/cuda"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

// The sizes fit in the outbox, fill it, and pass it. Without a GPU, tests/ runs this on a fake driver.
func TestCopiesAreDoneWithOrdinaryMemory(t *testing.T) {
	devices, err := cuda.Devices()
	testenv.Must(t, err)
	for _, precision := range []gpuaccel.Precision{gpuaccel.Double, gpuaccel.Single} {
		d := testenv.Open(t, devices[0], precision)
		sizes := []int{1, 3, 20_000, 20_000, 20_000, 20_000, 5, 1 << 20, 7}
		var buffers []*gpuaccel.Buffer
		for k, n := range sizes {
			values := slices.Repeat([]float64{float64(k + 1)}, n)
			buffers = append(buffers, d.NewBuffer(gpuaccel.Coord))
			gpuaccel.Set(buffers[k], values)
			clear(values)
		}
		for k, n := range sizes {
			values := make([]float64, n)
			testenv.Must(t, gpuaccel.Get(values, buffers[k], 0))
			if least, most := slices.Min(values), slices.Max(values); least != float64(k+1) || most != least {
				t.Errorf("%s: copy %d came back as %g to %g", precision, k+1, least, most)
			}
		}
	}
}
