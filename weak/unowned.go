package weak

import (
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// ErrDeallocated matches the read of an [Unowned] whose object is not live.
var ErrDeallocated = object.ErrDeallocated

// An Unowned is a reference to an object that is expected to outlive it, like
// Swift's "unowned". It needs no side table. It does not delay the object's
// Deinit, but keeps its memory. The zero value is nil.
type Unowned[T any] struct {
	_ [0]func(*T)
	u object.Unowned
}

// MakeUnowned returns an owned unowned reference to the object of r, which is
// borrowed. It is nil if r is.
func MakeUnowned[T any](r heapobject.Ref[T]) Unowned[T] {
	return Unowned[T]{u: object.MakeUnowned(object.Unwrap(r))}
}

// Load returns an owned strong reference, or nil if u is nil. It panics with
// [ErrDeallocated] once the object is deiniting. It is swift_unownedRetainStrong.
func (u Unowned[T]) Load() heapobject.Ref[T] { return object.Wrap[heapobject.Ref[T]](u.u.Load()) }

// With holds the object for one call of f. It panics as Load does, and with
// [heapobject.ErrNil] if u is nil.
func (u Unowned[T]) With(f func(*T)) {
	r := u.Load()
	defer r.Release()
	f(r.Get())
}

// Borrow is With for a call that needs the handle. f borrows it, and it is nil if u is.
func (u Unowned[T]) Borrow(f func(heapobject.Ref[T])) {
	r := u.Load()
	defer r.Release()
	f(r)
}

// Take is Load, then Release. It is swift_unownedRetainStrongAndRelease.
func (u *Unowned[T]) Take() heapobject.Ref[T] {
	r := u.Load()
	u.Release()
	return r
}

// IsNil reports whether u is empty. One whose object has died is not.
func (u Unowned[T]) IsNil() bool { return object.Strong(u.u).IsNil() }

// Snapshot returns the object's state and counts.
func (u Unowned[T]) Snapshot() refcount.Snapshot { return object.Strong(u.u).Snapshot() }

// Check panics if Load would. It is swift_unownedCheck.
func (u Unowned[T]) Check() { u.u.Check() }

// Retain returns an owned copy of u, whether or not the object is live. It is
// swift_unownedRetain.
func (u Unowned[T]) Retain() Unowned[T] {
	u.RetainN(1)
	return u
}

// Release empties u and gives up its count. It is swift_unownedRelease.
func (u *Unowned[T]) Release() { u.u.Release() }

// RetainN adds n counts that belong to no variable. It is swift_unownedRetain_n.
func (u Unowned[T]) RetainN(n int) { u.u.RetainN(n) }

// ReleaseN takes away n counts that belong to no variable. It does not empty u.
// It is swift_unownedRelease_n.
func (u Unowned[T]) ReleaseN(n int) { u.u.ReleaseN(n) }

// Move empties u, and returns a reference that owns its count.
func (u *Unowned[T]) Move() (moved Unowned[T]) {
	moved, *u = *u, Unowned[T]{}
	return moved
}

// Assign consumes v and stores it in u, then releases what u held.
//
//arc:consumes v
func (u *Unowned[T]) Assign(v Unowned[T]) {
	*u, v = v, *u
	v.Release()
}

// Store points u at the object of r, which is borrowed.
func (u *Unowned[T]) Store(r heapobject.Ref[T]) { u.Assign(MakeUnowned(r)) }
