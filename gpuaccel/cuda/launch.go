//go:build cuda

package cuda

/*
#cgo LDFLAGS: -lcuda
#include <cuda.h>
#include <stdint.h>

// Each launch is the words: function, groups, argument count, arguments.
static CUresult launch_all(CUstream stream, const uint64_t *word, size_t words, unsigned threads) {
	for (const uint64_t *end = word + words; word < end; word += 3 + word[2]) {
		void *args[word[2]];
		for (uint64_t k = 0; k < word[2]; k++) args[k] = (void *)&word[3 + k];
		CUresult result = cuLaunchKernel((CUfunction)word[0], word[1], 1, 1, threads, 1, 1, 0, stream, args, NULL);
		if (result) return result;
	}
	return CUDA_SUCCESS;
}

static CUresult capture_all(CUstream stream, const uint64_t *word, size_t words, unsigned threads, CUgraphExec *exec) {
	CUgraph graph;
	CUresult result = cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
	if (result) return result;
	const CUresult launched = launch_all(stream, word, words, threads);
	if ((result = cuStreamEndCapture(stream, &graph))) return result;
	result = launched ? launched : cuGraphInstantiateWithFlags(exec, graph, 0);
	cuGraphDestroy(graph);
	return result;
}
*/
import "C"

import (
	"unsafe"

	"gorgonia.org/cu"

	"github.com/lmp-go/lmp-go/gpuaccel/internal/driver"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// Launches gather until something else needs the stream. A sequence that keeps coming back, with
// the same kernels and arguments, becomes a graph; so no graph can be stale.
const (
	fewestGraphLaunches = 4
	sightingsForGraph   = 3
	mostGraphs          = 256
)

type graph struct {
	sightings  int
	executable C.CUgraphExec
}

type kernel struct {
	s        *stream
	function cu.Function
}

func (k kernel) Launch(begin, end int, args []uint64) error {
	function := *(*uint64)(unsafe.Pointer(&k.function)) // cu hides the handle, its only field
	groups := (end - begin + driver.GroupSize - 1) / driver.GroupSize
	k.s.pending = append(k.s.pending, function, uint64(groups), uint64(2+len(args)), uint64(begin), uint64(end))
	k.s.pending = append(k.s.pending, args...)
	k.s.launches++
	return nil
}

func (s *stream) flush() error {
	if s.launches == 0 {
		return nil
	}
	stream := C.CUstream(unsafe.Pointer(s.stream.C()))
	words, count := (*C.uint64_t)(unsafe.Pointer(&s.pending[0])), C.size_t(len(s.pending))
	g := s.sight()
	s.pending, s.launches = s.pending[:0], 0
	if g == nil {
		return check(C.launch_all(stream, words, count, driver.GroupSize))
	}
	if g.executable == nil {
		var executable C.CUgraphExec
		if err := check(C.capture_all(stream, words, count, driver.GroupSize, &executable)); err != nil {
			return err
		}
		g.executable = executable
	}
	return check(C.cuGraphLaunch(g.executable, stream))
}

// sight returns the graph of the pending launches, if they deserve one.
func (s *stream) sight() *graph {
	if s.launches < fewestGraphLaunches {
		return nil
	}
	g := s.graphs[string(raw.Bytes(s.pending))]
	if g == nil {
		if len(s.graphs) >= mostGraphs {
			s.dropGraphs()
		}
		g = &graph{}
		s.graphs[string(raw.Bytes(s.pending))] = g
	}
	if g.sightings++; g.sightings < sightingsForGraph {
		return nil
	}
	return g
}

func (s *stream) dropGraphs() {
	for _, g := range s.graphs {
		if g.executable != nil {
			C.cuGraphExecDestroy(g.executable)
		}
	}
	clear(s.graphs)
}
