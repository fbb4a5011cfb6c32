package fix

/*
#cgo CFLAGS: -O3 -I${SRCDIR}/../../internal/dialect -I${SRCDIR}/../../atom -I${SRCDIR}/../../neighbor
#cgo LDFLAGS: -lm
#include "host_unit.h"
extern const HostUnit fix_mixed, fix_double, fix_single;
*/
import "C"

import (
	"embed"
	"io/fs"
	"unsafe"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/neighbor"
)

//go:embed *.h
var headers embed.FS

// Programs returns the package's kernels.
func Programs() []gpuaccel.Program {
	return []gpuaccel.Program{{Name: "fix", Main: "kernels.h", Headers: append([]fs.FS{headers}, neighbor.Programs()[0].Headers...), Units: []unsafe.Pointer{
		unsafe.Pointer(&C.fix_mixed), unsafe.Pointer(&C.fix_double), unsafe.Pointer(&C.fix_single)}}}
}
