package balancer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lmp-go/lmp-go/balancer"
)

func Example() {
	policy := balancer.NewPolicy(2, false)
	for step := range 100 {
		shares := policy.Shares()
		policy.Observe(float64(step), []float64{shares[0] * 1, shares[1] * 3}, 0) // the second is a third as fast
	}
	fmt.Printf("%.2f\n", policy.Shares())
	// Output: [0.75 0.25]
}

// worker takes latency + cost × share seconds.
type worker struct{ cost, latency float64 }

type simulation struct {
	*balancer.Policy
	workers         []worker
	noise, overhead float64
	random          *rand.Rand
	now             float64
}

func simulate(optional bool, noise float64, workers ...worker) *simulation {
	policy := balancer.NewPolicy(len(workers), optional)
	return &simulation{Policy: policy, workers: workers, noise: noise, random: rand.New(rand.NewPCG(1, 2))}
}

// run returns the mean time of a step without its noise, and the range of the first share.
func (s *simulation) run(steps int) (mean, swing float64) {
	var firstShares []float64
	for range steps {
		if s.Due(s.now) {
			s.Wake(s.now)
		}
		seconds, slowest, overhead := make([]float64, len(s.workers)), 0.0, s.overhead
		for w, share := range s.Shares() {
			if share > 0 {
				seconds[w] = s.workers[w].latency + s.workers[w].cost*share
				slowest = max(slowest, seconds[w])
				seconds[w] *= math.Exp(s.noise * s.random.NormFloat64())
			}
		}
		firstShares = append(firstShares, s.Shares()[0])
		if s.Shares()[0] == 1 {
			overhead = 0
		} else {
			s.Observe(s.now+slowest, seconds, overhead)
		}
		s.now, mean = s.now+slowest+overhead, mean+(slowest+overhead)/float64(steps)
	}
	return mean, slices.Max(firstShares) - slices.Min(firstShares)
}

// best is the time at which all the workers finish together.
func (s *simulation) best() float64 {
	work, rate := 1.0, 0.0
	for _, w := range s.workers {
		work, rate = work+w.latency/w.cost, rate+1/w.cost
	}
	return work / rate
}

func (s *simulation) expectBalance(t *testing.T, when string) {
	t.Helper()
	s.run(200)
	mean, swing := s.run(1000)
	if mean > s.best()*(1.025+s.noise/2) || swing > 0.02+s.noise {
		t.Errorf("%s: a step takes %.3g for a best of %.3g, and the share swings by %.3f", when, mean, s.best(), swing)
	}
}

func TestSettlesWithin200StepsAndStays(t *testing.T) {
	for name, s := range map[string]*simulation{
		"equal":         simulate(true, 0, worker{1, 0}, worker{1, 0}),
		"slow host":     simulate(true, 0, worker{1, 0}, worker{9, 0}),
		"fast host":     simulate(true, 0, worker{9, 0}, worker{1, 0}),
		"latency":       simulate(true, 0, worker{1, 0.05}, worker{2, 0.4}),
		"noisy":         simulate(true, 0.1, worker{1, 0}, worker{2, 0.1}),
		"unequal GPUs":  simulate(false, 0.03, worker{1, 0}, worker{3, 0.1}, worker{2, 0.1}),
		"GPUs and host": simulate(true, 0.03, worker{1, 0}, worker{2, 0.1}, worker{4, 0.1}),
	} {
		s.expectBalance(t, name)
	}
}

func TestFollowsAChangeInEitherWorker(t *testing.T) {
	s := simulate(true, 0.03, worker{1, 0}, worker{2, 0.05})
	s.run(300)
	s.workers[0].cost = 3
	s.expectBalance(t, "the device slowed")
	s.workers[1].cost = 8
	s.expectBalance(t, "the host slowed")
}

func TestAHostThatCannotHelpRestsAndIsTriedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		host     worker
		overhead float64
	}{"slow": {worker{300, 0}, 0}, "far": {worker{5, 3}, 0}, "not worth the copies": {worker{10, 0}, 0.3}} {
		s := simulate(true, 0.03, worker{1, 0}, c.host)
		s.overhead = c.overhead
		s.run(200)
		if s.Shares()[0] != 1 {
			t.Errorf("%s: the shares are %v", name, s.Shares())
		}
		mean, _ := s.run(100_000)
		if mean > 1.005 {
			t.Errorf("%s: looking again costs %.2f%%", name, 100*(mean-1))
		}
		s.workers[1], s.overhead = worker{1, 0}, 0
		s.run(100_000)
		s.expectBalance(t, name+", and then fast")
	}
}

func TestCutsGiveEqualSlabs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, place := range map[string]func(i int) float64{
		"droplet in a huge box": func(int) float64 { return 0.8 + 1e-3*random.NormFloat64() },
		"crystal planes":        func(i int) float64 { return float64(i%12) / 24 },
	} {
		points := make([]float64, 6000)
		for i := range points {
			points[i] = place(i)
		}
		slices.Sort(points)
		below := func(positions []float64) (weights []float64) {
			for _, x := range positions {
				n, _ := slices.BinarySearch(points, x)
				weights = append(weights, float64(n))
			}
			return weights
		}
		for _, slabs := range []int{1, 2, 3, 6} {
			cuts := balancer.Cuts(slabs, 6000, below)
			var loads []float64
			for k := range slabs {
				ends := below(cuts[k : k+2])
				loads = append(loads, ends[1]-ends[0])
			}
			if balancer.Imbalance(loads) > 1.005 || !slices.IsSorted(cuts) {
				t.Errorf("%s: the cuts %v give %v", name, cuts, loads)
			}
		}
	}
}
