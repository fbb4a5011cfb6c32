package domain

/*
#cgo CFLAGS: -O3 -I${SRCDIR}/../../internal/dialect -I${SRCDIR}/../../atom
#cgo LDFLAGS: -lm
#include "host_unit.h"
extern const HostUnit domain_mixed, domain_double, domain_single;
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
	return []gpuaccel.Program{{Name: "domain", Main: "kernels.h", Headers: append([]fs.FS{headers}, atom.Programs()[0].Headers...), Units: []unsafe.Pointer{
		unsafe.Pointer(&C.domain_mixed), unsafe.Pointer(&C.domain_double), unsafe.Pointer(&C.domain_single)}}}
}
