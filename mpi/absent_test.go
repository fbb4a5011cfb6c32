//go:build !mpi

package mpi

import "testing"

func TestABuildWithoutMPIRefusesSeveralRanks(t *testing.T) {
	t.Setenv("OMPI_COMM_WORLD_SIZE", "2")
	if _, err := Start(); err == nil {
		t.Error("each of two ranks would run the whole job")
	}
	t.Setenv("OMPI_COMM_WORLD_SIZE", "1")
	comm, err := Start()
	if err != nil || comm.Size() != 1 {
		t.Errorf("one rank gives %v", err)
	}
}
