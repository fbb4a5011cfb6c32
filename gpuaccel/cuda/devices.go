//go:build cuda

package cuda

// #include <cuda.h>
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

// Devices lists the visible GPUs, or says why there are none.
func Devices() ([]gpuaccel.Info, error) {
	count, err := cu.NumDevices()
	if err != nil {
		return nil, named(err)
	}
	var infos []gpuaccel.Info
	for i := range count {
		d := cu.Device(i)
		name, nameErr := d.Name()
		memory, memoryErr := d.TotalMem()
		var uuid C.CUuuid
		uuidErr := check(C.cuDeviceGetUuid_v2(&uuid, C.CUdevice(i))) // the first version is blind to MIG
		a, err := d.Attributes(cu.MultiprocessorCount, cu.ClockRate, cu.PciDomainID, cu.PciBusID, cu.PciDeviceID,
			cu.Integrated)
		if err := cmp.Or(nameErr, memoryErr, uuidErr, err); err != nil {
			return nil, fmt.Errorf("CUDA device %d: %w", i, named(err))
		}
		infos = append(infos, gpuaccel.Info{Backend: "cuda", Index: i, Name: name, GPU: true, Float64: true,
			Memory: memory, Units: a[0], MHz: a[1] / 1000, PCI: fmt.Sprintf("%04x:%02x:%02x.0", a[2], a[3], a[4]),
			Integrated: a[5] != 0, ID: fmt.Sprintf("%x", C.GoBytes(unsafe.Pointer(&uuid), C.sizeof_CUuuid))})
	}
	return infos, nil
}

// admits fails for a device on which no process may compute.
func admits(d cu.Device) error {
	mode, err := d.Attributes(cu.ComputeMode)
	if err == nil && mode[0] == C.CU_COMPUTEMODE_PROHIBITED {
		return fmt.Errorf("%w: its compute mode is prohibited", gpuaccel.ErrUnavailable)
	}
	return err
}
