//go:build cuda

package cuda_test

import (
	"testing"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/cuda"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

// With ghosts, every rebuild changes the sizes of launches, so a long run never stops making graphs.
func TestGraphsComeAndGoWithoutLeaking(t *testing.T) {
	devices, err := cuda.Devices()
	testenv.Must(t, err)
	d := testenv.Open(t, devices[0], gpuaccel.Mixed)
	const graphs, sightings, launches = 20_480, 3, 8
	buffer := d.NewBuffer(gpuaccel.Int32)
	buffer.Reserve(graphs)
	heapAfterChurn := func() int64 {
		for size := 1; size <= graphs; size++ {
			for range sightings {
				for range launches {
					d.Clear(buffer, size)
				}
				testenv.Must(t, d.Wait())
			}
		}
		_, inC := testenv.Heaps()
		return inC
	}
	before := heapAfterChurn()
	grown := heapAfterChurn() - before
	t.Logf("held %d bytes, and grew by %d", before, grown)
	if grown > testenv.DriverNoise {
		t.Error("that is a leak")
	}
}
