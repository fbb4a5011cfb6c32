// Package gpuaccel runs kernels, written once, on CUDA, OpenCL or the host.
//
// A Device is one in-order queue. Calls that only queue work return no error: the first failure is
// kept, later work is dropped, and the next call that waits returns it. One goroutine uses a Device.
package gpuaccel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	released "github.com/lmp-go/lmp-go/gpuaccel/internal/driver"
	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

// ErrOutOfMemory is wrapped by the error of a failed allocation.
var ErrOutOfMemory = driver.ErrOutOfMemory

// ErrUnavailable is wrapped by the error of opening a device that is reserved for others.
var ErrUnavailable = errors.New("the device is unavailable")

// Info describes a device.
type Info struct {
	Backend string // cuda, opencl or host
	Index   int    // among the back end's devices
	Name    string
	PCI     string
	GPU     bool
	Float64 bool
	Memory  int64 // bytes
	Units   int   // multiprocessors, or threads on the host
	MHz     int
	SIMD    SIMD // of the host back end

	// ID is the same in all of a node's processes, and under all drivers of a back end. MIG instances differ in it.
	ID         string
	Integrated bool // it has no memory but the host's
}

// IsHost reports whether kernels run in this process, each to its end before Launch returns.
func (i Info) IsHost() bool { return i.Backend == "host" }

// Counters are what a Device has done since it was opened.
type Counters struct {
	Memory, PeakMemory int64
	Transferred        int64 // bytes between host and device
	Waits              int64 // times that the host waited for an empty queue
}

// Device is an open device, working in one precision.
type Device struct {
	// AddRanks, if it is set, replaces n Coords by their sums over the ranks. It is for lmp-go's engine.
	AddRanks func(totals *Buffer, n int)

	info       Info
	precision  Precision
	driver     driver.Driver
	err        error
	counters   Counters
	capacity   int64
	buffers    map[*Buffer]struct{}
	pinned     map[*Pinned]struct{}
	modules    map[moduleKey]*Module
	primitives primitives
	recycler   recycler
}

// NewDevice is for the back ends; use their Open functions.
func NewDevice(d released.Driver, info Info, precision Precision) (*Device, error) {
	if precision != Single && !info.Float64 {
		d.Close()
		return nil, fmt.Errorf("%s has no float64 arithmetic; use --precision single", info.Name)
	}
	capacity, err := capacityOf(info)
	if err != nil {
		d.Close()
		return nil, err
	}
	device := &Device{info: info, capacity: capacity, precision: precision, driver: d,
		buffers: map[*Buffer]struct{}{}, pinned: map[*Pinned]struct{}{}, modules: map[moduleKey]*Module{}}
	device.primitives = newPrimitives(device)
	if device.err != nil {
		device.Close()
		return nil, device.err
	}
	return device, nil
}

// capacityOf is the bytes that buffers may take.
func capacityOf(info Info) (int64, error) {
	capacity, setting := cmp.Or(info.Memory, math.MaxInt64), os.Getenv("LMP_GO_MEMORY_MB")
	if setting == "" {
		return capacity, nil
	}
	megabytes, err := strconv.ParseFloat(setting, 64)
	if err != nil || !(megabytes > 0 && megabytes < 1<<40) {
		return 0, fmt.Errorf("LMP_GO_MEMORY_MB is %q, which is not a positive number", setting)
	}
	return min(capacity, int64(megabytes*(1<<20))), nil
}

// Info describes the device.
func (d *Device) Info() Info { return d.info }

// Precision is the one that the device was opened with.
func (d *Device) Precision() Precision { return d.precision }

// Counters returns the device's running totals.
func (d *Device) Counters() Counters { return d.counters }

// Capacity is the most memory that the device will allocate, in bytes.
func (d *Device) Capacity() int64 { return d.capacity }

// Err returns the first failure so far, without waiting.
func (d *Device) Err() error { return d.err }

// Flush starts the queued work, which a back end may otherwise hold back until something waits.
func (d *Device) Flush() { d.try(d.driver.Flush) }

// NothingFollows says that the host will queue no more kernels before it waits for these. It is for lmp-go's engine.
func (d *Device) NothingFollows() {
	if scheduled, ok := d.driver.(driver.Scheduled); ok {
		scheduled.NothingFollows()
	}
}

// Wait returns when all queued work is done.
func (d *Device) Wait() error {
	d.counters.Waits++
	d.try(d.driver.Finish)
	return d.err
}

// Close frees everything that was made on the device.
func (d *Device) Close() {
	_ = d.driver.Finish()
	for b := range d.buffers {
		b.Free()
	}
	for p := range d.pinned {
		p.Free()
	}
	d.driver.Close()
}

func (d *Device) try(action func() error) {
	if d.err == nil {
		d.fail(action())
	}
}

func (d *Device) fail(err error) {
	if d.err == nil && err != nil {
		d.err = fmt.Errorf("%s: %w", d.info.Name, err)
	}
}

// Event marks a point in a device's queue.
type Event struct {
	device *Device
	event  driver.Event
}

// NewEvent returns an event that lasts as long as the device.
func (d *Device) NewEvent() *Event {
	e := &Event{device: d}
	d.try(func() (err error) {
		e.event, err = d.driver.NewEvent()
		return err
	})
	return e
}

// Record puts the event at the end of the queue, and starts the work before it.
func (e *Event) Record() { e.device.try(func() error { return e.event.Record() }) }

// Wait returns when the work before the event is done. Later work goes on meanwhile.
func (e *Event) Wait() error {
	e.device.try(func() error { return e.event.Wait() })
	return e.device.err
}

// SecondsSince is the device's time between two events. It waits for this one, the later.
func (e *Event) SecondsSince(earlier *Event) float64 {
	if err := e.Wait(); err != nil {
		return 0
	}
	seconds, err := e.event.SecondsSince(earlier.event)
	e.device.fail(err)
	return seconds
}
