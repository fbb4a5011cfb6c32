package atom

/*
#cgo CFLAGS: -O3 -I${SRCDIR}/../internal/dialect
#cgo LDFLAGS: -lm
#include "host_unit.h"
extern const HostUnit atom_mixed, atom_double, atom_single;
*/
import "C"

import (
	"embed"
	"io/fs"
	"unsafe"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

//go:embed *.h
var headers embed.FS

// Programs returns the package's kernels.
func Programs() []gpuaccel.Program {
	return []gpuaccel.Program{{Name: "atom", Main: "kernels.h", Headers: []fs.FS{headers}, Units: []unsafe.Pointer{
		unsafe.Pointer(&C.atom_mixed), unsafe.Pointer(&C.atom_double), unsafe.Pointer(&C.atom_single)}}}
}
