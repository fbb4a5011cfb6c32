//go:build cuda

package cuda

import (
	"errors"

	"gorgonia.org/cu"

	"github.com/lmp-go/lmp-go/gpuaccel/internal/driver"
)

func (s *stream) Reach(other driver.Driver) bool {
	peer, ok := other.(*stream)
	if !ok || peer.device == s.device {
		return ok
	}
	if can, err := s.device.CanAccessPeer(peer.device); err != nil || can == 0 {
		return false
	}
	return s.call(func() error {
		if err := peer.context.EnablePeerAccess(0); !errors.Is(err, cu.PeerAccessAlreadyEnabled) {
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
