package compute

/*
#cgo CFLAGS: -O3 -I${SRCDIR}/../../internal/dialect -I${SRCDIR}/../../atom
#cgo LDFLAGS: -lm
#include "host_unit.h"
extern const HostUnit compute_mixed, compute_double, compute_single;
*/
import "C"

import (
	"embed"
	"io/fs"
	"unsafe"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
)

//go:embed *.h
var headers embed.FS

// Programs returns the package's kernels.
func Programs() []gpuaccel.Program {
	return []gpuaccel.Program{{Name: "compute", Main: "kernels.h", Headers: append([]fs.FS{headers}, atom.Programs()[0].Headers...), Units: []unsafe.Pointer{
		unsafe.Pointer(&C.compute_mixed), unsafe.Pointer(&C.compute_double), unsafe.Pointer(&C.compute_single)}}}
}
