//go:build mpi

package mpi

// #include <stdlib.h>
import "C"

import "unsafe"

// staging stands in for Go's memory, which MPI must never see. An RDMA transport remembers the pages
// behind an address until the C library gives them back, and Go gives its own back by raw system calls.
type staging struct{ memory []byte }

const (
	stagingAlignment = 64
	mostStagingKept  = 64 << 20
)

// findObject's base is zero outside Go's heap. The runtime promises to keep this name and signature.
//
//go:linkname findObject runtime.findObject
func findObject(address, _, _ uintptr) (base uintptr, span unsafe.Pointer, index uintptr)

// roomFor is zero for memory that is not Go's, such as the halo's. Whatever goes to C is on no stack.
func roomFor(data []byte) int {
	if len(data) == 0 {
		return 0
	}
	base, _, _ := findObject(uintptr(unsafe.Pointer(&data[0])), 0, 0)
	if base == 0 {
		return 0
	}
	return (len(data) + stagingAlignment - 1) / stagingAlignment * stagingAlignment
}

// reserve returns n bytes, until it is called again.
func (s *staging) reserve(n int) []byte {
	if n > len(s.memory) {
		s.free()
		s.memory = unsafe.Slice((*byte)(C.malloc(C.size_t(n+n/4))), n+n/4)
	}
	return s.memory[:n]
}

func (s *staging) free() {
	C.free(unsafe.Pointer(unsafe.SliceData(s.memory)))
	s.memory = nil
}

// through calls transfer with the same messages, all in memory that MPI may see.
func (s *staging) through(sends, receives []Message, transfer func(sends, receives []Message)) {
	staged, total := append(append(make([]Message, 0, len(sends)+len(receives)), sends...), receives...), 0
	for _, m := range staged {
		total += roomFor(m.Data)
	}
	spare := s.reserve(total)
	for k, m := range staged {
		room := roomFor(m.Data)
		if room == 0 {
			continue
		}
		staged[k].Data, spare = spare[:len(m.Data)], spare[room:]
		if k < len(sends) {
			copy(staged[k].Data, m.Data)
		}
	}
	transfer(staged[:len(sends)], staged[len(sends):])
	for k, m := range staged[len(sends):] {
		if unsafe.SliceData(m.Data) != unsafe.SliceData(receives[k].Data) {
			copy(receives[k].Data, m.Data)
		}
	}
	s.trim()
}

// collective calls a function with a copy of from, and with room for what then fills to.
func (s *staging) collective(to, from []byte, call func(to, from []byte)) {
	memory := s.reserve(len(to) + len(from))
	copy(memory[len(to):], from)
	call(memory[:len(to)], memory[len(to):])
	copy(to, memory)
	s.trim()
}

// trim keeps one huge message, such as the first migration, from holding memory for the whole run.
func (s *staging) trim() {
	if len(s.memory) > mostStagingKept {
		s.free()
	}
}
