package opencl_test

import (
	"fmt"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/opencl"
)

func Example() {
	devices, err := opencl.Devices()
	if err != nil {
		fmt.Println(err)
		return
	}
	device, err := opencl.Open(devices[0], gpuaccel.Mixed)
	if err != nil {
		panic(err)
	}
	defer device.Close()
	fmt.Println(device.Info().Name)
}
