package testenv

/*
#include <malloc.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // mallinfo2 needs glibc 2.33
static unsigned allocated(void) {
	const struct mallinfo m = mallinfo();
	return (unsigned)m.uordblks + (unsigned)m.hblkhd;
}
*/
import "C"

import "runtime"

// DriverNoise is how many bytes a GPU's driver may add to the heap of C without a leak.
const DriverNoise = 256 << 10

// Heaps returns the bytes that Go and C hold in this process.
func Heaps() (inGo, inC int64) {
	runtime.GC()
	runtime.GC() // empties pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc), int64(C.allocated())
}
