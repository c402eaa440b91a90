// Package osmem takes memory from the operating system, outside the Go heap, and
// gives it back.
package osmem

import (
	"math"
	"sync"
	"unsafe"
)

// A Region is readable and writable memory that Map returned. The collector
// neither scans nor frees it. Copies describe the same memory.
type Region struct {
	// Start is the aligned first byte.
	Start unsafe.Pointer
	// Size is a whole number of pages.
	Size uintptr
	// base is where the system's own record of the region begins.
	base unsafe.Pointer
}

// Total returns the most bytes that one allocation could hope for: the machine's
// physical memory, or a generous bound where that is unknown. It fits an int.
func Total() uint64 { return total() }

var total = sync.OnceValue(func() uint64 {
	n := physical()
	if n == 0 {
		n = 1 << 40
	}
	return min(n, math.MaxInt)
})

// RoundUp returns the first multiple of align, a power of two, from n on.
func RoundUp(n, align uintptr) uintptr { return (n + align - 1) &^ (align - 1) }
