package mpi

import "testing"

func TestPMIxGivesOnlyALeastSize(t *testing.T) {
	for rank, want := range map[string]int{"": 0, "0": 1, "3": 4} {
		t.Setenv("PMIX_RANK", rank)
		if launchedRanks() != want {
			t.Errorf("PMIX_RANK=%s counts as %d ranks", rank, launchedRanks())
		}
	}
}
