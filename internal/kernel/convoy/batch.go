package convoy

import (
	"sync"

	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

// The words of a launch's row, which its arguments follow.
const (
	stampWord = iota
	beginWord
	endWord
	headWords
)

// kernel is one value for all members that have built the same source.
type kernel struct {
	source driver.Source
	name   string
	words  int // of a row
}

// launches have a row of words for each of their kernels.
type launches struct {
	kernels []*kernel
	rows    []uint64
}

// batch is what one member adds to one round.
type batch struct {
	*launches
	seat   int
	isLast bool // before its member turns to work on the host
	done   chan struct{}
	err    error // once it is done
}

func (b *batch) isDone() bool {
	select {
	case <-b.done:
		return true
	default:
		return false
	}
}

// spareLaunches spare the collector a megabyte or so a millisecond.
type spareLaunches struct{ pool sync.Pool }

func (s *spareLaunches) take() *launches {
	if l, found := s.pool.Get().(*launches); found {
		return &launches{l.kernels[:0], l.rows[:0]}
	}
	return &launches{}
}

// merged is a launch for a whole convoy, with a row for each seat.
type merged struct {
	kernel *kernel
	first  int // word of the table
	groups int // the most that a member needs
}

// merge keeps the order of each batch. The batch with most launches left chooses the next kernel, so that the others
// wait while it catches up, and then all go on together.
func merge(batches []*batch, seats int, table []uint64) ([]merged, []uint64) {
	var all []merged
	left := make([]launches, len(batches))
	for k, b := range batches {
		left[k] = *b.launches
	}
	for {
		var longest []*kernel
		for _, l := range left {
			if len(l.kernels) > len(longest) {
				longest = l.kernels
			}
		}
		if longest == nil {
			return all, table
		}
		next, words := merged{kernel: longest[0], first: len(table), groups: 1}, longest[0].words
		table = append(table, make([]uint64, seats*words)...)
		for k, l := range left {
			if len(l.kernels) > 0 && l.kernels[0] == next.kernel {
				copy(table[next.first+batches[k].seat*words:], l.rows[:words])
				indices := int(l.rows[endWord] - l.rows[beginWord])
				next.groups = max(next.groups, (indices+driver.GroupSize-1)/driver.GroupSize)
				left[k] = launches{l.kernels[1:], l.rows[words:]}
			}
		}
		all = append(all, next)
	}
}
