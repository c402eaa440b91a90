package exclusivity

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// A variable is kept as a pointer in an interface, which gives its address and
// its type in two words.

// address returns the pointer in v as a number. It is never converted back, and
// it stays valid because v has escaped to the heap, where nothing moves.
func address(v any) uintptr {
	// An interface that holds a pointer is its type followed by that pointer.
	return uintptr((*[2]unsafe.Pointer)(unsafe.Pointer(&v))[1])
}

func typeOf(v any) reflect.Type { return reflect.TypeOf(v).Elem() }

// overlap reports whether two runs of bytes have one in common.
func overlap(a, sizeA, b, sizeB uintptr) bool { return max(a, b) < min(a+sizeA, b+sizeB) }

// separateProperties reports whether a and b count as apart wherever they lie.
func separateProperties(a, b any) bool {
	return a != b && (isProperty(typeOf(a)) || isProperty(typeOf(b)))
}

// A use is one kind of access to one variable.
type use struct {
	variable any // a pointer, which keeps the variable's address its own
	size     uintptr
	kind     Kind
}

// conflicts reports whether an access to the variable that v points at may not overlap u.
func (u *use) conflicts(v any, size uintptr, kind Kind) bool {
	return u.clashes(address(v), size, kind) && !separateProperties(u.variable, v)
}

// clashes is the quick part of conflicts, which a loop can inline.
func (u *use) clashes(start, size uintptr, kind Kind) bool {
	return (kind == Modify || u.kind == Modify) && overlap(address(u.variable), u.size, start, size)
}

// isProperty reports whether t wraps one stored property. A struct that is being
// modified is free to use the properties inside it, as a mutating method is.
func isProperty(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Tag.Get("arc") == "property"
}

// A wordSet has bit i set if it covers an 8-byte word whose number is i modulo
// 64. Variables whose sets share no bit do not overlap.
type wordSet uint64

// spanOf returns the most words that a T can touch, counted from bit 0. The
// compiler works it out.
func spanOf[T any](p *T) wordSet {
	// The shift gives 0 from 64 words on, and so the subtraction gives all of them.
	return 1<<((8-unsafe.Alignof(*p)+unsafe.Sizeof(*p)+7)/8) - 1
}

// at moves a span to the variable that begins at start.
func (span wordSet) at(start uintptr) wordSet {
	return wordSet(bits.RotateLeft64(uint64(span), int(start/8)))
}
