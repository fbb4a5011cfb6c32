// Package commons holds what the simulations of one process share on a GPU: contexts, programs and freed memory.
package commons

import "sync"

// Commons lasts as long as the process. A nil one is valid, and shares nothing.
type Commons struct {
	simulations, cores int
	entries            sync.Map
}

type entry struct {
	sync.Mutex
	value any // nil until it is made
}

// New serves so many simulations, which have so many cores between them.
func New(simulations, cores int) *Commons { return &Commons{simulations: simulations, cores: cores} }

// Simulations is how many there are.
func (c *Commons) Simulations() int {
	if c == nil {
		return 1
	}
	return c.simulations
}

// IsCrowded reports whether a thread that waits for a device should sleep, so that another can queue work.
func (c *Commons) IsCrowded() bool {
	return c != nil && c.simulations > c.cores
}

// Key names a thing. Its Text may be a program's whole source.
type Key struct {
	Backend string
	Device  int
	Text    string
}

// Once returns what create gave the first caller with the same key, for whom the others wait. A failure is not kept.
// Without a Commons, create is always called, and its result is the caller's to release.
func Once[T any](c *Commons, key Key, create func() (T, error)) (T, error) {
	if c == nil {
		return create()
	}
	found, _ := c.entries.LoadOrStore(key, &entry{})
	e := found.(*entry)
	e.Lock()
	defer e.Unlock()
	if e.value != nil {
		return e.value.(T), nil
	}
	value, err := create()
	if err == nil {
		e.value = value
	}
	return value, err
}
