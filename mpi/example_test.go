package mpi_test

import (
	"fmt"

	"github.com/lmp-go/lmp-go/mpi"
)

func Example() {
	comm, err := mpi.Start()
	if err != nil {
		panic(err)
	}
	defer comm.Stop()
	fmt.Println(comm.Total(5), "particles on", comm.Size(), "rank")
	// Output: 5 particles on 1 rank
}
