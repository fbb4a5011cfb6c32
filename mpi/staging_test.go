//go:build mpi

package mpi

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestOnlyGoMemoryIsStaged(t *testing.T) {
	pinned, err := unix.Mmap(-1, 0, 8, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(pinned) }()
	var s staging
	defer s.free()
	out, in, huge := []byte("out"), make([]byte, 3), make([]byte, mostStagingKept)
	sends := []Message{{1, pinned[:4]}, {2, out}, {3, nil}}
	receives := []Message{{1, in}, {2, pinned[4:]}, {3, huge}}
	s.through(sends, receives, func(sends, receives []Message) {
		if &sends[0].Data[0] != &pinned[0] || &receives[1].Data[0] != &pinned[4] {
			t.Error("the halo's memory was copied")
		}
		if &sends[1].Data[0] == &out[0] || &receives[0].Data[0] == &in[0] || &receives[2].Data[0] == &huge[0] {
			t.Error("Go's memory was not staged")
		}
		copy(receives[0].Data, sends[1].Data)
	})
	if string(in) != "out" || s.memory != nil {
		t.Errorf("received %q, and kept %d bytes", in, len(s.memory))
	}
}
