package main

/*
#include <signal.h>

static void get_handler(int number, struct sigaction *action) { sigaction(number, 0, action); }
static void set_handler(int number, const struct sigaction *action) { sigaction(number, action, 0); }

// UCX, which an MPI library may bring, takes SIGHUP as it is loaded and so would undo nohup. The first
// function runs before any library starts, and the second after them all, but before Go.
static struct sigaction inherited;
static void note_sighup(void) { get_handler(SIGHUP, &inherited); }
__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) = note_sighup;
__attribute__((constructor)) static void restore_sighup(void) { set_handler(SIGHUP, &inherited); }
*/
import "C"

import (
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// signalStatus is the exit status that shells give a process that a signal ended.
func signalStatus(s syscall.Signal) int { return 128 + int(s) }

// catchSignals returns a function that gives the first signal so far, or zero. A second SIGINT ends the process.
func catchSignals() func() syscall.Signal {
	var first atomic.Int32
	caught := make(chan os.Signal, 4)
	handlers := map[syscall.Signal]*C.struct_sigaction{
		syscall.SIGUSR1: {}, syscall.SIGTERM: {}, syscall.SIGINT: {}, syscall.SIGHUP: {}}
	underNohup := signal.Ignored(syscall.SIGHUP)
	for s, handler := range handlers {
		if s != syscall.SIGHUP || !underNohup {
			signal.Notify(caught, s)
		}
		C.get_handler(C.int(s), handler)
	}
	go func() {
		impatient := false
		for s := range caught {
			if s == syscall.SIGINT && impatient {
				os.Exit(signalStatus(syscall.SIGINT))
			}
			impatient = impatient || s == syscall.SIGINT
			signal.Ignore(syscall.SIGPIPE) // the same signal may have ended the reader of the screen
			first.CompareAndSwap(0, int32(s.(syscall.Signal)))
		}
	}()
	return func() syscall.Signal {
		// LLVM takes the handlers, and swallows SIGUSR1. It comes with OpenCL drivers, which MPI may also load.
		for s, handler := range handlers {
			C.set_handler(C.int(s), handler)
		}
		return syscall.Signal(first.Load())
	}
}
