package gpuaccel_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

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
	buffer, counts := device.NewBuffer(gpuaccel.Int32), []int32{3, 1, 4, 0}
	gpuaccel.Set(buffer, counts)
	device.Scan(buffer, 3)
	fmt.Println(gpuaccel.Get(counts, buffer, 0), counts)
	// Output: <nil> [0 3 4 8]
}

func TestScanAndReduce(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		random := rand.New(rand.NewPCG(1, 1))
		for _, n := range []int{1, 127, 2047, 2048, 5000, 1_100_000} {
			counts, sums, reals := make([]int32, n+1), make([]int32, n+1), make([]float64, 2*n)
			for i := range n {
				counts[i] = random.Int32N(9)
				sums[i+1] = sums[i] + counts[i]
				reals[i], reals[n+i] = float64(counts[i]), -1-float64(counts[i])
			}
			ints, floats := d.NewBuffer(gpuaccel.Int32), d.NewBuffer(gpuaccel.PFloat)
			table := gpuaccel.Columns{Buffer: floats, Element: gpuaccel.PFloat, Columns: 2, Rows: n}
			gpuaccel.Set(ints, counts)
			gpuaccel.Set(table.Buffer, reals)
			d.Scan(ints, n)
			testenv.Must(t, gpuaccel.Get(counts, ints, 0))
			if !slices.Equal(counts, sums) {
				t.Errorf("the scan of %d is wrong", n)
			}
			total, _ := d.Sum(table)
			most, err := d.Max(table)
			testenv.Must(t, err)
			sum := float64(sums[n])
			want := []float64{sum, -float64(n) - sum, slices.Max(reals[:n]), slices.Max(reals[n:])}
			if !slices.Equal(append(total, most...), want) {
				t.Errorf("%d rows: sums %v and maxima %v, want %v", n, total, most, want)
			}
		}
	}, gpuaccel.Mixed, gpuaccel.Single)
}

func TestGrowKeepsContentsAndCountsMemory(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		before, b, got := d.Counters().Memory, d.NewBuffer(gpuaccel.Int64), make([]int64, 2)
		gpuaccel.Set(b, []int64{7, 1 << 40, -3})
		b.Grow(1000)
		testenv.Must(t, gpuaccel.Get(got, b, 1))
		if used := d.Counters().Memory - before; used != 8000 || !slices.Equal(got, []int64{1 << 40, -3}) {
			t.Errorf("got %v in %d bytes", got, used)
		}
	}, gpuaccel.Mixed)
}

func TestRunningOutOfMemoryStopsLaterWork(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		b := d.NewBuffer(gpuaccel.Int32)
		b.Reserve(1 << 50)
		d.Clear(b, 100)
		err := d.Wait()
		if !errors.Is(err, gpuaccel.ErrOutOfMemory) {
			t.Errorf("got %v", err)
		}
	}, gpuaccel.Mixed)
}

func TestFailedBuildShowsTheLog(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		if d.Info().IsHost() {
			return // its kernels were compiled with the test
		}
		broken := gpuaccel.Programs()[0]
		headers := fstest.MapFS{broken.Main: {Data: []byte("void f() { no_such_name; }\n")}}
		broken.Name, broken.Headers = "broken", []fs.FS{headers}
		d.Build(broken, nil)
		if d.Err() == nil || !strings.Contains(d.Err().Error(), "no_such_name") {
			t.Errorf("got %v", d.Err())
		}
	}, gpuaccel.Mixed)
}

func TestDeviceWithoutFloat64NamesTheRemedy(t *testing.T) {
	info := host.Describe(1)
	info.Float64 = false
	_, err := host.Open(info, gpuaccel.Mixed)
	if err == nil || !strings.Contains(err.Error(), "--precision single") {
		t.Errorf("got %v", err)
	}
	testenv.Open(t, info, gpuaccel.Single)
}
