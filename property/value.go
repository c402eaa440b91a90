package property

import (
	"reflect"

	"github.com/swiftrt/swiftrt/internal/object"
)

// isTrivial reports whether the Stored that static points to is known to hold nothing to
// retain, release or refuse. It is not generic, so that it inlines.
func isTrivial(static any) bool {
	w := object.KnownWitnesses(static)
	return w != nil && w.Trivial
}

// admit comes first in a call that consumes *v. It refuses what an array would as an element.
func admit[T any](v *T) {
	if w := object.WitnessesFor[Stored[T]](); !w.Direct {
		object.Admit(object.ElementWitnessesFor[T](), v)
	}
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

// drop releases the value at p, and leaves the zero value there.
func drop[T any](p *T) { object.Destroy(object.ElementWitnessesFor[T](), move(p)) }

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
	if !isTrivial((*Stored[T])(nil)) {
		defer drop(&v)
	}
	f(&v)
	set(move(&v))
}
