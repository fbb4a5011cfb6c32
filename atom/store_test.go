package atom_test

import (
	"fmt"
	"testing"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/host"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func Example() {
	device, err := host.Open(host.Describe(1), gpuaccel.Mixed)
	if err != nil {
		panic(err)
	}
	defer device.Close()
	atoms := atom.NewStore(device, 1, false)
	age := atom.Register(atoms, gpuaccel.Coord, atom.Owned, 0.5)
	atoms.Extend(2)
	age.Edit()[1] = 7
	atoms.Take([]int32{1, 1, 0})
	fmt.Println(age.Read())
	// Output: [7 7 0.5]
}

func TestEveryFieldFollowsItsParticle(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		const n = 700
		atoms, order := atom.NewStore(d, 1, true), d.NewBuffer(gpuaccel.Int32)
		extra := atom.Register(atoms, gpuaccel.Int32, atom.Owned, [5]int32{})
		atoms.Extend(n)
		rows := make([]int32, n-1)
		for i := range n {
			atoms.ID.Edit()[i] = 1<<40 + int64(i)
			atoms.Quat.Edit()[i] = geom.Quat{3: float64(i)}
			extra.Edit()[i][4] = int32(i)
			rows[i%len(rows)] = int32(i * 11 % n)
		}
		gpuaccel.Set(order, rows)
		atoms.Reorder(order, len(rows))
		for i, row := range rows {
			id, quat := atoms.ID.Read()[i], atoms.Quat.Read()[i]
			if id != 1<<40+int64(row) || quat[3] != float64(row) || extra.Read()[i][4] != row {
				t.Fatalf("place %d does not hold particle %d", i, row)
			}
		}
	}, gpuaccel.Mixed, gpuaccel.Single)
}
