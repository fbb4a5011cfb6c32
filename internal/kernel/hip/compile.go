package hip

// #include "library.h"
import "C"

import (
	"fmt"
	"unsafe"
)

// compilerOptions flush float32's denormals, as the other GPU back ends do.
func compilerOptions(target string) []string {
	return []string{"--offload-arch=" + target, "-O3", "-std=c++17", "-fgpu-flush-denormals-to-zero", "-w"}
}

// Compile returns machine code for a target such as gfx90a or gfx942:sramecc+:xnack-. A failure carries the log.
func (l Library) Compile(source, target string) ([]byte, error) {
	var texts []*C.char
	for _, text := range append([]string{source, "kernels.hip"}, compilerOptions(target)...) {
		texts = append(texts, C.CString(text))
		defer C.free(unsafe.Pointer(texts[len(texts)-1]))
	}
	var program C.handle
	code := C.hiprtcCreateProgram(l.hip, &program, texts[0], texts[1], 0, nil, nil)
	if code != 0 {
		return nil, fmt.Errorf("hiprtc error %d", int(code))
	}
	defer C.hiprtcDestroyProgram(l.hip, &program)

	var size C.size_t
	code = C.hiprtcCompileProgram(l.hip, program, C.int(len(texts)-2), &texts[2])
	if code == 0 {
		code = C.hiprtcGetCodeSize(l.hip, program, &size)
	}
	binary := make([]byte, size+1)
	if code == 0 {
		code = C.hiprtcGetCode(l.hip, program, unsafe.Pointer(&binary[0]))
	}
	if code != 0 {
		return nil, fmt.Errorf("hiprtc error %d for %s:\n%s", int(code), target, l.log(program))
	}
	return binary[:size], nil
}

func (l Library) log(program C.handle) string {
	var size C.size_t
	C.hiprtcGetProgramLogSize(l.hip, program, &size)
	log := make([]C.char, size+1)
	C.hiprtcGetProgramLog(l.hip, program, unsafe.Pointer(&log[0]))
	return C.GoString(&log[0])
}
