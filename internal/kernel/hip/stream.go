package hip

// #include "library.h"
import "C"

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel/cache"
	"github.com/lmp-go/lmp-go/internal/kernel/commons"
	"github.com/lmp-go/lmp-go/internal/kernel/convoy"
	"github.com/lmp-go/lmp-go/internal/kernel/driver"
	"github.com/lmp-go/lmp-go/internal/kernel/queue"
)

// Open starts a device that Devices returned. It locks the calling goroutine to its thread until
// the device is closed, since HIP's current device belongs to a thread.
func Open(shared *commons.Commons, info gpuaccel.Info, precision gpuaccel.Precision) (*gpuaccel.Device, error) {
	d, err := convoy.Join(shared, info, func() (driver.Driver, error) { return openStream(shared, info) })
	if err != nil {
		return nil, err
	}
	return gpuaccel.NewDevice(d, info, precision)
}

func openStream(shared *commons.Commons, info gpuaccel.Info) (*stream, error) {
	l, err := Load()
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	s := &stream{Library: l, device: C.int(info.Index), shared: shared}
	s.spare = commons.SparesOf[C.handle](shared, s.key("memory"))
	s.sparePinned = commons.SparesOf[unsafe.Pointer](shared, s.key("pinned memory"))
	if err := s.start(); err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("starting %s: %w", info.Name, err)
	}
	return s, nil
}

// stream shares no memory with other devices or processes, so halos go through the host.
type stream struct {
	Library
	device, version C.int
	target          string // the architecture with its features, which also settles the width of a wave
	stream          C.handle
	cache           cache.Cache
	launches        queue.Launches
	outbox          queue.Outbox
	releases        []func()

	shared      *commons.Commons
	spare       *commons.Spares[C.handle]
	sparePinned *commons.Spares[unsafe.Pointer]
}

func (s *stream) key(text string) commons.Key {
	return commons.Key{Backend: "hip", Device: int(s.device), Text: text}
}

func (s *stream) start() error {
	var properties C.Properties
	var version C.int
	var made C.handle
	err := s.call(func() C.int {
		return cmp.Or(C.hipGetDevicePropertiesR0600(s.hip, &properties, s.device),
			C.hipRuntimeGetVersion(s.hip, &version), C.hipStreamCreateWithFlags(s.hip, &made, streamNonBlocking))
	})
	s.target, s.version, s.stream = C.GoString(&properties.architecture[0]), version, made
	s.launches = queue.NewLaunches(uintptr(made), queue.Calls{
		LaunchKernel: s.hip.hipModuleLaunchKernel, StreamBeginCapture: s.hip.hipStreamBeginCapture,
		StreamEndCapture: s.hip.hipStreamEndCapture, GraphInstantiateWithFlags: s.hip.hipGraphInstantiateWithFlags,
		GraphDestroy: s.hip.hipGraphDestroy, GraphLaunch: s.hip.hipGraphLaunch,
		DestroyExecutable: func(executable uintptr) {
			C.hipStreamSynchronize(s.hip, s.stream) // we do not count on HIP to keep a running graph's arguments
			C.hipGraphExecDestroy(s.hip, C.handle(executable))
		},
	})
	return err
}

// call runs a call of the runtime on the stream's device, after the launches that came before it.
func (s *stream) call(action func() C.int) error {
	code := C.hipSetDevice(s.hip, s.device)
	if code == 0 {
		code = C.int(s.launches.Flush())
	}
	if code == 0 {
		code = action()
	}
	return s.check(code)
}

func (s *stream) atClose(release func()) { s.releases = append(s.releases, release) }

func (s *stream) Close() {
	_ = s.Finish()
	s.launches.DropGraphs()
	for _, release := range slices.Backward(s.releases) {
		release()
	}
	C.hipStreamDestroy(s.hip, s.stream)
	s.outbox.Free()
	runtime.UnlockOSThread()
}

func (s *stream) Flush() error { return s.call(func() C.int { return 0 }) }

func (s *stream) Finish() error {
	err := s.call(func() C.int { return C.hipStreamSynchronize(s.hip, s.stream) })
	if err == nil {
		s.outbox.Empty()
	}
	return err
}

type event struct {
	s     *stream
	event C.handle
}

func (s *stream) NewEvent() (driver.Event, error) {
	var made C.handle
	if err := s.call(func() C.int { return C.hipEventCreate(s.hip, &made) }); err != nil {
		return nil, err
	}
	s.atClose(func() { C.hipEventDestroy(s.hip, made) })
	return event{s, made}, nil
}

func (e event) Record() error {
	return e.s.call(func() C.int { return C.hipEventRecord(e.s.hip, e.event, e.s.stream) })
}

func (e event) Wait() error { return e.s.check(C.hipEventSynchronize(e.s.hip, e.event)) }

func (e event) SecondsSince(earlier driver.Event) (float64, error) {
	var milliseconds C.float
	code := C.hipEventElapsedTime(e.s.hip, &milliseconds, earlier.(event).event, e.event)
	return float64(milliseconds) / 1000, e.s.check(code)
}
