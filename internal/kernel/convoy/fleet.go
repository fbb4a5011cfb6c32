// Package convoy merges the launches of simulations that share a GPU of CUDA or HIP. A GPU starts only so many kernels
// a second, on however many streams, and that limits small systems. In a convoy, one launch serves all the members
// that have come to the same kernel, each with its own arguments; dialect/convoy.h is the kernels' side of that.
package convoy

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel/commons"
	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

const (
	streams   = 4 // one's short kernels run beside another's long ones; eight gained nothing on an H100
	mostSeats = 64
)

// Open starts a stream, for the calling goroutine.
type Open func() (driver.Driver, error)

// fleet is the convoys of one device. It lasts as long as the process.
type fleet struct {
	turn    sync.Mutex
	seats   int
	convoys []*convoy
	taken   [][]bool
}

// Join returns a seat in a convoy, or a stream if there are few enough simulations for each to have one.
func Join(shared *commons.Commons, info gpuaccel.Info, open Open) (driver.Driver, error) {
	own, err := open()
	each := (shared.Simulations() + streams - 1) / streams
	if err != nil || each == 1 {
		return own, err
	}
	key := commons.Key{Backend: info.Backend, Device: info.Index, Text: "convoys"}
	f, _ := commons.Once(shared, key, func() (*fleet, error) {
		return &fleet{seats: min(1<<bits.Len(uint(each-1)), mostSeats)}, nil // kernels are compiled for each size
	})
	m := &member{Driver: own, shared: shared}
	if m.convoy, m.seat, m.leave, err = f.admit(open); err != nil {
		own.Close()
		return nil, err
	}
	runtime.UnlockOSThread() // it wakes for every batch, and a locked goroutine takes twice as long to
	if err = m.start(); err == nil {
		key.Text = "tick"
		m.stamps.tick, err = commons.Once(shared, key, m.measureTick)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// admit keeps the convoys equally full.
func (f *fleet) admit(open Open) (_ *convoy, seat int, leave func(), err error) {
	f.turn.Lock()
	defer f.turn.Unlock()
	emptiest, seat := 0, f.seats
	for k, taken := range f.taken {
		if free := slices.Index(taken, false); free >= 0 && free < seat {
			emptiest, seat = k, free
		}
	}
	if seat == f.seats || seat > 0 && len(f.convoys) < streams {
		c, err := newConvoy(f.seats, open)
		if err != nil {
			return nil, 0, nil, err
		}
		emptiest, seat = len(f.convoys), 0
		f.convoys, f.taken = append(f.convoys, c), append(f.taken, make([]bool, f.seats))
	}
	f.taken[emptiest][seat] = true
	return f.convoys[emptiest], seat, func() {
		f.turn.Lock()
		defer f.turn.Unlock()
		f.taken[emptiest][seat] = false
	}, nil
}
