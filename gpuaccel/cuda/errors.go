//go:build cuda

package cuda

// #include <cuda.h>
import "C"

import (
	"errors"
	"fmt"

	"gorgonia.org/cu"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

func check(result C.CUresult) error {
	switch result {
	case C.CUDA_SUCCESS:
		return nil
	case C.CUDA_ERROR_OUT_OF_MEMORY:
		return gpuaccel.ErrOutOfMemory
	case C.CUDA_ERROR_DEVICE_UNAVAILABLE:
		return fmt.Errorf("%w: another process has it to itself (CUDA error %d)", gpuaccel.ErrUnavailable, int(result))
	}
	var text *C.char
	C.cuGetErrorString(result, &text)
	return fmt.Errorf("CUDA error %d: %s", int(result), C.GoString(text))
}

// named gives an error of cu the driver's own words, since cu knows only the older codes.
func named(err error) error {
	if err == nil {
		return nil
	}
	code := cu.Success
	if errors.As(err, &code) {
		return check(C.CUresult(code))
	}
	return err
}
