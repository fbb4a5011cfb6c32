package host

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	smallestChunk = 64
	// Waking a sleeping thread takes longer than many kernels, so a worker first polls this long.
	pollTime = time.Millisecond
)

// pool shares a range of indices among threads, the caller's included.
type pool struct {
	current atomic.Pointer[job]
	wake    []chan struct{}
}

// job gives each thread the same share in every kernel, so that its data stays in that thread's
// cache. A thread that has finished its share takes chunks from the others'.
type job struct {
	body      func(begin, end int)
	chunk     int
	shares    []share
	remaining atomic.Int64
}

type share struct {
	next atomic.Int64
	end  int
	_    [48]byte // a cache line each
}

func newPool(threads int) *pool {
	p := &pool{}
	for thread := 1; thread < threads; thread++ {
		wake := make(chan struct{}, 1)
		p.wake = append(p.wake, wake)
		go p.serve(thread, wake)
	}
	return p
}

func (p *pool) close() {
	for _, wake := range p.wake {
		close(wake)
	}
}

func (p *pool) serve(thread int, wake chan struct{}) {
	var done *job
	for range wake {
		for idleSince := time.Now(); time.Since(idleSince) < pollTime; {
			if j := p.current.Load(); j != done {
				j.work(thread)
				done, idleSince = j, time.Now()
			}
		}
	}
}

func (p *pool) run(begin, end int, body func(begin, end int)) {
	n, threads := end-begin, len(p.wake)+1
	if threads == 1 || n < 4*smallestChunk {
		body(begin, end)
		return
	}
	j := &job{body: body, chunk: max(smallestChunk, n/(128*threads)), shares: make([]share, threads)}
	j.remaining.Store(int64(n))
	for t := range j.shares {
		j.shares[t].next.Store(int64(begin + n*t/threads))
		j.shares[t].end = begin + n*(t+1)/threads
	}
	p.current.Store(j)
	for _, wake := range p.wake {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	j.work(0)
	for since := time.Now(); j.remaining.Load() > 0; {
		if time.Since(since) > pollTime {
			runtime.Gosched()
		}
	}
}

func (j *job) work(thread int) {
	for k := range j.shares {
		s := &j.shares[(thread+k)%len(j.shares)]
		for {
			begin := int(s.next.Add(int64(j.chunk))) - j.chunk
			if begin >= s.end {
				break
			}
			end := min(begin+j.chunk, s.end)
			j.body(begin, end)
			j.remaining.Add(int64(begin - end))
		}
	}
}
