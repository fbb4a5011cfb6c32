// Package opencl runs kernels through OpenCL 1.2, whose library it loads at run time.
package opencl

/*
#cgo LDFLAGS: -ldl
#include "library.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/internal/driver"
)

// Constants of the OpenCL specification and its vendor extensions.
const (
	deviceType        = 0x1000
	deviceVendorID    = 0x1001
	deviceUnits       = 0x1002
	deviceClock       = 0x100C
	deviceMemory      = 0x101F
	deviceName        = 0x102B
	driverVersion     = 0x102D
	deviceExtensions  = 0x1030
	nvidiaPCIBus      = 0x4008
	nvidiaPCISlot     = 0x4009
	nvidiaPCIDomain   = 0x400A
	devicePCIInfo     = 0x410F
	typeGPU           = 1 << 2
	typeAll           = 0xFFFFFFFF
	vendorNVIDIA      = 0x10DE
	vendorAMD         = 0x1002
	queueProfiling    = 1 << 1
	memoryReadWrite   = 1 << 0
	memoryPinned      = 1 << 4
	mapReadWrite      = 3
	programSizes      = 0x1165
	programBinaries   = 0x1166
	programBuildLog   = 0x1183
	profilingEnd      = 0x1283
	allocationFailure = -4
	outOfHostMemory   = -6
	invalidBufferSize = -61
)

func check(code C.int, action string) error {
	switch code {
	case 0:
		return nil
	case allocationFailure, outOfHostMemory, invalidBufferSize:
		return driver.ErrOutOfMemory
	}
	return fmt.Errorf("OpenCL error %d while %s", int(code), action)
}

type device struct {
	cl *C.Library
	id C.handle
}

func findDevices() ([]device, error) {
	cl := new(C.Library)
	if C.load_library(cl) == 0 {
		return nil, errors.New("the OpenCL library libOpenCL.so.1 is not installed")
	}
	var platforms, ids [64]C.handle
	var count C.word
	if C.clGetPlatformIDs(cl, C.word(len(platforms)), &platforms[0], &count) != 0 {
		return nil, errors.New("no OpenCL driver is installed")
	}
	var devices []device
	for _, platform := range platforms[:min(int(count), len(platforms))] {
		if C.clGetDeviceIDs(cl, platform, typeAll, C.word(len(ids)), &ids[0], &count) == 0 {
			for _, id := range ids[:min(int(count), len(ids))] {
				devices = append(devices, device{cl, id})
			}
		}
	}
	if len(devices) == 0 {
		return nil, errors.New("OpenCL finds no device")
	}
	return devices, nil
}

func query[T any](d device, parameter C.word) (value T, ok bool) {
	code := C.clGetDeviceInfo(d.cl, d.id, parameter, C.size_t(unsafe.Sizeof(value)), unsafe.Pointer(&value), nil)
	return value, code == 0
}

func (d device) number(parameter C.word) int64 {
	value, _ := query[int64](d, parameter)
	return value
}

func (d device) text(parameter C.word) string {
	value, _ := query[[1 << 14]byte](d, parameter)
	return strings.TrimRight(string(value[:]), "\x00 ")
}

func (d device) pci() string {
	const layout = "%04x:%02x:%02x.%x"
	if id, ok := query[[4]uint32](d, devicePCIInfo); ok {
		return fmt.Sprintf(layout, id[0], id[1], id[2], id[3])
	}
	if d.number(deviceVendorID) == vendorNVIDIA {
		slot := d.number(nvidiaPCISlot)
		return fmt.Sprintf(layout, d.number(nvidiaPCIDomain), d.number(nvidiaPCIBus), slot>>3, slot&7)
	}
	return ""
}

// Devices lists the devices of every platform, or says why there are none.
func Devices() ([]gpuaccel.Info, error) {
	devices, err := findDevices()
	var infos []gpuaccel.Info
	for i, d := range devices {
		infos = append(infos, gpuaccel.Info{
			Backend: "opencl", Index: i, Name: d.text(deviceName), PCI: d.pci(),
			GPU:     d.number(deviceType)&typeGPU != 0,
			Float64: strings.Contains(d.text(deviceExtensions), "cl_khr_fp64"),
			Memory:  d.number(deviceMemory), Units: int(d.number(deviceUnits)), MHz: int(d.number(deviceClock)),
		})
	}
	return infos, err
}
