// Package driver is what a back end implements, and gpuaccel wraps.
package driver

import (
	"errors"
	"fmt"
	"unsafe"
)

// GroupSize is the number of threads in a GPU work group.
const GroupSize = 128

// ErrOutOfMemory is wrapped by every failed allocation.
var ErrOutOfMemory = errors.New("out of device memory")

// BufferLimit is the error for an allocation above a device's limit for one, which it gives in bytes.
type BufferLimit int64

func (l BufferLimit) Error() string {
	return fmt.Sprintf("the driver allows at most %.1f MB in one buffer", float64(l)/(1<<20))
}

func (BufferLimit) Unwrap() error { return ErrOutOfMemory }

// Memory is a back end's handle for an allocation. Zero is the null buffer.
type Memory uintptr

// Driver runs work in the order given.
type Driver interface {
	Alloc(bytes int) (Memory, error)
	Free(Memory)
	AllocPinned(bytes int) (memory []byte, free func(), err error)
	// Upload and Download may return before a copy of pinned memory is done. With other memory
	// they have finished when they return.
	Upload(to Memory, offset int, from []byte, pinned bool) error
	Download(to []byte, from Memory, offset int, pinned bool) error
	Copy(to, from Memory, bytes int) error
	Build(Source) (Module, error)
	NewEvent() (Event, error)
	Flush() error
	Finish() error
	Close()
}

// Sharer is a Driver whose memory other processes of the node can map. Its Memory is an address.
type Sharer interface {
	Export(Memory) (handle []byte, err error)
	Import(handle []byte) (Memory, error)
	Release(imported Memory)
}

// Mapper is a Driver whose kernels can write to pinned memory. Its Memory is an address.
type Mapper interface {
	Address(pinned []byte) Memory
}

// Scheduled is a Driver that takes turns with others, and can plan better for a hint.
type Scheduled interface {
	NothingFollows()
}

// SharedAllocator is a Sharer that can export only what it allocated for that.
type SharedAllocator interface {
	AllocShared(bytes int) (Memory, error)
}

// Concurrent is a Driver that may run its kernels beside those of other processes on the same device.
type Concurrent interface {
	RunsBesideOthers() bool
}

// Peer is a Driver that can copy straight from some others.
type Peer interface {
	// Reach reports whether it can copy from other, and prepares for that.
	Reach(other Driver) bool
	// CopyFrom copies between the same offsets of two allocations.
	CopyFrom(other Driver, to, from Memory, offset, bytes int) error
}

// Source is a program in the form that each kind of back end needs.
type Source struct {
	Text    func() (string, error)
	Kernels map[string]HostKernel
}

// Module is a built program.
type Module interface {
	// Kernel is given the size in bytes of each argument.
	Kernel(name string, sizes []int) (Kernel, error)
}

// Kernel queues work on the indices [begin, end). Each argument fills the low bytes of a word.
type Kernel interface {
	Launch(begin, end int, args []uint64) error
}

// Event marks a point in a driver's queue.
type Event interface {
	// Record also starts the work queued so far.
	Record() error
	Wait() error
	// SecondsSince needs both events to have happened.
	SecondsSince(earlier Event) (float64, error)
}

// HostKernel is a kernel compiled into the binary.
type HostKernel struct {
	Parameters string
	Entry      unsafe.Pointer
}
