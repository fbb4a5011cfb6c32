package main

import (
	"errors"
	"os"
	"syscall"
)

// screen is standard output. A hang-up takes away the terminal, or ends the reader of a pipe, and
// that must not fail the run before it has written its restart file.
type screen struct{ isTerminal bool }

func (s screen) Write(text []byte) (int, error) {
	n, err := os.Stdout.Write(text)
	if errors.Is(err, syscall.EPIPE) || s.isTerminal && errors.Is(err, syscall.EIO) {
		return len(text), nil
	}
	return n, err
}
