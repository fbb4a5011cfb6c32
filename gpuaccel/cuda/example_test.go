package cuda_test

import (
	"fmt"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/cuda"
)

func Example() {
	devices, err := cuda.Devices()
	if err != nil {
		fmt.Println(err)
		return
	}
	device, err := cuda.Open(devices[0], gpuaccel.Mixed)
	if err != nil {
		panic(err)
	}
	defer device.Close()
	fmt.Println(device.Info().Name)
}
