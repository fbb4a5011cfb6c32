package gpuaccel

import "slices"

// Phase is what a stretch of a device's time is spent on.
type Phase int

// The phases of the timing report.
const (
	Untimed       Phase = iota
	Forces              // pair kernels
	NeighborBuild       // sorting, building and pruning lists
	NeighborCopy        // uploading lists that the host built
	HostNeighbor        // waiting while the host or another device builds lists
	Helpers             // waiting for their share of the forces
	Pack                // choosing, packing and unpacking ghosts and migrants
	Transfer            // copies over the bus
	Exchange            // waiting for other ranks
	Modify              // fixes
	Bonds               // bonds, angles and dihedrals
	Kspace              // the long-range solver
	phaseCount
)

// PhaseTimes holds seconds by Phase, up to Bonds.
type PhaseTimes [Bonds + 1]float64

// Timer divides a device's time among phases, with events in its queue. Events are not free, so
// the caller may time one stretch in many and give that one their weight.
type Timer struct {
	device *Device
	weight float64
	tag    int
	marks  []mark
	spare  []*Event
	times  [phaseCount]float64
}

type mark struct {
	event  *Event
	phase  Phase
	weight float64
	tag    int
}

// NewTimer returns a timer of weight zero, which times nothing.
func (d *Device) NewTimer() *Timer { return &Timer{device: d} }

// Weigh sets how many times the phases entered from now on count, and their tag for Discard.
func (t *Timer) Weigh(weight float64, tag int) { t.weight, t.tag = weight, tag }

// Enter ends the present phase, at this point of the queue, and starts another.
func (t *Timer) Enter(phase Phase) {
	next := mark{phase: phase, weight: t.weight, tag: t.tag}
	if t.weight == 0 || phase == Untimed {
		next = mark{tag: t.tag}
	}
	last := len(t.marks) - 1
	if next.phase == Untimed && (last < 0 || t.marks[last].phase == Untimed) {
		return
	}
	if n := len(t.spare); n > 0 {
		next.event, t.spare = t.spare[n-1], t.spare[:n-1]
	} else {
		next.event = t.device.NewEvent()
	}
	next.event.Record()
	t.marks = append(t.marks, next)
	// The older half of so many marks is long past, so reading them does not wait.
	if len(t.marks) >= 1024 {
		t.settle(len(t.marks) / 2)
	}
}

// Discard drops the phases with the given tag or a higher one: work that a halt turned into nothing.
func (t *Timer) Discard(tag int) {
	for i := len(t.marks) - 1; i >= 0 && t.marks[i].tag >= tag; i-- {
		t.marks[i].phase = Untimed
	}
}

// Take is TakeAll, up to Bonds.
func (t *Timer) Take() PhaseTimes { return PhaseTimes(t.TakeAll()) }

// TakeAll waits for the queue, and returns the seconds by Phase since it was last called.
func (t *Timer) TakeAll() []float64 {
	t.Enter(Untimed)
	t.settle(len(t.marks) - 1)
	times := t.times
	clear(t.times[:])
	return times[:]
}

func (t *Timer) settle(n int) {
	if n <= 0 {
		return
	}
	if err := t.marks[n].event.Wait(); err != nil {
		return
	}
	for i, m := range t.marks[:n] {
		if m.phase != Untimed {
			t.times[m.phase] += m.weight * t.marks[i+1].event.SecondsSince(m.event)
		}
		t.spare = append(t.spare, m.event)
	}
	t.marks = slices.Delete(t.marks, 0, n)
}
