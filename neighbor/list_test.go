package neighbor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/gpuaccel/host"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func Example() {
	device, err := host.Open(host.Describe(1), gpuaccel.Mixed)
	if err != nil {
		panic(err)
	}
	defer device.Close()
	atoms := atom.NewStore(device, 1, false)
	atoms.Extend(3)
	copy(atoms.X.Edit(), []geom.Vec3{{0.5, 0, 0}, {5, 0, 0}, {9.5, 0, 0}})
	list := NewList(atoms)
	list.Configure(Options{Cutoffs: []float64{2.5}, Skin: 0.3})
	space := Space{Hi: geom.Vec3{10, 10, 10}, Wraps: [3]bool{true, true, true}}
	if err := list.Build(space, device.NewStatus()); err != nil {
		panic(err)
	}
	fmt.Println(list.Entries())
	// Output: 2 <nil>
}

// scene is random particles of two types, in a corner of a space.
type scene struct {
	*List
	space  Space
	status *gpuaccel.Status
}

func newScene(d *gpuaccel.Device, seed uint64, n int, space Space, fill geom.Vec3, o Options) scene {
	random, atoms := rand.New(rand.NewPCG(seed, 1)), atom.NewStore(d, 2, false)
	atoms.Extend(n)
	for i := range n {
		atoms.X.Edit()[i] = space.Lo.Add(geom.Vec3{random.Float64(), random.Float64(), random.Float64()}.Mul(fill))
		atoms.ID.Edit()[i], atoms.Type.Edit()[i] = int64(i+1), 1+random.Int32N(2)
	}
	s := scene{NewList(atoms), space, d.NewStatus()}
	s.Configure(o)
	return s
}

// read decodes the rows of each particle.
func (s scene) read(t *testing.T, entryBuffer, countBuffer kernel.Ints, share int) [][]int {
	t.Helper()
	get := func(b kernel.Ints) []int32 {
		values, err := b.Read(b.Len())
		testenv.Must(t, err)
		return values
	}
	r, starts, entries, counts := s.rows, get(s.rows.sliceStart), get(entryBuffer), get(countBuffer)
	width, lists := r.tile/r.sliceRows, make([][]int, s.atoms.Len())
	for row := range len(lists) * r.lanes {
		for k := range int(counts[row]) {
			tile := int(starts[row/r.sliceRows])*share/wholeShare + k/width
			lists[row/r.lanes] = append(lists[row/r.lanes], int(entries[tile*r.tile+row%r.sliceRows*width+k%width]))
		}
	}
	return lists
}

// compare allows either answer only for pairs within rounding of the radius.
func (s scene) compare(t *testing.T, lists [][]int, skin float64) {
	t.Helper()
	x, types, periods := s.atoms.X.Read(), s.atoms.Type.Read(), s.space.Periods()
	blur := 1e-5 + 2e-9*s.space.Hi.Sub(s.space.Lo).Norm()
	for i, list := range lists {
		listed := make([]int, len(x))
		for _, j := range list {
			listed[j]++
		}
		for j, times := range listed {
			d := x[j].Sub(x[i])
			for axis, period := range periods {
				if period > 0 {
					d[axis] = math.Remainder(d[axis], period)
				}
			}
			beyond := d.Norm() - s.options.Cutoffs[2*types[i]+types[j]-3] - skin
			if times > 1 || times == 0 && i != j && beyond < 0 || times == 1 && (i == j || beyond > blur) {
				t.Fatalf("%d lists %d %d times, at %g beyond the radius", i, j, times, beyond)
			}
		}
	}
}

