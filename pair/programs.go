package pair

/*
#cgo CFLAGS: -O3 -I${SRCDIR}/../internal/dialect -I${SRCDIR}/../atom -I${SRCDIR}/../neighbor
#cgo LDFLAGS: -lm
#include "host_unit.h"
extern const HostUnit pair_single_portable, pair_single_avx2, pair_single_avx512,
	pair_double_portable, pair_double_avx2, pair_double_avx512;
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

// Programs returns the package's kernels, with every style in one program.
func Programs() []gpuaccel.Program { return []gpuaccel.Program{program("styles")} }

func program(header string) gpuaccel.Program {
	return gpuaccel.Program{Name: header, Main: header + ".h",
		Headers: append([]fs.FS{headers}, neighbor.Programs()[0].Headers...), Units: []unsafe.Pointer{
			unsafe.Pointer(&C.pair_single_portable), unsafe.Pointer(&C.pair_single_avx2), unsafe.Pointer(&C.pair_single_avx512),
			unsafe.Pointer(&C.pair_double_portable), unsafe.Pointer(&C.pair_double_avx2), unsafe.Pointer(&C.pair_double_avx512)}}
}
