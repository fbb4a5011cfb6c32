// Package nvrtc compiles CUDA source at run time. It needs neither a GPU nor a driver.
package nvrtc

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

#define CALL(name, types) ((int (*) types)dlsym(library, "nvrtc" #name))

static int version(void *library) {
	int major = 0, minor = 0;
	CALL(Version, (int *, int *))(&major, &minor);
	return 100 * major + minor;
}

// Returns the highest architecture that the library knows, up to the one given, or 0.
static int highest_up_to(void *library, int architecture) {
	int count = 0, highest = 0;
	CALL(GetNumSupportedArchs, (int *))(&count);
	int ascending[count + 1];
	CALL(GetSupportedArchs, (int *))(ascending);
	for (int k = 0; k < count && ascending[k] <= architecture; k++) highest = ascending[k];
	return highest;
}

// Returns machine code or PTX or, if *code is not zero, the log. The caller frees it.
static char *compile(void *library, const char *source, const char *target, _Bool ptx, _Bool fuses, size_t *size,
		int *code) {
	const char *options[] = {target, "-ftz=true", fuses ? "-fmad=true" : "-fmad=false"};
	void *program;
	*size = 0;
	*code = CALL(CreateProgram, (void **, const char *, const char *, int, void *, void *))(
		&program, source, "kernels.cu", 0, 0, 0);
	if (*code) return NULL;
	*code = CALL(CompileProgram, (void *, int, const char **))(program, 3, options);
	(*code ? CALL(GetProgramLogSize, (void *, size_t *))
	 : ptx ? CALL(GetPTXSize, (void *, size_t *)) : CALL(GetCUBINSize, (void *, size_t *)))(program, size);
	char *result = malloc(*size);
	(*code ? CALL(GetProgramLog, (void *, char *))
	 : ptx ? CALL(GetPTX, (void *, char *)) : CALL(GetCUBIN, (void *, char *)))(program, result);
	CALL(DestroyProgram, (void **))(&program);
	return result;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"strings"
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
	return Compiler{}, errors.New("no libnvrtc.so that suits the driver was found; " +
		"add the CUDA toolkit's lib folder to LD_LIBRARY_PATH")
}

// Version is 100 × major + minor.
func (c Compiler) Version() int { return int(C.version(c.library)) }

func (c Compiler) highestUpTo(architecture int) int {
	return int(C.highest_up_to(c.library, C.int(architecture)))
}

// For returns this compiler or, if it has dropped an architecture such as 70, an older one that has not.
func (c Compiler) For(architecture int) (Compiler, error) {
	if c.highestUpTo(architecture) > 0 {
		return c, nil
	}
	major := c.Version() / 100
	older, err := Load(major - 1)
	if err != nil {
		return c, fmt.Errorf("NVRTC %d cannot compile for compute capability %d.%d; "+
			"GPUs from 5.0 to 7.2 need CUDA 12's libnvrtc.so in LD_LIBRARY_PATH",
			major, architecture/10, architecture%10)
	}
	return older.For(architecture)
}

// Compile returns machine code for an architecture such as 90. For one that is newer than the
// library it returns PTX, which the driver translates. A failure carries the log.
func (c Compiler) Compile(source string, architecture int) ([]byte, error) {
	known, kind := c.highestUpTo(architecture), "sm"
	if known != architecture {
		kind = "compute"
	}
	text, target := C.CString(source), C.CString(fmt.Sprintf("-arch=%s_%d", kind, known))
	defer C.free(unsafe.Pointer(text))
	defer C.free(unsafe.Pointer(target))
	var size C.size_t
	var code C.int
	fuses := strings.Contains(source, "\n#define PAIR_ARITHMETIC\n") // see PLUS_PRODUCT in the dialect
	result := C.compile(c.library, text, target, known != architecture, C._Bool(fuses), &size, &code)
	defer C.free(unsafe.Pointer(result))
	if code != 0 {
		return nil, fmt.Errorf("NVRTC error %d:\n%s", int(code), C.GoString(result))
	}
	return C.GoBytes(unsafe.Pointer(result), C.int(size)), nil
}
