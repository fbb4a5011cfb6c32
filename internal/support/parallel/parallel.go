// Package parallel shares a loop on the host among threads.
package parallel

import "sync"

// Ranges covers [0, n) with at most `threads` ranges, which it numbers in order.
func Ranges(n, threads int, work func(part, begin, end int)) {
	parts := max(1, min(threads, n/256))
	var wait sync.WaitGroup
	for part := range parts {
		wait.Go(func() { work(part, n*part/parts, n*(part+1)/parts) })
	}
	wait.Wait()
}
