package neighbor

import (
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func TestAListOfTooManyTilesIsRefused(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		space := Space{Hi: geom.Vec3{10, 10, 10}, Wraps: [3]bool{true, true, true}}
		s := newScene(d, 1, 1000, space, space.Hi, Options{Cutoffs: []float64{2, 2, 2, 2}, Skin: 0.3, Lanes: 1})
		testenv.Must(t, s.Build(space, s.status))
		s.rows.roomByType[0] = 1 << 30
		s.rows.uploadRoom()
		err := s.Build(space, s.status)
		if err == nil || !strings.Contains(err.Error(), "use more ranks") {
			t.Errorf("got %v", err)
		}
	}, gpuaccel.Mixed)
}
