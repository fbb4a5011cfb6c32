package backend

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/mpi"
)

func TestRanksTakeGPUsInTurn(t *testing.T) {
	devices := []gpuaccel.Info{{ID: "0", Units: 10, MHz: 1}, {ID: "1", Units: 20, MHz: 1}, {ID: "2", Units: 10, MHz: 1}}
	for want, request := range map[string]Request{"1021": {}, "00": {GPUs: 1}, "121": {FirstGPU: 1, GPUs: 2}} {
		allowed, err := request.allowed(devices, len(devices))
		view, got := Place{}.nodeViews(mpi.Single(), allowed), ""
		for _, pick := range deal(slices.Repeat(view, len(want))) {
			got += allowed[pick].ID
		}
		if err != nil || got != want {
			t.Errorf("%+v deals %s, %v; want %s", request, got, err, want)
		}
	}
	if _, err := (Request{GPUs: 4}).allowed(devices, len(devices)); err == nil {
		t.Error("four of three GPUs were accepted")
	}
}

func TestRanksWithLessChoiceAreDealtFirst(t *testing.T) {
	if got := deal([][]string{{"a", "b"}, nil, {"a"}}); !slices.Equal(got, []int{1, 0, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestAGPUThatFailsToStartIsNoReasonToUseTheHost(t *testing.T) {
	_, err := Request{Backend: "auto", CUDAProblem: errors.New("the driver failed")}.Open(mpi.Single())
	if err == nil || !strings.Contains(err.Error(), "the driver failed") ||
		!strings.Contains(err.Error(), "--backend host") {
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
	a, b, c := coreShare(socket0, ranks), coreShare(socket1, ranks), coreShare(cores(0, 0), ranks)
	if a != 4 || b != 12 || c != 1 {
		t.Errorf("got %d, %d and %d threads; want 4, 12 and 1", a, b, c)
	}
}
