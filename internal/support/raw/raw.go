// Package raw views slices of plain numbers as other plain numbers, without copying.
package raw

import "unsafe"

// View returns the memory of from as a slice of To. Neither type may hold pointers.
func View[To, From any](from []From) []To {
	if len(from) == 0 {
		return nil
	}
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(&from[0])), uintptr(len(from))*unsafe.Sizeof(from[0])/unsafe.Sizeof(to))
}

// Bytes returns the memory of values.
func Bytes[T any](values []T) []byte { return View[byte](values) }
