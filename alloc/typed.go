package alloc

import "github.com/swiftrt/swiftrt/internal/inline"

// A Type tells [SlowAllocTyped] where the memory of one Go type comes from.
type Type[T any] struct {
	// New makes a zeroed value on the Go heap.
	New func() *T
	// Pool, unless it is nil, holds values that are ready for reuse. Its own New makes
	// the others.
	Pool *Pool[T]
}

// SlowAllocTyped returns memory that may hold Go pointers. Every heap object comes
// from it. It is swift_slowAllocTyped.
//
// The memory is zeroed, unless it is reused: it is then as its last user left it.
// Like any use of the Go heap, the call cannot fail, but ends the program if the
// process has no memory left.
func SlowAllocTyped[T any](t *Type[T]) (x *T) {
	inline.Body(func() {
		if t.Pool != nil {
			x = t.Pool.Get()
		} else {
			x = t.New()
		}
	})
	return x
}
