// Package nvrtc compiles CUDA source at run time. It needs neither a GPU nor a driver.
package nvrtc

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define CALL(name, types) ((int (*) types)dlsym(library, "nvrtc" #name))

static int version(void *library) {
	int major = 0, minor = 0;
	CALL(Version, (int *, int *))(&major, &minor);
	return 100 * major + minor;
}

// Returns the binary or, if *code is not zero, the log. The caller frees it.
static char *compile(void *library, const char *source, int architecture, size_t *size, int *code) {
	char target[32];
	snprintf(target, sizeof target, "-arch=sm_%d", architecture);
	const char *options[] = {target, "-ftz=true"};
	void *program;
	*size = 0;
	*code = CALL(CreateProgram, (void **, const char *, const char *, int, void *, void *))(&program, source, "kernels.cu", 0, 0, 0);
	if (*code) return NULL;
	*code = CALL(CompileProgram, (void *, int, const char **))(program, 2, options);
	(*code ? CALL(GetProgramLogSize, (void *, size_t *)) : CALL(GetCUBINSize, (void *, size_t *)))(program, size);
	char *result = malloc(*size);
	(*code ? CALL(GetProgramLog, (void *, char *)) : CALL(GetCUBIN, (void *, char *)))(program, result);
	CALL(DestroyProgram, (void **))(&program);
	return result;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

// Compiler is the loaded library.
type Compiler struct{ library unsafe.Pointer }

// Load finds the newest NVRTC whose code runs on a driver for CUDA version newestMajor.
func Load(newestMajor int) (Compiler, error) {
	for major := newestMajor; major >= 12; major-- {
		name := C.CString(fmt.Sprintf("libnvrtc.so.%d", major))
		library := C.dlopen(name, C.RTLD_NOW)
		C.free(unsafe.Pointer(name))
		if library != nil {
			return Compiler{library}, nil
		}
	}
	return Compiler{}, errors.New("no libnvrtc.so that suits the driver was found; add the CUDA toolkit's lib folder to LD_LIBRARY_PATH")
}

// Version is 100 × major + minor.
func (c Compiler) Version() int { return int(C.version(c.library)) }

// Compile returns machine code for an architecture such as 90. A failure carries the log.
func (c Compiler) Compile(source string, architecture int) ([]byte, error) {
	text := C.CString(source)
	defer C.free(unsafe.Pointer(text))
	var size C.size_t
	var code C.int
	result := C.compile(c.library, text, C.int(architecture), &size, &code)
	defer C.free(unsafe.Pointer(result))
	if code != 0 {
		return nil, fmt.Errorf("NVRTC error %d:\n%s", int(code), C.GoString(result))
	}
	return C.GoBytes(unsafe.Pointer(result), C.int(size)), nil
}
