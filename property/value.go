package property

import (
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/object"
)

// admit comes first in a call that consumes *v. It refuses what an array would as an
// element. It reports whether a T can hold anything to retain or release.
func admit[T any](v *T) (counted bool) {
	inline.Body(func() {
		w := object.KnownWitnesses((*Stored[T])(nil))
		if w == nil || !w.Direct {
			w = admitSlow(v)
		}
		counted = !w.Trivial
	})
	return counted
}

func admitSlow[T any](v *T) *object.Witnesses {
	object.Admit(object.ElementWitnessesFor[T](), v)
	return object.WitnessesFor[Stored[T]]()
}

// copyOf returns an owned copy of a property's value. Unlike heapobject.Copy it does not
// check the value again, and so never reads a plain map that others may be writing.
func copyOf[T any](v T) T {
	if w := object.WitnessesFor[Stored[T]](); !w.Direct && onlyPoints(reflect.TypeOf(v)) {
		return v
	}
	return object.Copy(object.WitnessesFor[T](), v) // a static may have a Deinit
}

// onlyPoints reports whether t is a pointer or a channel, or a container of them. A static
// may start with one that leads to handles. They are never released, so a copy shares them.
func onlyPoints(t reflect.Type) bool {
	for seen := 0; t != nil && seen < 8; seen++ { // a type may be its own element
		switch t.Kind() {
		case reflect.Pointer, reflect.Chan:
			return true
		case reflect.Slice, reflect.Map, reflect.Array:
			t = t.Elem()
		default:
			return false
		}
	}
	return false
}

// drop releases the value at p, which must not be used again.
func drop[T any](p *T) {
	switch w := object.KnownWitnesses((*Stored[T])(nil)); {
	case w == nil || !w.Direct:
		object.Destroy(object.ElementWitnessesFor[T](), move(p))
	case !w.Trivial:
		object.ReleaseWords(&w.Layout, unsafe.Pointer(p))
	}
}

// move returns the value at p, owned, and leaves the zero value there.
func move[T any](p *T) (v T) {
	v, *p = *p, v
	return v
}

// writeBack is inout for a property that cannot be changed in place. It lends f
// the copy v, and gives set the result, changed or not. If f panics, the copy is
// dropped, for a trap in Swift writes nothing back.
//
//arc:consumes v
func writeBack[T any](v T, f func(*T), set func(consumed T)) {
	defer drop(&v)
	f(&v)
	set(move(&v))
}
