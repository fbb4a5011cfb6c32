package backend

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/lmp-go/lmp-go/gpuaccel"
)

func TestRanksTakeGPUsInTurn(t *testing.T) {
	devices := []gpuaccel.Info{{Index: 0, Units: 10, MHz: 1}, {Index: 1, Units: 20, MHz: 1}, {Index: 2, Units: 10, MHz: 1}}
	for _, c := range []struct {
		request Request
		want    []int
	}{{Request{}, []int{1, 0, 2, 1}}, {Request{GPUs: 1}, []int{0, 0}}, {Request{FirstGPU: 1, GPUs: 2}, []int{1, 2, 1}}} {
		for rank, want := range c.want {
			c.request.Place.OnNode = rank
			if got, err := c.request.pick(devices); err != nil || got.Index != want {
				t.Errorf("%+v gets device %d, %v; want %d", c.request, got.Index, err, want)
			}
		}
	}
	if _, err := (Request{GPUs: 4}).pick(devices); err == nil {
		t.Error("four of three GPUs were accepted")
	}
}

func TestAGPUThatFailsToStartIsNoReasonToUseTheHost(t *testing.T) {
	_, err := Request{Backend: "auto", CUDAProblem: errors.New("the driver failed")}.Open()
	if err == nil || !strings.Contains(err.Error(), "the driver failed") || !strings.Contains(err.Error(), "--backend host") {
		t.Errorf("got %v", err)
	}
}

func TestCoreShare(t *testing.T) {
	cores := func(first, last int) (set unix.CPUSet) {
		for core := first; core <= last; core++ {
			set.Set(core)
		}
		return set
	}
	socket0, socket1 := cores(0, 11), cores(12, 23)
	ranks := []unix.CPUSet{socket0, socket0, socket0, socket1}
	if a, b, c := coreShare(socket0, ranks), coreShare(socket1, ranks), coreShare(cores(0, 0), ranks); a != 4 || b != 12 || c != 1 {
		t.Errorf("got %d, %d and %d threads; want 4, 12 and 1", a, b, c)
	}
}
