package mpi

import (
	"os"
	"strconv"
)

// launchedRanks returns how many ranks a launcher started, at the least, or 0 if there is none.
func launchedRanks() int {
	for _, name := range []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"} {
		if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return n
		}
	}
	if rank, err := strconv.Atoi(os.Getenv("PMIX_RANK")); err == nil {
		return rank + 1 // PMIx does not say how many
	}
	return 0
}
