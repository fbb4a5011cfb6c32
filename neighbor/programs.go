package neighbor

/*
#cgo CFLAGS: -O3 -I${SRCDIR}/../internal/dialect -I${SRCDIR}/../atom
#cgo LDFLAGS: -lm
#include "host_unit.h"
extern const HostUnit bins_mixed, bins_double, bins_single,
	rows_single_portable, rows_single_avx2, rows_single_avx512, rows_double_portable, rows_double_avx2, rows_double_avx512;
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
func Programs() []gpuaccel.Program { return []gpuaccel.Program{binsProgram(), rowsProgram()} }

func allHeaders() []fs.FS { return append([]fs.FS{headers}, atom.Programs()[0].Headers...) }

func binsProgram() gpuaccel.Program {
	return gpuaccel.Program{Name: "bins", Main: "bins.h", Headers: allHeaders(), Units: []unsafe.Pointer{
		unsafe.Pointer(&C.bins_mixed), unsafe.Pointer(&C.bins_double), unsafe.Pointer(&C.bins_single)}}
}

func rowsProgram() gpuaccel.Program {
	return gpuaccel.Program{Name: "rows", Main: "row_kernels.h", Headers: allHeaders(), Units: []unsafe.Pointer{
		unsafe.Pointer(&C.rows_single_portable), unsafe.Pointer(&C.rows_single_avx2), unsafe.Pointer(&C.rows_single_avx512),
		unsafe.Pointer(&C.rows_double_portable), unsafe.Pointer(&C.rows_double_avx2), unsafe.Pointer(&C.rows_double_avx512)}}
}
