package convoy

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func batchOf(seat int, isLast bool, kernels ...*kernel) *batch {
	b := &batch{launches: &launches{kernels: kernels}, seat: seat, isLast: isLast}
	for k := range kernels {
		b.rows = append(b.rows, 0, 0, uint64(100*seat+1), uint64(k))
	}
	return b
}

func kernelsOf(n int) (kernels []*kernel) {
	for range n {
		kernels = append(kernels, &kernel{words: headWords + 1})
	}
	return kernels
}

func TestMergingKeepsEveryLaunchInItsOrder(t *testing.T) {
	const seats = 4
	random, kernels := rand.New(rand.NewPCG(1, 2)), kernelsOf(3)
	for range 200 {
		var batches []*batch
		for _, seat := range random.Perm(seats)[:1+random.IntN(seats)] {
			own := make([]*kernel, random.IntN(12))
			for k := range own {
				own[k] = kernels[random.IntN(len(kernels))]
			}
			batches = append(batches, batchOf(seat, false, own...))
		}
		var ran [seats]launches
		all, table := merge(batches, seats, slices.Repeat([]uint64{9}, 999)[:0])
		for _, m := range all {
			for seat := range seats {
				row := table[m.first+seat*m.kernel.words:][:m.kernel.words]
				if row[endWord] > uint64(128*m.groups) {
					t.Fatalf("%d groups for %d indices", m.groups, row[endWord])
				} else if row[endWord] > 0 {
					ran[seat] = launches{append(ran[seat].kernels, m.kernel), append(ran[seat].rows, row...)}
				}
			}
		}
		for _, b := range batches {
			if !slices.Equal(ran[b.seat].kernels, b.kernels) || !slices.Equal(ran[b.seat].rows, b.rows) {
				t.Fatalf("seat %d ran %v, want %v", b.seat, ran[b.seat].rows, b.rows)
			}
		}
	}
}

func TestMembersShareTheirStepsAfterOneHasRebuilt(t *testing.T) {
	steps, rebuild := slices.Repeat(kernelsOf(3), 20), kernelsOf(15)
	batches := []*batch{batchOf(0, false, steps...), batchOf(1, false, slices.Concat(rebuild, steps[1:])...)}
	if all, _ := merge(batches, 2, nil); len(all) > len(rebuild)+len(steps)+3 {
		t.Errorf("%d launches", len(all))
	}
}

// A member's script is a cycle of batches.
func TestTheMarshalBringsMembersIntoStepAndStarvesNone(t *testing.T) {
	long := slices.Repeat(kernelsOf(3), 20)
	follow := func(rounds int, cycles []int, places []int) []int {
		var m marshal
		for range rounds {
			var oldest []*batch
			for seat, cycle := range cycles {
				if cycle == 1 {
					oldest = append(oldest, batchOf(seat, true, long[0]))
				} else {
					oldest = append(oldest, batchOf(seat, (places[seat]+1)%cycle == 0, long...))
				}
			}
			chosen, _ := m.choose(oldest)
			for _, b := range chosen {
				places[b.seat]++
			}
		}
		return places
	}
	if places := follow(12, []int{5, 5, 5}, []int{0, 2, 4}); slices.Min(places) != slices.Max(places) {
		t.Errorf("equal cycles are at %v", places)
	}
	if places := follow(1000, []int{5, 500}, []int{0, 0}); slices.Min(places) < 900 {
		t.Errorf("unequal cycles came to %v", places)
	}
	if places := follow(1000, []int{5, 1}, []int{0, 0}); places[0] < 1000/(mostHurried+1) || places[1] < 900 {
		t.Errorf("steps and short batches came to %v", places)
	}
}
