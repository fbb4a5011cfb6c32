package convoy

import (
	"cmp"
	"slices"
	"time"

	"github.com/lmp-go/lmp-go/internal/kernel/driver"
	"github.com/lmp-go/lmp-go/internal/support/raw"
)

// patience is how long a round waits for a member that was in one of the last two.
const patience = time.Millisecond

// convoy is a goroutine with a stream. It runs rounds, each with the oldest batch of every member that has one.
type convoy struct {
	notices chan notice
	spare   spareLaunches

	// The rest is the goroutine's own.
	stream  driver.Driver
	seats   []seat
	kernels map[*kernel]driver.Kernel
	rounds  [2]round // one runs while the other is prepared
	started int
	marshal marshal
	words   []uint64
	table   driver.Memory
	room    int // of the table, in bytes
}

// notice says that a batch is ready, or else that its member waits for it.
type notice struct {
	*batch
	ready bool
}

type seat struct {
	ready       []*batch
	awaited     *batch
	expectedFor int // the rounds up to this one
}

type round struct {
	batches []*batch
	err     error
	end     driver.Event
	pinned  []byte
	free    func()
}

func newConvoy(seats int, open Open) (*convoy, error) {
	c := &convoy{notices: make(chan notice, 4*seats), seats: make([]seat, seats), kernels: map[*kernel]driver.Kernel{}}
	opened := make(chan error)
	go func() {
		var err error
		c.stream, err = open()
		for k := 0; k < len(c.rounds) && err == nil; k++ {
			c.rounds[k].end, err = c.stream.NewEvent()
		}
		opened <- err
		for err == nil {
			c.drive()
		}
	}()
	return c, <-opened
}

// drive starts a round, and then waits for the one before.
func (c *convoy) drive() {
	c.started++
	next, running := &c.rounds[c.started%2], &c.rounds[1-c.started%2]
	for len(running.batches) == 0 && !slices.ContainsFunc(c.seats, func(s seat) bool { return len(s.ready) > 0 }) {
		c.note(<-c.notices)
	}
	c.gather()
	var oldest []*batch
	for _, s := range c.seats {
		oldest = append(oldest, s.ready[:min(1, len(s.ready))]...)
	}
	var hurried bool
	next.batches, hurried = c.marshal.choose(oldest)
	for _, b := range next.batches {
		s := &c.seats[b.seat]
		s.ready, s.expectedFor = slices.Delete(s.ready, 0, 1), c.started+2
	}
	if len(next.batches) > 0 {
		next.err = c.launch(next)
	}
	if running.finish(); hurried {
		next.finish()
	}
}

func (c *convoy) note(n notice) {
	if s := &c.seats[n.seat]; n.ready {
		s.ready = append(s.ready, n.batch)
	} else {
		s.awaited = n.batch
	}
}

// gather waits for members that are likely to be queueing their next batch.
func (c *convoy) gather() {
	for len(c.notices) > 0 {
		c.note(<-c.notices)
	}
	isComing := func(s seat) bool {
		return len(s.ready) == 0 && c.started <= s.expectedFor && (s.awaited == nil || s.awaited.isDone())
	}
	for late := time.After(patience); slices.ContainsFunc(c.seats, isComing); {
		select {
		case n := <-c.notices:
			c.note(n)
		case <-late:
			return
		}
	}
}

func (c *convoy) launch(r *round) error {
	var all []merged
	all, c.words = merge(r.batches, len(c.seats), c.words[:0])
	for _, b := range r.batches {
		c.spare.pool.Put(b.launches)
	}
	if err := c.upload(r, raw.Bytes(c.words)); err != nil {
		return err
	}
	for _, m := range all {
		k, err := c.find(m.kernel)
		if err == nil {
			err = k.Launch(0, m.groups*len(c.seats)*driver.GroupSize, []uint64{uint64(c.table), uint64(m.first)})
		}
		if err != nil {
			return err
		}
	}
	return r.end.Record()
}

// upload always fills the same table, so that rounds with the same kernels are the same launches, and become a graph.
func (c *convoy) upload(r *round, table []byte) (err error) {
	roomy := max(2*len(table), 16<<10*len(c.seats))
	if len(table) > len(r.pinned) {
		if r.pinned != nil {
			r.free()
		}
		if r.pinned, r.free, err = c.stream.AllocPinned(roomy); err != nil {
			return err
		}
	}
	if len(table) > c.room {
		if c.room > 0 {
			c.stream.Free(c.table)
		}
		c.room = 0
		if c.table, err = c.stream.Alloc(roomy); err != nil {
			return err
		}
		c.room = roomy
	}
	return c.stream.Upload(c.table, 0, r.pinned[:copy(r.pinned, table)], true)
}

// find need not compile, since the member has.
func (c *convoy) find(k *kernel) (found driver.Kernel, err error) {
	if found = c.kernels[k]; found != nil {
		return found, nil
	}
	module, err := c.stream.Build(k.source)
	if err == nil {
		found, err = module.Kernel(k.name, nil)
	}
	if err == nil {
		c.kernels[k] = found
	}
	return found, err
}

func (r *round) finish() {
	if len(r.batches) == 0 {
		return
	}
	err := cmp.Or(r.err, r.end.Wait())
	for _, b := range r.batches {
		b.err = err
		close(b.done)
	}
	r.batches = r.batches[:0]
}
