package convoy

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel/commons"
	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

// firstBatch is the launches that a member sends ahead after a wait, to run while it queues the rest.
const firstBatch = 32

// member is a simulation's driver. It has a stream of its own for memory and for long copies, and leaves that empty.
type member struct {
	driver.Driver
	shared *commons.Commons
	convoy *convoy
	seat   int
	leave  func()
	frees  []func()

	open     *batch   // nil until there is a launch
	closed   []*batch // those not known to be done
	err      error    // the first of any batch
	copier   *kernel
	staging  staging
	stamps   stamps
	fetching bool // the last launch copies to the host
}

func (m *member) start() (err error) {
	primitives := gpuaccel.Programs()[0] //nolint:staticcheck // our own use
	text := func() (string, error) { return primitives.Source(gpuaccel.Mixed, nil) }
	built, err := m.build(driver.Source{Text: text})
	if err == nil {
		m.copier, err = built.kernel("copy_words", 2)
	}
	if err == nil {
		m.staging.memory, err = m.keepPinned(stagingBytes)
	}
	return err
}

// keepPinned gives memory that lasts as long as the member.
func (m *member) keepPinned(bytes int) ([]byte, error) {
	memory, free, err := m.AllocPinned(bytes)
	if err == nil {
		m.frees = append(m.frees, free)
	}
	return memory, err
}

func (m *member) Close() {
	_ = m.Finish()
	runtime.LockOSThread() // as its stream expects
	for _, free := range m.frees {
		free()
	}
	m.leave()
	m.Driver.Close()
}

// onOwnStream keeps to one thread, which the stream gives its context, and leaves the stream empty.
func (m *member) onOwnStream(use func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return cmp.Or(m.Driver.Flush(), use(), m.Driver.Finish())
}

// aside is onOwnStream for what must follow the member's launches.
func (m *member) aside(use func() error) error { return cmp.Or(m.Finish(), m.onOwnStream(use)) }

func (m *member) Alloc(bytes int) (memory driver.Memory, err error) {
	err = m.onOwnStream(func() error {
		memory, err = m.Driver.Alloc(bytes)
		return err
	})
	return memory, err
}

func (m *member) Free(memory driver.Memory) { m.release(func() { m.Driver.Free(memory) }) }

func (m *member) AllocPinned(bytes int) (memory []byte, _ func(), err error) {
	var free func()
	err = m.onOwnStream(func() error {
		memory, free, err = m.Driver.AllocPinned(bytes)
		return err
	})
	return memory, func() { m.release(free) }, err
}

func (m *member) release(free func()) {
	_ = m.aside(func() error {
		free()
		return nil
	})
}

// Flush does nothing, since a batch that is cut short would take a whole round.
func (m *member) Flush() error { return nil }

func (m *member) NothingFollows() {
	if m.open != nil {
		m.open.isLast = true
	}
}

func (m *member) Finish() error {
	m.NothingFollows()
	m.closeBatch()
	if n := len(m.closed); n > 0 {
		m.err = m.await(m.closed[n-1])
	}
	m.staging.used = 0
	return m.err
}

func (m *member) openBatch() *batch {
	if m.open == nil {
		m.open = &batch{launches: m.convoy.spare.take(), seat: m.seat, done: make(chan struct{})}
	}
	return m.open
}

func (m *member) launch(k *kernel, begin, end int, args ...uint64) {
	b := m.openBatch()
	b.kernels, b.rows = append(b.kernels, k), append(append(b.rows, m.stamps.due, uint64(begin), uint64(end)), args...)
	m.stamps.due, m.fetching = 0, false
	if len(b.kernels) == firstBatch && len(m.closed) == 0 {
		m.closeBatch()
	}
}

func (m *member) closeBatch() {
	m.stampNow()
	if m.open != nil {
		m.convoy.notices <- notice{m.open, true}
		m.open, m.closed = nil, append(m.closed, m.open)
	}
}

func (m *member) await(b *batch) error {
	if !b.isDone() {
		m.convoy.notices <- notice{b, false}
		<-b.done
	}
	for ; len(m.closed) > 0 && m.closed[0].isDone(); m.closed = m.closed[1:] {
		m.err = cmp.Or(m.err, m.closed[0].err)
	}
	return m.err
}

// program is one value for all members that have built the same source.
type program struct {
	source  driver.Source
	kernels sync.Map // by name
}

type module struct {
	*program
	member *member
	own    driver.Module
}

func (m *member) Build(source driver.Source) (driver.Module, error) { return m.build(source) }

func (m *member) build(source driver.Source) (module, error) {
	text, err := source.Text()
	if err != nil {
		return module{}, err
	}
	text = fmt.Sprintf("#define CONVOY %d\n%s", len(m.convoy.seats), text)
	p, _ := commons.Once(m.shared, commons.Key{Backend: "convoy", Text: text}, func() (*program, error) {
		return &program{source: driver.Source{Text: func() (string, error) { return text, nil }}}, nil
	})
	built := module{program: p, member: m}
	err = m.onOwnStream(func() error {
		built.own, err = m.Driver.Build(p.source)
		return err
	})
	return built, err
}

func (m module) kernel(name string, arguments int) (*kernel, error) {
	k, _ := m.kernels.LoadOrStore(name, &kernel{m.source, name, headWords + arguments})
	return k.(*kernel), m.member.onOwnStream(func() error {
		_, err := m.own.Kernel(name, nil) // so that a failure is this member's alone
		return err
	})
}

func (m module) Kernel(name string, sizes []int) (driver.Kernel, error) {
	k, err := m.kernel(name, len(sizes))
	return launcher{m.member, k}, err
}

type launcher struct {
	member *member
	kernel *kernel
}

func (l launcher) Launch(begin, end int, args []uint64) error {
	l.member.launch(l.kernel, begin, end, args...)
	return nil
}
