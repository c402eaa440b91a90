package heapobject

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/object"
)

// A Buffer is the class of an object with a header and a run of elements on the
// Go heap, like Swift's ManagedBuffer. Pass it to [New], or embed it first in a
// subclass.
//
// The runtime releases the handles in Header, then those in Elements up to its
// length. What lies between its length and its capacity is raw storage, as all of
// a ManagedBuffer is: a Deinit must [Destroy] any handles that are kept there.
type Buffer[H, E any] struct {
	Header   H   `arc:"value"`
	Elements []E `arc:"elements"`
}

// MakeBuffer consumes header, and returns the fields of a buffer with n zero
// elements. If n is negative or the elements cannot fit in memory, it releases
// header and returns [alloc.ErrSize] or [alloc.ErrOutOfMemory], whose comment says what
// cannot be reported.
//
//arc:consumes header
func MakeBuffer[E, H any](header H, n int) (Buffer[H, E], error) {
	if err := object.CheckSize(n, unsafe.Sizeof(*new(E))); err != nil {
		Destroy(&header)
		return Buffer[H, E]{}, err
	}
	return Buffer[H, E]{header, make([]E, n)}, nil
}
