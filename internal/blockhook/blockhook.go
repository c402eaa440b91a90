// Package blockhook lets package inspect see the blocks of alloc.SlowAlloc,
// which lies below it.
package blockhook

import (
	"sync/atomic"
	"unsafe"
)

// An Observer is called on the allocating or freeing goroutine, with no lock or
// pin held.
type Observer struct {
	// Allocated is called before SlowAlloc returns p.
	Allocated func(p unsafe.Pointer, size, alignMask int)
	// Freeing is called first in SlowDealloc, and may panic. If it keeps the
	// block, SlowDealloc does nothing more, and the observer frees it later.
	Freeing func(p unsafe.Pointer, size, alignMask int) (keep bool)
	// Flush frees the blocks that the observer has kept, when the limit is reached.
	Flush func()
}

// Current is nil while nothing observes.
var Current atomic.Pointer[Observer]
