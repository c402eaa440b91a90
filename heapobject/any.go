package heapobject

import "github.com/swiftrt/swiftrt/internal/object"

// An Any is a strong reference to an object of any class that implements the
// interface I, like Swift's "any Delegate". Any[any] is AnyObject. It owns a count
// as a [Ref] does, and its zero value is nil.
type Any[I any] struct {
	_ [0]func(I)
	s object.Strong
}

// ToAny consumes r, and returns it as a reference to the protocol I. Nil stays
// nil. It panics with [ErrCast] if the object's class does not implement I.
//
//arc:consumes r
func ToAny[I, T any](r Ref[T]) Any[I] {
	defer r.Release()
	if !r.IsNil() {
		Dynamic[I](r)
	}
	return Any[I]{s: r.Move().s}
}

// AsAny is Swift's "as?" for a protocol: it returns another reference to the
// object, owned, if its class implements I. h is borrowed. It is
// swift_conformsToProtocol.
func AsAny[I any, H Handle](h H) (Any[I], bool) {
	if s := h.word(); !s.IsNil() {
		if _, ok := header(h).Pointer().(I); ok {
			return Any[I]{s: s}.Retain(), true
		}
	}
	return Any[I]{}, false
}

// Get returns the object as an I, under the terms of [Ref.Get].
func (a Any[I]) Get() I { return dynamic[I](a.s, (*I)(nil)) }

// Retain is [Ref.Retain].
func (a Any[I]) Retain() Any[I] { return Any[I]{s: a.s.Retain(object.RetainSlow)} }

// Release is [Ref.Release].
func (a *Any[I]) Release() { a.s.Release(object.ReleaseSlow) }

// Close is [Ref.Close].
func (a *Any[I]) Close() error { return a.s.Close() }

// Move is [Ref.Move].
func (a *Any[I]) Move() (moved Any[I]) {
	moved, *a = *a, Any[I]{}
	return moved
}

// Assign is [Ref.Assign].
//
//arc:consumes v
func (a *Any[I]) Assign(v Any[I]) {
	*a, v = v, *a
	v.Release()
}

// IsNil reports whether a is empty.
func (a Any[I]) IsNil() bool { return a.s.IsNil() }

// Equal is [Ref.Equal].
func (a Any[I]) Equal(other Any[I]) bool { return a.s.Equal(other.s) }

// IsUnique is [Ref.IsUnique].
func (a Any[I]) IsUnique() bool { return a.s.IsUnique(object.IsUniqueSlow) }

func (a Any[I]) word() object.Strong { return a.s }
