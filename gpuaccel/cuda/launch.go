//go:build cuda

package cuda

/*
#cgo LDFLAGS: -lcuda
#include <cuda.h>
#include <stdint.h>

static void destroy_executable(uintptr_t executable) { cuGraphExecDestroy((CUgraphExec)executable); }

// Lets a kernel start before the last one has quite ended, which saves over half a microsecond.
static CUresult launch_early(CUfunction kernel, unsigned x, unsigned y, unsigned z, unsigned threads_x,
		unsigned threads_y, unsigned threads_z, unsigned shared, CUstream stream, void **arguments, void **extra) {
	CUlaunchAttribute early = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
	early.value.programmaticStreamSerializationAllowed = 1;
	const CUlaunchConfig launch = {x, y, z, threads_x, threads_y, threads_z, shared, stream, &early, 1};
	return cuLaunchKernelEx(&launch, kernel, arguments, extra);
}
static void *launcher(_Bool early) { return early ? (void *)launch_early : (void *)cuLaunchKernel; }
*/
import "C"

import (
	"unsafe"

	"gorgonia.org/cu"

	"github.com/lmp-go/lmp-go/internal/kernel/driver"
	"github.com/lmp-go/lmp-go/internal/kernel/queue"
)

func newLaunches(stream cu.Stream, architecture int) queue.Launches {
	early := architecture >= 90 && cu.Version() >= 12030 // such kernels AWAIT_LAST_KERNEL, and graphs can hold them
	return queue.NewLaunches(uintptr(unsafe.Pointer(stream.C())), queue.Calls{
		LaunchKernel: C.launcher(C._Bool(early)), StreamBeginCapture: C.cuStreamBeginCapture_v2,
		StreamEndCapture: C.cuStreamEndCapture, GraphInstantiateWithFlags: C.cuGraphInstantiateWithFlags,
		GraphDestroy: C.cuGraphDestroy, GraphLaunch: C.cuGraphLaunch,
		DestroyExecutable: func(executable uintptr) { C.destroy_executable(C.uintptr_t(executable)) },
	})
}

func (s *stream) kernel(function cu.Function) driver.Kernel {
	return s.launches.Kernel(*(*uintptr)(unsafe.Pointer(&function))) // cu hides the handle, its only field
}

func (s *stream) flush() error { return check(C.CUresult(s.launches.Flush())) }
