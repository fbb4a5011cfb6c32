//go:build cuda

package cuda

// #include <cuda.h>
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel/cache"
	"github.com/lmp-go/lmp-go/internal/kernel/commons"
	"github.com/lmp-go/lmp-go/internal/kernel/convoy"
	"github.com/lmp-go/lmp-go/internal/kernel/driver"
	"github.com/lmp-go/lmp-go/internal/kernel/nvrtc"
	"github.com/lmp-go/lmp-go/internal/kernel/queue"
)

// BuiltIn reports whether the program was built with the tag cuda.
const BuiltIn = true

// Open starts a device that Devices returned. It locks the calling goroutine to its thread until
// the device is closed, since CUDA's current context belongs to a thread.
func Open(info gpuaccel.Info, precision gpuaccel.Precision) (*gpuaccel.Device, error) {
	return OpenAmong(nil, info, precision)
}

// OpenAmong is for lmp-go's partitions, which share their modules and their freed memory; use Open.
func OpenAmong(shared *commons.Commons, info gpuaccel.Info, precision gpuaccel.Precision) (*gpuaccel.Device, error) {
	d, err := convoy.Join(shared, info, func() (driver.Driver, error) { return openStream(shared, info) })
	if err != nil {
		return nil, err
	}
	return gpuaccel.NewDevice(d, info, precision)
}

func openStream(shared *commons.Commons, info gpuaccel.Info) (*stream, error) {
	runtime.LockOSThread()
	s := &stream{device: cu.Device(info.Index), shared: shared}
	s.spare = commons.SparesOf[cu.DevicePtr](shared, s.key("memory"))
	s.sparePinned = commons.SparesOf[unsafe.Pointer](shared, s.key("pinned memory"))
	if err := s.start(); err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("starting %s: %w", info.Name, named(err))
	}
	return s, nil
}

type stream struct {
	device       cu.Device
	context      cu.CUContext
	stream       cu.Stream
	compiler     nvrtc.Compiler
	cache        cache.Cache
	architecture int
	modules      []cu.Module
	events       []cu.Event
	launches     queue.Launches
	outbox       queue.Outbox

	shared      *commons.Commons
	spare       *commons.Spares[cu.DevicePtr]
	sparePinned *commons.Spares[unsafe.Pointer]
}

func (s *stream) key(text string) commons.Key {
	return commons.Key{Backend: "cuda", Device: int(s.device), Text: text}
}

func (s *stream) start() (err error) {
	if err := admits(s.device); err != nil {
		return err
	}
	newest, err := nvrtc.Load(cu.Version() / 1000)
	if err != nil {
		return err
	}
	capability, err := s.device.Attributes(cu.ComputeCapabilityMajor, cu.ComputeCapabilityMinor)
	if err != nil {
		return err
	}
	s.architecture = 10*capability[0] + capability[1]
	if s.compiler, err = newest.For(s.architecture); err != nil {
		return err
	}
	if s.shared.IsCrowded() { // if that is refused, waits spin and only time is lost
		_, _ = commons.Once(s.shared, s.key("sleeping waits"), func() (C.CUresult, error) {
			return C.cuDevicePrimaryCtxSetFlags_v2(C.CUdevice(s.device), C.CU_CTX_SCHED_BLOCKING_SYNC), nil
		})
	}
	if s.context, err = s.device.RetainPrimaryCtx(); err != nil {
		return err
	}
	return s.call(func() (err error) {
		s.stream, err = cu.MakeStream(cu.NonBlocking)
		s.launches = newLaunches(s.stream, s.architecture)
		return err
	})
}

// call runs a driver call in the stream's context, after the launches that came before it.
func (s *stream) call(action func() error) error {
	err := cu.SetCurrentContext(s.context)
	if err == nil {
		err = s.flush()
	}
	if err == nil {
		err = action()
	}
	return named(err)
}

// Close leaves the primary context to the process, or every clear would wait for a new one.
func (s *stream) Close() {
	_ = s.Finish()
	s.launches.DropGraphs()
	for _, m := range s.modules {
		_ = m.Unload()
	}
	for i := range s.events {
		_ = cu.DestroyEvent(&s.events[i])
	}
	_ = s.stream.Destroy()
	s.outbox.Free()
	runtime.UnlockOSThread()
}

