//go:build cuda

package cuda

import (
	"errors"
	"runtime"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/lmp-go/lmp-go/internal/kernel/driver"
)

func (s *stream) Upload(to driver.Memory, offset int, from []byte, pinned bool) error {
	lasting := pinned
	if !pinned {
		from, lasting = s.outbox.Hold(from)
	}
	return s.transfer(from, lasting, func(host unsafe.Pointer, bytes int64) error {
		return cu.MemcpyHtoDAsync(cu.DevicePtr(to)+cu.DevicePtr(offset), host, bytes, s.stream)
	})
}

func (s *stream) Address(pinned []byte) driver.Memory {
	return driver.Memory(unsafe.Pointer(&pinned[0]))
}

func (s *stream) Download(to []byte, from driver.Memory, offset int, pinned bool) error {
	return s.transfer(to, pinned, func(host unsafe.Pointer, bytes int64) error {
		return cu.MemcpyDtoHAsync(host, cu.DevicePtr(from)+cu.DevicePtr(offset), bytes, s.stream)
	})
}

func (s *stream) transfer(host []byte, lasting bool, queue func(host unsafe.Pointer, bytes int64) error) error {
	err := s.call(func() error { return queue(unsafe.Pointer(&host[0]), int64(len(host))) })
	if err == nil && !lasting {
		err = s.Finish()
	}
	runtime.KeepAlive(host)
	return err
}

func (s *stream) Copy(to, from driver.Memory, bytes int) error {
	return s.call(func() error {
		return cu.MemcpyDtoDAsync(cu.DevicePtr(to), cu.DevicePtr(from), int64(bytes), s.stream)
	})
}

func (s *stream) Reach(other driver.Driver) bool {
	peer, ok := other.(*stream)
	if !ok || peer.device == s.device {
		return ok
	}
	if can, err := s.device.CanAccessPeer(peer.device); err != nil || can == 0 {
		return false
	}
	return s.call(func() error {
		err := peer.context.EnablePeerAccess(0)
		if !errors.Is(err, cu.PeerAccessAlreadyEnabled) {
			return err
		}
		return nil
	}) == nil
}

func (s *stream) CopyFrom(other driver.Driver, to, from driver.Memory, offset, bytes int) error {
	return s.call(func() error {
		return cu.MemcpyPeerAsync(cu.DevicePtr(to)+cu.DevicePtr(offset), s.context,
			cu.DevicePtr(from)+cu.DevicePtr(offset), other.(*stream).context, int64(bytes), s.stream)
	})
}
