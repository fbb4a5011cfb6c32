package system

import (
	"fmt"
	"math"
	"os"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/host"
)

// CheckRoom fails if the ranks cannot hold so many particles, even with nothing else in memory.
func (s *System) CheckRoom(particles float64) error {
	ranks := float64(s.Comm.Size())
	if !(particles <= ranks*atom.MaxParticles) {
		return fmt.Errorf("%.3g particles are too many: the limit is %d for each rank", particles, atom.MaxParticles)
	}
	check := func(bytes float64, room int64, complaint string) error {
		room = -s.Comm.Largest(-room)
		if bytes <= float64(room) {
			return nil
		}
		return fmt.Errorf("%.3g particles are too many: "+complaint,
			particles, gpuaccel.Megabytes(int64(bytes)), gpuaccel.Megabytes(room))
	}
	const copies = 2 // for as long as arrays grow, or the host is also the device
	each := 4 * float64(s.Atoms.RecordWords(atom.Owned)) / ranks
	held := int64(each * float64(s.Count))
	room := min(machineMemory(), addressSpace()+held)
	err := check(copies*each*particles, room, "each rank needs over %.0f MB for them, and its machine has %.0f MB")
	if err != nil {
		return err
	}
	return check(each*particles, s.Atoms.Device().Capacity(),
		"out of device memory (each rank asked for %.4g MB of %.4g MB)")
}

// machineMemory allows for the limit of a container or a batch job.
func machineMemory() int64 {
	if limit, err := memlimit.FromCgroup(); err == nil {
		return int64(min(limit, uint64(host.Memory())))
	}
	return host.Memory()
}

// addressSpace is what ulimit -v still allows.
func addressSpace() int64 {
	limit, pages := syscall.Rlimit{Cur: math.MaxInt64}, int64(0)
	_ = syscall.Getrlimit(syscall.RLIMIT_AS, &limit) // without an answer there is no limit
	usage, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(usage), &pages)
	return int64(min(limit.Cur, 1<<62)) - pages*int64(os.Getpagesize())
}
