package convoy

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

// stamps are words of pinned memory, in which a launch notes when it starts. An event in the stream would break
// up the whole convoy's graph.
type stamps struct {
	tick   float64 // in seconds
	due    uint64  // the address for the next launch, or zero
	unused []byte
}

type event struct {
	member *member
	stamp  []byte
	batch  *batch
}

func (m *member) NewEvent() (_ driver.Event, err error) {
	if len(m.stamps.unused) == 0 {
		if m.stamps.unused, err = m.keepPinned(4096); err != nil {
			return nil, err
		}
	}
	e := &event{member: m, stamp: m.stamps.unused[:8]}
	m.stamps.unused = m.stamps.unused[8:]
	return e, nil
}

// stampNow adds an empty launch if a stamp is due.
func (m *member) stampNow() {
	if m.stamps.due != 0 {
		m.launch(m.copier, 0, 0, 0, 0)
	}
}

// Record ends the batch if the host will want what it has fetched. Other events only measure time.
func (e *event) Record() error {
	m := e.member
	m.stampNow()
	fetching := m.fetching
	m.stamps.due, e.batch = addressOf(e.stamp), m.openBatch()
	if fetching {
		m.closeBatch()
	}
	return nil
}

func (e *event) Wait() error {
	if e.batch == nil {
		return nil
	}
	if e.batch == e.member.open {
		e.member.closeBatch()
	}
	return e.member.await(e.batch)
}

func (e *event) SecondsSince(earlier driver.Event) (float64, error) {
	return float64(e.ticks()-earlier.(*event).ticks()) * e.member.stamps.tick, nil
}

func (e *event) ticks() int64 { return int64(binary.NativeEndian.Uint64(e.stamp)) }

// measureTick times the kernels' clock against the host's, since AMD's cards differ in its rate.
func (m *member) measureTick() (seconds float64, err error) {
	made, err := m.NewEvent()
	if err != nil {
		return 0, err
	}
	look := func() (time.Time, int64) {
		err = cmp.Or(err, made.Record(), made.Wait())
		return time.Now(), made.(*event).ticks()
	}
	look() // the first launch is slow
	began, first := look()
	time.Sleep(10 * time.Millisecond)
	ended, last := look()
	return ended.Sub(began).Seconds() / float64(max(1, last-first)), err
}
