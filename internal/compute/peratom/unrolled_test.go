package peratom

import (
	"testing"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel/nvrtc"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func TestNVRTCCompilesEveryInstructionUnrolled(t *testing.T) {
	compiler, err := nvrtc.Load(13)
	if err != nil {
		testenv.Missing(t, "NVRTC")
	}
	var code []int32
	for op := range int32(opNoise + 1) {
		if op >= opTernary {
			code = append(code, opConstant, 0, 0, op)
		}
		if op >= opAdd {
			code = append(code, opCoord, op%slotCount, 3, 1)
		}
		code = append(code, op, 0, 1, 0)
	}
	for _, precision := range []gpuaccel.Precision{gpuaccel.Mixed, gpuaccel.Single} {
		source, err := unrolled(code).Source(precision, gpuaccel.Macros{"OF_WHOLE_SYSTEM": 1})
		testenv.Must(t, err)
		_, err = compiler.Compile(source, 90)
		testenv.Must(t, err)
	}
}
