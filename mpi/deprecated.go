package mpi

// Transpose is Alltoall.
//
// Deprecated: use Alltoall.
func (c *Comm) Transpose(counts []int64) []int64 { return c.Alltoall(counts) }

// Gather is Allgather.
//
// Deprecated: use Allgather.
func (c *Comm) Gather(data []byte) [][]byte { return c.Allgather(data) }
