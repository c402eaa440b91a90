package heapobject

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// Bytes is the class of a counted run of bytes, which are given back when the last
// reference to them, or to a [View] of them, is released.
type Bytes struct {
	data    []byte
	release func([]byte) error
	owner   Ref[Bytes] // of a view's memory; never itself a view
}

// bytesAlignMask is what malloc gives.
const bytesAlignMask = 15

// NewBytes returns the only reference to n zeroed bytes outside the Go heap. Pages
// that are fresh from the system take no memory until they are used. Its errors are
// those of [alloc.SlowAlloc]. The bytes must not hold Go pointers.
func NewBytes(n int) (Ref[Bytes], error) {
	p, err := alloc.SlowAllocZeroed(n, bytesAlignMask)
	if err != nil {
		return Ref[Bytes]{}, err
	}
	return WrapBytes(unsafe.Slice((*byte)(p), n), slowDealloc), nil // the block has n bytes
}

func slowDealloc(data []byte) error {
	alloc.SlowDealloc(unsafe.Pointer(unsafe.SliceData(data)), len(data), bytesAlignMask)
	return nil
}

// WrapBytes returns the only reference to foreign memory, such as a mapped file.
// The last release calls release with data, and treats its error as a Deinit's.
// release may be nil.
func WrapBytes(data []byte, release func(data []byte) error) Ref[Bytes] {
	return New(Bytes{data: data, release: release})
}

// View returns an owned reference to the bytes of r from low up to high, which
// keeps all of them alive. r is borrowed. It panics with [ErrRange] if the range
// is not within r.
func View(r Ref[Bytes], low, high int) Ref[Bytes] {
	b := r.Get()
	if low < 0 || low > high || high > len(b.data) {
		panic(trap.Swift(ErrRange, "Fatal error: Range out of bounds", "a view of [%d:%d] in %d bytes", low, high, len(b.data)))
	}
	if !b.owner.IsNil() {
		r = b.owner
	}
	return New(Bytes{data: b.data[low:high], owner: r.Retain()})
}

// Data returns the bytes, which are borrowed: they are valid while their handle is
// held. After the last release it returns nil. Appending to the slice copies it.
func (b *Bytes) Data() []byte { return b.data[:len(b.data):len(b.data)] }

// Deinit gives the bytes back. Only the runtime calls it.
func (b *Bytes) Deinit() error {
	// A *Bytes may outlive the object, and must not lead to the freed memory.
	data, release := b.data, b.release
	b.data, b.release = nil, nil
	if release == nil {
		return nil
	}
	return release(data)
}
