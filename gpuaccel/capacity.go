package gpuaccel

// Capacity is the most memory that the device will allocate, in bytes.
func (d *Device) Capacity() int64 { return d.capacity }
