// Package weak holds references that do not keep their object alive: [Ref] and
// [Any], which read as nil once it is deiniting, [Unowned], which traps instead,
// and the cache [Map].
//
// Each reference owns a weak or an unowned count, under the rules of package
// heapobject: Release empties the variable, = only borrows, and a field is released
// with its object. Goroutines may load one variable together, but none may write
// it meanwhile.
package weak

import (
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// A Ref is a weak reference, like Swift's "weak var". The zero value is nil.
type Ref[T any] struct {
	_ [0]func(*T)
	w object.Weak
}

// Make returns an owned weak reference to the object of r, which is borrowed. It
// is nil if r is, or if the object is deiniting. The first one moves the object's
// counts to a side table. Make is swift_weakInit.
func Make[T any](r heapobject.Ref[T]) Ref[T] { return Ref[T]{w: object.MakeWeak(object.Unwrap(r))} }

// Load is Swift's "if let": it returns an owned strong reference, if the object
// is live. It wins a count or fails in one step, and so never revives a dying
// object. It is swift_weakLoadStrong.
func (w Ref[T]) Load() (heapobject.Ref[T], bool) {
	s := w.w.Load()
	return object.Wrap[heapobject.Ref[T]](s), !s.IsNil()
}

// With is Swift's "x?.f()": if the object is live, it holds it for one call of f.
// It reports whether it called f.
func (w Ref[T]) With(f func(*T)) bool {
	s := w.w.Load()
	if s.IsNil() {
		return false
	}
	defer s.Release(object.ReleaseSlow)
	f((*T)(s.Header().Payload()))
	return true
}

// Borrow is With for a call that needs the handle, such as one through
// heapobject.Dynamic. f borrows it.
func (w Ref[T]) Borrow(f func(heapobject.Ref[T])) bool {
	strong, ok := w.Load()
	if ok {
		defer strong.Release()
		f(strong)
	}
	return ok
}

// IsNil reports whether Load would fail. Another goroutine's release can make it true at
// any moment, but nothing makes it false again until w is assigned to.
func (w Ref[T]) IsNil() bool { return w.w.IsNil() }

// Snapshot returns the counts in the object's side table, which outlives the object. It
// reports a deinited object as deiniting.
func (w Ref[T]) Snapshot() refcount.Snapshot { return w.w.Snapshot() }

// Take is Load, then Release. It is swift_weakTakeStrong.
func (w *Ref[T]) Take() (heapobject.Ref[T], bool) {
	defer w.Release()
	return w.Load()
}

// Retain returns an owned copy of w, which is nil if the object is not live. It
// is swift_weakCopyInit.
func (w Ref[T]) Retain() Ref[T] { return Ref[T]{w: w.w.Retain()} }

// Release empties w and gives up its count. It is swift_weakDestroy.
func (w *Ref[T]) Release() { w.w.Release() }

// Move empties w, and returns a reference that owns its count. It is
// swift_weakTakeInit.
func (w *Ref[T]) Move() (moved Ref[T]) {
	moved, *w = *w, Ref[T]{}
	return moved
}

// Assign consumes v and stores it in w, then releases what w held. It is
// swift_weakTakeAssign.
//
//arc:consumes v
func (w *Ref[T]) Assign(v Ref[T]) {
	*w, v = v, *w
	v.Release()
}

// Store points w at the object of r, which is borrowed. It is swift_weakAssign.
func (w *Ref[T]) Store(r heapobject.Ref[T]) { w.Assign(Make(r)) }

// CopyFrom makes w a copy of *from, unless they are one variable. It is
// swift_weakCopyAssign.
func (w *Ref[T]) CopyFrom(from *Ref[T]) {
	if w != from {
		w.Assign(from.Retain())
	}
}
