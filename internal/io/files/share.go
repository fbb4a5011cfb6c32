package files

import (
	"io"
	"time"

	"github.com/lmp-go/lmp-go/mpi"
)

// Share returns a reader, on every rank, of what rank 0 reads from source. While there is nothing to
// read, every rank calls giveUp several times a second, and an error from that ends the reading.
func Share(comm *mpi.Comm, source io.Reader, giveUp func() error) io.Reader {
	s := &shared{comm: comm, source: source}
	s.await = func(read func()) error {
		done := make(chan struct{})
		go func() {
			read()
			close(done)
		}()
		for {
			waiting := 0
			select {
			case <-done:
			case <-time.After(100 * time.Millisecond):
				waiting = 1
			}
			if comm.Total(waiting) == 0 {
				return nil
			} else if err := giveUp(); err != nil {
				return err
			}
		}
	}
	return s
}
