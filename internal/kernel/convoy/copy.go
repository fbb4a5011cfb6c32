package convoy

import (
	"cmp"
	"unsafe"

	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

// stagingBytes also bounds the copies that are launches, during which the whole convoy waits.
const stagingBytes = 256 << 10

// staging is pinned memory that stands in for other memory, until the member's queue is next empty.
type staging struct {
	memory []byte
	used   int
}

func addressOf(pinned []byte) uint64 { return uint64(uintptr(unsafe.Pointer(&pinned[0]))) }

func isShort(host []byte) bool { return len(host) <= stagingBytes && len(host)%4 == 0 }

func (m *member) stage(bytes int) (room []byte, err error) {
	if m.staging.used+bytes > stagingBytes {
		err = m.Finish()
	}
	m.staging.used += bytes
	return m.staging.memory[m.staging.used-bytes : m.staging.used], err
}

func (m *member) Upload(to driver.Memory, offset int, from []byte, pinned bool) error {
	if !isShort(from) {
		return m.aside(func() error { return m.Driver.Upload(to, offset, from, pinned) })
	}
	if !pinned {
		room, err := m.stage(len(from))
		if err != nil {
			return err
		}
		from = room[:copy(room, from)]
	}
	m.launch(m.copier, 0, len(from)/4, uint64(to)+uint64(offset), addressOf(from))
	return nil
}

func (m *member) Download(to []byte, from driver.Memory, offset int, pinned bool) error {
	if !isShort(to) {
		return m.aside(func() error { return m.Driver.Download(to, from, offset, pinned) })
	}
	if pinned {
		m.launch(m.copier, 0, len(to)/4, addressOf(to), uint64(from)+uint64(offset))
		m.fetching = true
		return nil
	}
	room, err := m.stage(len(to))
	err = cmp.Or(err, m.Download(room, from, offset, true), m.Finish())
	copy(to, room)
	return err
}

func (m *member) Copy(to, from driver.Memory, bytes int) error {
	if bytes > stagingBytes {
		return m.aside(func() error { return m.Driver.Copy(to, from, bytes) })
	}
	m.launch(m.copier, 0, bytes/4, uint64(to), uint64(from))
	return nil
}
