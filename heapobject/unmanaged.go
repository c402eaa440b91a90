package heapobject

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/object"
)

// An Unmanaged is a reference whose counts the program balances by hand, like
// Swift's. The runtime does not release it with its holder. It may be copied
// freely, and traps once its object is deinitialised. The zero value is nil.
type Unmanaged[T any] struct {
	ref Ref[T] `arc:"-"`
}

// PassRetained adds a count that belongs to no variable. r is borrowed.
func PassRetained[T any](r Ref[T]) Unmanaged[T] { return PassUnretained(r).Retain() }

// PassUnretained changes no count. r is borrowed.
func PassUnretained[T any](r Ref[T]) Unmanaged[T] {
	r.Get()
	return Unmanaged[T]{Ref[T]{s: r.s.Anonymous()}}
}

// TakeRetainedValue returns a handle that owns one of the counts added by hand.
func (u Unmanaged[T]) TakeRetainedValue() Ref[T] {
	r := u.TakeUnretainedValue()
	u.Release()
	return r
}

// TakeUnretainedValue returns a handle that owns a new count.
func (u Unmanaged[T]) TakeUnretainedValue() Ref[T] {
	u.ref.Get()
	return u.ref.Retain()
}

// Retain adds a count that belongs to no variable, and returns u.
func (u Unmanaged[T]) Retain() Unmanaged[T] {
	RetainN(u.ref, 1)
	return u
}

// Release takes away a count that belongs to no variable.
func (u Unmanaged[T]) Release() { ReleaseN(u.ref, 1) }

// IsNil reports whether u refers to nothing.
func (u Unmanaged[T]) IsNil() bool { return u.ref.IsNil() }

// Equal is [Ref.Equal].
func (u Unmanaged[T]) Equal(other Unmanaged[T]) bool { return u.ref.Equal(other.ref) }

// ToOpaque returns the object's address, for [FromOpaque]. It is a Go pointer, and a count
// does not keep memory from the collector. So C must not keep it, and nor may a uintptr:
// give those a runtime/cgo.Handle of the Unmanaged.
func (u Unmanaged[T]) ToOpaque() unsafe.Pointer { return u.ref.s.Header().Address() }

// FromOpaque undoes ToOpaque. An address carries no generation, so an object of a
// [Recycled] class must have been held in between. It panics with [ErrCast] if the object is not a T.
func FromOpaque[T any](p unsafe.Pointer) Unmanaged[T] {
	if p == nil {
		return Unmanaged[T]{}
	}
	h := (*object.Header)(p)
	checkKind(h.Class(), classOf[T]())
	return Unmanaged[T]{Ref[T]{s: h.Borrow()}}
}
