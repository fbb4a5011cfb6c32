package convoy

import "slices"

const (
	shortBatch  = 40 // launches: a part of a set-up or of a rebuild, and not a run of steps
	mostHurried = 16 // rounds in a row
	mostHeld    = 8
	restAfter   = 100
)

// marshal keeps the members in step. A round takes about as long for one as for all, and a member that turns to its
// output misses the next. If all do that together, none is missed.
type marshal struct {
	hurried int // rounds in a row that had only short batches
	held    int // rounds in a row that left out a last batch; negative while it rests from that
}

// choose returns the batches of the next round. If it is hurried, the others wait until its members have answered.
func (m *marshal) choose(oldest []*batch) (chosen []*batch, hurried bool) {
	those := func(keep func(*batch) bool) ([]*batch, bool) {
		kept := slices.DeleteFunc(slices.Clone(oldest), func(b *batch) bool { return !keep(b) })
		return kept, 0 < len(kept) && len(kept) < len(oldest)
	}
	short, some := those(func(b *batch) bool { return b.isLast && len(b.kernels) <= shortBatch })
	if some && m.hurried < mostHurried {
		m.hurried++
		return short, true
	}
	m.hurried = 0
	going, some := those(func(b *batch) bool { return !b.isLast })
	switch {
	case m.held < 0:
		m.held++
	case !some || len(short) > 0:
		m.held = 0
	case m.held == mostHeld: // their outputs have different intervals
		m.held = -restAfter
	default:
		m.held++
		return going, false
	}
	return oldest, false
}
