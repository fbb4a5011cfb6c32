package kernel

import (
	"slices"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

// Memory hands out empty buffers to one owner, and frees all that it holds at once.
type Memory struct {
	Device   *gpuaccel.Device
	releases []func()
}

func (m *Memory) buffer(element gpuaccel.Element) *gpuaccel.Buffer {
	b := m.Device.NewBuffer(element)
	m.OnFree(b.Free)
	return b
}

// Coords is for positions, velocities and sums.
func (m *Memory) Coords() Coords { return Coords{m.buffer(gpuaccel.Coord)} }

// PFloats is for pair arithmetic and forces.
func (m *Memory) PFloats() PFloats { return PFloats{m.buffer(gpuaccel.PFloat)} }

// Ints have 32 bits.
func (m *Memory) Ints() Ints { return Ints{m.buffer(gpuaccel.Int32)} }

// Int64s are for IDs and steps.
func (m *Memory) Int64s() Int64s { return Int64s{m.buffer(gpuaccel.Int64)} }

// Zeros is n Coords.
func (m *Memory) Zeros(n int) Coords {
	b := m.Coords()
	b.Set(make([]float64, n))
	return b
}

// OnFree adds anything else that the owner must give back.
func (m *Memory) OnFree(release func()) { m.releases = append(m.releases, release) }

// Free goes in the reverse order.
func (m *Memory) Free() {
	for _, release := range slices.Backward(m.releases) {
		release()
	}
	m.releases = nil
}
