package peratom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

// A GPU waits for memory in each instruction that it interprets. Up to so many cost little more than their launch.
const mostInterpreted = 12

func (m *Machine) kernelsFor(p program) kernels {
	d := m.device()
	switch {
	case m.Recurs && !d.Info().IsHost() && len(p.ends) == 1 && p.ends[0] > mostInterpreted:
		return kernels{module: d.Build(unrolled(p.code), nil)}
	case m.measures && d.Info().GPU: // a chain of such kernels stands between the forces and the next step
		return kernels{module: d.Build(unrolled(p.code), gpuaccel.Macros{"OF_WHOLE_SYSTEM": 1})}
	case m.Recurs || m.kernels.module == nil:
		return kernelsOn(d)
	}
	return m.kernels
}

// unrolled has the instructions in its source, so the compiler keeps the stack in registers and shares what repeats.
func unrolled(code []int32) gpuaccel.Program {
	var text strings.Builder
	for k, in := range slices.Collect(slices.Chunk(code, 4)) {
		fmt.Fprintf(&text, " \\\nSTEP(%d, %d, %d, %d, %d)", k, in[0], in[1], in[2], in[3])
	}
	p := kernelsProgram()
	p.Prelude = "#define UNROLLED(STEP)" + text.String() + "\n"
	return p
}
