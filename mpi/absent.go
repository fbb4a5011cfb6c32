//go:build !mpi

package mpi

import "errors"

// Library names the MPI library that is built in.
func Library() string { return "none" }

// Start joins the ranks that a launcher such as mpirun started, or returns Single without one.
func Start() (*Comm, error) {
	if launchedRanks() > 1 {
		return nil, errors.New("this build has no MPI, so every rank would run the whole job; " +
			"install Open MPI or MPICH and run make build again")
	}
	return Single(), nil
}
