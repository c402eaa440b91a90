package heapobject

import "github.com/swiftrt/swiftrt/internal/object"

// A Ref is a strong reference to an object whose class is T or a subclass of T.
// The zero value is nil. A copy made with = borrows the original's count, and only
// one of the two may be released. Compare handles with Equal, and use ID as a map key.
type Ref[T any] struct {
	_ [0]func(*T)   // forbids == and conversion to another Ref type
	s object.Strong `arc:"ref"`
}

// Get returns the object's fields. It panics with [ErrNil] or [ErrStale] if there is
// no object.
//
// The result is an ordinary Go pointer. If it is kept past the last release, it shows the
// fields as Deinit left them, with the handles empty. Only that of a [Recycled] class
// must not be kept.
func (r Ref[T]) Get() *T { return (*T)(r.s.Get(object.Fault, (*T)(nil))) }

// Retain adds a count, and returns the handle that owns it. Retaining nil gives
// nil. It is swift_retain.
func (r Ref[T]) Retain() Ref[T] { return Ref[T]{s: r.s.Retain(object.RetainSlow)} }

// Release empties r and gives up its count. If that was the last, the object is
// torn down before Release returns, and any errors go to the handler that
// [SetErrorHandler] sets. Releasing nil does nothing. It is swift_release.
func (r *Ref[T]) Release() { r.s.Release(object.ReleaseSlow) }

// Close is Release, but returns the joined errors of every Deinit in the teardown.
func (r *Ref[T]) Close() error { return r.s.Close() }

// Move empties r, and returns a handle that owns its count.
func (r *Ref[T]) Move() Ref[T] {
	s := r.s
	r.s = object.Strong{}
	return Ref[T]{s: s}
}

// Assign consumes v and stores it in r, then releases what r held.
//
//arc:consumes v
func (r *Ref[T]) Assign(v Ref[T]) {
	old := r.s
	r.s = v.s
	old.Release(object.ReleaseSlow)
}

// IsNil reports whether r is empty.
func (r Ref[T]) IsNil() bool { return r.s.IsNil() }

// Equal reports whether r and other refer to one object or are both nil, as
// Swift's === does.
func (r Ref[T]) Equal(other Ref[T]) bool { return r.s.Equal(other.s) }

// IsUnique reports whether r is the only strong reference to a live, mortal
// object. Weak and unowned references do not count. It is
// swift_isUniquelyReferenced.
func (r Ref[T]) IsUnique() bool { return r.s.IsUnique(object.IsUniqueSlow) }

// A Handle is a strong reference of either kind: a [Ref] or an [Any].
type Handle interface {
	IsNil() bool
	ID() ID
	word() object.Strong
}

func (r Ref[T]) word() object.Strong { return r.s }
