package gpuaccel

import "github.com/lmp-go/lmp-go/gpuaccel/internal/driver"

// Export returns a handle by which another process on the same device can Import the buffer. It
// returns nil if the back end or the system does not allow that.
func (b *Buffer) Export() []byte {
	sharer, ok := b.device.driver.(driver.Sharer)
	if !ok || b.length == 0 {
		return nil
	}
	handle, err := sharer.Export(b.memory)
	if err != nil {
		return nil
	}
	return handle
}

// Import maps another process's buffer, for kernels to read, or returns nil if it cannot. Free the
// result before the owner frees the original.
func (d *Device) Import(handle []byte) *Buffer {
	sharer, ok := d.driver.(driver.Sharer)
	if !ok || len(handle) == 0 {
		return nil
	}
	memory, err := sharer.Import(handle)
	if err != nil {
		return nil
	}
	b := &Buffer{device: d, memory: memory, imported: true}
	d.buffers[b] = struct{}{}
	return b
}