func TestListsMatchABruteForceSearch(t *testing.T) {
	all, onlyX := [3]bool{true, true, true}, [3]bool{true, false, false}
	cube, column, huge := geom.Vec3{9, 9, 9}, geom.Vec3{4.7, 4.7, 30}, geom.Vec3{1e5, 1e5, 1e5}
	offset := geom.Vec3{-3, 1, 100}
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		builder := testenv.Open(t, host.Describe(2), d.Precision())
		for seed, c := range []struct {
			name  string
			space Space
			fill  geom.Vec3
			o     Options
		}{
			{"periodic", Space{Lo: offset, Hi: offset.Add(cube), Wraps: all}, cube, Options{Lanes: 1}},
			{"barely twice the radius", Space{Hi: column, Wraps: all}, column, Options{Lanes: 4}},
			{"open", Space{Hi: cube}, cube, Options{Lanes: 4}},
			{"flat", Space{Hi: geom.Vec3{25, 25, 1}, Wraps: onlyX}, geom.Vec3{25, 25, 0}, Options{Lanes: 1}},
			{"huge and nearly empty", Space{Hi: huge, Wraps: all}, geom.Vec3{60, 4, 4}, Options{Lanes: 1}},
			{"built on the host", Space{Hi: cube, Wraps: all}, cube, Options{Lanes: 4, Builder: builder}},
		} {
			c.o.Cutoffs, c.o.Skin, c.o.Prune = []float64{1.1, 1.5, 1.5, 2}, 0.3, true
			s := newScene(d, uint64(seed), 600, c.space, c.fill, c.o)
			_, err := s.Sort(s.space, Zones{Count: 1, Kept: 600})
			testenv.Must(t, err)
			s.atoms.Pack(s.space.Periods(), s.Reach(s.space))
			testenv.Must(t, s.Build(s.space, s.status))
			t.Log(c.name)
			s.compare(t, s.read(t, s.rows.entries, s.rows.counts, wholeShare), 0.3)
			s.Prune(0, 600, true, s.status)
			s.compare(t, s.read(t, s.near.entries, s.near.counts, s.near.share), s.near.skin)
			if cells := s.rows.bins.start.Len(); cells > 6000 {
				t.Errorf("%d cells for 600 particles", cells)
			}
		}
	}, gpuaccel.Mixed, gpuaccel.Double)
}

func TestOverflowHaltsAndIsRedoneWhole(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		cube := geom.Vec3{12, 12, 12}
		s := newScene(d, 1, 500, Space{Hi: cube}, cube, Options{Cutoffs: []float64{2, 2, 2, 2}, Skin: 0.3, Lanes: 1})
		testenv.Must(t, s.Build(s.space, s.status))
		for i, x := range s.atoms.X.Edit() {
			s.atoms.X.Edit()[i] = x.Scale(0.3)
		}
		s.status.NextStep()
		s.Queue(s.space, s.status)
		report, err := s.status.Read()
		if err != nil || report.Reasons != gpuaccel.ListOverflow || report.Step != 1 {
			t.Fatalf("got %+v, %v", report, err)
		}
		s.status.Resume()
		testenv.Must(t, s.Build(s.space, s.status))
		s.compare(t, s.read(t, s.rows.entries, s.rows.counts, wholeShare), 0.3)
	}, gpuaccel.Mixed)
}

func TestOneCrowdedRowDoesNotWidenTheRest(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		const n = 3000
		cube := geom.Vec3{15, 15, 15}
		s := newScene(d, 1, n, Space{Hi: cube}, cube, Options{Cutoffs: []float64{1.1, 6, 6, 10}, Skin: 0.3, Lanes: 1})
		copy(s.atoms.Type.Edit(), slices.Repeat([]int32{1}, n))
		s.atoms.Type.Edit()[0], s.atoms.X.Edit()[0] = 2, cube.Scale(0.5)
		testenv.Must(t, s.Build(s.space, s.status))
		lists := s.read(t, s.rows.entries, s.rows.counts, wholeShare)
		s.compare(t, lists, 0.3)
		if room := s.rows.entries.Len(); len(lists[0]) < 800 || room > 70*n {
			t.Errorf("a row of %d takes %d entries a particle", len(lists[0]), room/n)
		}
	}, gpuaccel.Mixed)
}

func TestSchedule(t *testing.T) {
	s := Schedule{Every: 2, Delay: 4, Check: true}
	for age, want := range map[int]bool{2: false, 4: true, 5: false, 6: true} {
		if s.Allows(age) != want || s.Dangerous(age) != (age == 4) {
			t.Errorf("age %d: allowed %t, dangerous %t", age, s.Allows(age), s.Dangerous(age))
		}
	}
}