func (s *stream) Alloc(bytes int) (driver.Memory, error) {
	allocate := func() (cu.DevicePtr, error) {
		memory, err := cu.MemAlloc(int64(bytes))
		return memory, named(err)
	}
	var memory cu.DevicePtr
	err := s.call(func() (err error) {
		if memory, err = s.spare.Take(bytes, allocate, freeOnDevice); err != nil {
			return err
		}
		// Batched loads read, and ignore, padding that nothing wrote. compute-sanitizer would report it.
		return cu.MemsetD8Async(memory, 0, int64(bytes), s.stream)
	})
	return driver.Memory(memory), err
}

func (s *stream) Free(memory driver.Memory) {
	_ = s.Finish()
	s.launches.DropGraphs() // those that name this memory would never run again
	s.spare.Put(cu.DevicePtr(memory), freeOnDevice)
}

func freeOnDevice(memory cu.DevicePtr) { _ = cu.MemFree(memory) }
func freePinned(memory unsafe.Pointer) { _ = cu.MemFreeHost(memory) }

func (s *stream) AllocPinned(bytes int) ([]byte, func(), error) {
	memory, err := s.sparePinned.Take(bytes, func() (memory unsafe.Pointer, err error) {
		err = s.call(func() error { return check(C.cuMemHostAlloc(&memory, C.size_t(bytes), 0)) })
		return memory, err
	}, freePinned)
	if err != nil {
		return nil, nil, err
	}
	return unsafe.Slice((*byte)(memory), bytes), func() { s.sparePinned.Put(memory, freePinned) }, nil
}

func (s *stream) Flush() error { return s.call(func() error { return nil }) }

func (s *stream) Finish() error {
	err := s.call(s.stream.Synchronize)
	if err == nil {
		s.outbox.Empty()
	}
	return err
}

func (s *stream) Build(source driver.Source) (driver.Module, error) {
	text, err := source.Text()
	if err != nil {
		return nil, err
	}
	loaded, err := commons.Once(s.shared, s.key(text), func() (cu.Module, error) { return s.load(text) })
	return module{s, loaded}, err
}

func (s *stream) load(text string) (loaded cu.Module, err error) {
	key := []string{"cuda", fmt.Sprint(s.architecture, s.compiler.Version(), cu.Version()), text}
	binary, err := s.cache.Binary(key, func() ([]byte, error) { return s.compiler.Compile(text, s.architecture) })
	if err != nil {
		return loaded, err
	}
	err = s.call(func() (err error) {
		loaded, err = cu.LoadData(string(binary))
		if err == nil && s.shared == nil {
			s.modules = append(s.modules, loaded)
		}
		return err
	})
	return loaded, err
}

type module struct {
	s      *stream
	module cu.Module
}

func (m module) Kernel(name string, _ []int) (driver.Kernel, error) {
	var function cu.Function
	err := m.s.call(func() (err error) {
		function, err = m.module.Function(name)
		return err
	})
	return m.s.kernel(function), err
}

type event struct {
	s     *stream
	event cu.Event
}

func (s *stream) NewEvent() (driver.Event, error) {
	e, flags := event{s: s}, cu.DefaultEvent
	if s.shared.IsCrowded() {
		flags = cu.BlockingSyncEvent
	}
	err := s.call(func() (err error) {
		e.event, err = cu.MakeEvent(flags)
		if err == nil {
			s.events = append(s.events, e.event)
		}
		return err
	})
	return e, err
}

func (e event) Record() error { return e.s.call(func() error { return e.event.Record(e.s.stream) }) }
func (e event) Wait() error   { return named(e.event.Synchronize()) }

func (e event) SecondsSince(earlier driver.Event) (float64, error) {
	milliseconds, err := earlier.(event).event.Elapsed(e.event)
	return milliseconds / 1000, named(err)
}

func check(result C.CUresult) error {
	switch result {
	case C.CUDA_SUCCESS:
		return nil
	case C.CUDA_ERROR_OUT_OF_MEMORY:
		return gpuaccel.ErrOutOfMemory
	case C.CUDA_ERROR_DEVICE_UNAVAILABLE:
		return fmt.Errorf("%w: another process has it to itself (CUDA error %d)", gpuaccel.ErrUnavailable, int(result))
	}
	var text *C.char
	C.cuGetErrorString(result, &text)
	return fmt.Errorf("CUDA error %d: %s", int(result), C.GoString(text))
}

// named gives an error of cu the driver's own words, since cu knows only the older codes.
func named(err error) error {
	if err == nil {
		return nil
	}
	code := cu.Success
	if errors.As(err, &code) {
		return check(C.CUresult(code))
	}
	return err
}
