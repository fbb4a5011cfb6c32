package gpuaccel

import (
	"errors"
	"fmt"

	"github.com/lmp-go/lmp-go/internal/kernel/driver"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// Buffer is device memory. It starts empty, and kernels then see a null pointer.
type Buffer struct {
	device   *Device
	element  Element
	memory   driver.Memory
	length   int
	imported bool
	shared   bool
}

// NewBuffer returns an empty buffer.
func (d *Device) NewBuffer(element Element) *Buffer {
	return &Buffer{device: d, element: element}
}

// Len is the number of elements that there is room for.
func (b *Buffer) Len() int { return b.length }

// ElementSize is in bytes.
func (b *Buffer) ElementSize() int { return b.device.precision.Size(b.element) }

// Reserve makes room for n elements. If it has to grow the buffer, the contents are lost.
func (b *Buffer) Reserve(n int) {
	if n > b.length {
		n = b.withHeadroom(n)
		b.Free()
		b.allocate(n)
	}
}

// Grow makes room for n elements, and keeps the contents.
func (b *Buffer) Grow(n int) {
	if n <= b.length {
		return
	}
	old := *b
	b.allocate(b.withHeadroom(n))
	if old.length > 0 {
		b.device.try(func() error { return b.device.driver.Copy(b.memory, old.memory, old.length*b.ElementSize()) })
		old.Free()
	}
}

// withHeadroom leaves a first allocation exact, since most buffers never grow.
func (b *Buffer) withHeadroom(n int) int { return max(n, b.length+b.length/8) }

func (b *Buffer) allocate(n int) {
	d, bytes := b.device, n*b.ElementSize()
	b.memory, b.length = 0, 0
	d.try(func() error {
		memory, err := driver.Memory(0), ErrOutOfMemory
		if d.counters.Memory+int64(bytes) <= d.capacity { // the host, and some drivers, promise more than they have
			memory, err = b.obtain(bytes)
		}
		if err != nil {
			return d.allocationError(err, bytes)
		}
		b.memory, b.length = memory, n
		d.buffers[b] = struct{}{}
		d.counters.Memory += int64(bytes)
		d.counters.PeakMemory = max(d.counters.PeakMemory, d.counters.Memory)
		return nil
	})
}

func (d *Device) allocationError(cause error, bytes int) error {
	remedy := "use more GPUs or fewer particles"
	if errors.As(cause, new(driver.BufferLimit)) {
		remedy = "use more ranks, which may share the device"
	}
	return fmt.Errorf("%w (asked for %.1f MB with %.1f MB in use); %s",
		cause, Megabytes(int64(bytes)), Megabytes(d.counters.Memory), remedy)
}

// Free empties the buffer, which may be used again.
func (b *Buffer) Free() {
	if b.imported {
		b.device.driver.(driver.Sharer).Release(b.memory)
	} else if b.length > 0 {
		b.giveUp()
		b.device.counters.Memory -= int64(b.length * b.ElementSize())
	}
	delete(b.device.buffers, b)
	b.memory, b.length, b.imported = 0, 0, false
}

// Megabytes converts as LAMMPS does, by 2^20.
func Megabytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }

// Number is the host's form of an element. Both kinds of real are float64 there.
type Number interface{ int32 | int64 | float64 }

// Set makes room for values, and uploads them to the start of b.
func Set[T Number](b *Buffer, values []T) {
	b.Reserve(len(values))
	bytes := raw.Bytes(values)
	if reals, ok := any(values).([]float64); ok && b.ElementSize() == 4 {
		bytes = raw.Bytes(convert(make([]float32, len(reals)), reals))
	}
	b.upload(0, bytes, false)
}

// Get waits for the queue, and fills values from b, starting at element first.
func Get[T Number](values []T, b *Buffer, first int) error {
	if reals, ok := any(values).([]float64); ok && b.ElementSize() == 4 {
		narrow := make([]float32, len(reals))
		b.download(raw.Bytes(narrow), first, false)
		err := b.device.Wait()
		convert(reals, narrow)
		return err
	}
	b.download(raw.Bytes(values), first, false)
	return b.device.Wait()
}

func convert[To, From float32 | float64](to []To, from []From) []To {
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}

// Send queues a copy of pinned memory, as it is, to the start of b.
func (b *Buffer) Send(pinned []byte) { b.upload(0, pinned, true) }

// SendTo is Send, to the elements from first on.
func (b *Buffer) SendTo(first int, pinned []byte) { b.upload(first, pinned, true) }

// FetchFrom is Fetch, of the elements from first on.
func (b *Buffer) FetchFrom(first int, pinned []byte) { b.download(pinned, first, true) }

// Fetch queues a copy of the start of b, as it is, to pinned memory.
func (b *Buffer) Fetch(pinned []byte) { b.download(pinned, 0, true) }

func (b *Buffer) upload(first int, bytes []byte, pinned bool) {
	b.transfer(first, bytes, func(at int) error { return b.device.driver.Upload(b.memory, at, bytes, pinned) })
}

func (b *Buffer) download(bytes []byte, first int, pinned bool) {
	const longestByKernel = 16 << 10 // a launch joins a graph, where a copy would idle the device for some 10 µs
	d := b.device
	b.transfer(first, bytes, func(at int) error {
		mapper, maps := d.driver.(driver.Mapper)
		if !maps || !pinned || len(bytes) > longestByKernel || len(bytes)%4 != 0 {
			return d.driver.Download(bytes, b.memory, at, pinned)
		}
		to, from := Buffer{memory: mapper.Address(bytes)}, Buffer{memory: b.memory + driver.Memory(at)}
		d.primitives.copyWords(len(bytes)/4, &to, &from)
		return nil
	})
}

func (b *Buffer) transfer(first int, bytes []byte, queue func(at int) error) {
	if b.device.err != nil || len(bytes) == 0 {
		return
	}
	if len(bytes) > (b.length-first)*b.ElementSize() {
		panic(fmt.Sprintf("gpuaccel: transfer of %d bytes at element %d of %d", len(bytes), first, b.length))
	}
	b.device.counters.Transferred += int64(len(bytes))
	b.device.fail(queue(first * b.ElementSize()))
}

// Pinned is host memory that the device can copy to and from while the host goes on.
type Pinned struct {
	device *Device
	memory []byte
	free   func()
}

// NewPinned returns empty pinned memory.
func (d *Device) NewPinned() *Pinned { return &Pinned{device: d} }

// Bytes returns the first n bytes. If it has to grow the memory, the contents are lost.
func (p *Pinned) Bytes(n int) []byte {
	if n > len(p.memory) {
		p.Free()
		p.device.try(func() (err error) {
			p.memory, p.free, err = p.device.driver.AllocPinned(n + n/4)
			return err
		})
		if p.device.err != nil {
			return make([]byte, n)
		}
		p.device.pinned[p] = struct{}{}
	}
	return p.memory[:n]
}

// Free empties the memory, which may be used again.
func (p *Pinned) Free() {
	if p.free != nil {
		_ = p.device.Wait()
		p.free()
	}
	delete(p.device.pinned, p)
	p.memory, p.free = nil, nil
}
