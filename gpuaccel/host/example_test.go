package host_test

import (
	"fmt"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/host"
)

func Example() {
	device, err := host.Open(host.Describe(2), gpuaccel.Double)
	if err != nil {
		panic(err)
	}
	defer device.Close()
	fmt.Println(device.Info().Backend, device.Info().Units, device.Precision())
	// Output: host 2 double
}
