package weak

import (
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// An Any is a weak reference to an object of any class that implements the
// interface I, like Swift's "weak var delegate: Delegate?". The zero value is nil.
type Any[I any] struct {
	_ [0]func(I)
	w object.Weak
}

// MakeAny is [Make] for a protocol. h is borrowed. It panics with
// [heapobject.ErrCast] if the object's class does not implement I.
func MakeAny[I any, H heapobject.Handle](h H) Any[I] {
	strong, ok := heapobject.AsAny[I](h)
	defer strong.Release()
	if !ok && !h.IsNil() {
		heapobject.Dynamic[I](h) // panics, and names the class
	}
	return Any[I]{w: object.MakeWeak(object.Unwrap(strong))}
}

// Load is [Ref.Load].
func (w Any[I]) Load() (heapobject.Any[I], bool) {
	s := w.w.Load()
	return object.Wrap[heapobject.Any[I]](s), !s.IsNil()
}

// With is [Ref.With].
func (w Any[I]) With(f func(I)) bool {
	strong, ok := w.Load()
	if ok {
		defer strong.Release()
		f(strong.Get())
	}
	return ok
}

// Borrow is [Ref.Borrow].
func (w Any[I]) Borrow(f func(heapobject.Any[I])) bool {
	strong, ok := w.Load()
	if ok {
		defer strong.Release()
		f(strong)
	}
	return ok
}

// IsNil is [Ref.IsNil].
func (w Any[I]) IsNil() bool { return w.w.IsNil() }

// Snapshot is [Ref.Snapshot].
func (w Any[I]) Snapshot() refcount.Snapshot { return w.w.Snapshot() }

// Take is [Ref.Take].
func (w *Any[I]) Take() (heapobject.Any[I], bool) {
	defer w.Release()
	return w.Load()
}

// Retain is [Ref.Retain].
func (w Any[I]) Retain() Any[I] { return Any[I]{w: w.w.Retain()} }

// Release is [Ref.Release].
func (w *Any[I]) Release() { w.w.Release() }

// Move is [Ref.Move].
func (w *Any[I]) Move() (moved Any[I]) {
	moved, *w = *w, Any[I]{}
	return moved
}

// Assign is [Ref.Assign].
//
//arc:consumes v
func (w *Any[I]) Assign(v Any[I]) {
	*w, v = v, *w
	v.Release()
}

// Store is [Ref.Store]: a is borrowed.
func (w *Any[I]) Store(a heapobject.Any[I]) { w.Assign(Any[I]{w: object.MakeWeak(object.Unwrap(a))}) }

// CopyFrom is [Ref.CopyFrom].
func (w *Any[I]) CopyFrom(from *Any[I]) {
	if w != from {
		w.Assign(from.Retain())
	}
}
