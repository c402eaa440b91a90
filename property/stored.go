package property

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/hooks"
)

// A Stored is a stored instance property, whose uses are checked for exclusive
// access. It owns the handles in its value. The zero value holds the zero T. It
// may be copied as its value may: by a move, or by heapobject.Copy.
type Stored[T any] struct {
	// Global.Storage and package exclusivity both rely on this being the only field.
	value T `arc:"property"`
}

// MakeStored returns a property whose first value is v, which it consumes.
//
//arc:consumes v
func MakeStored[T any](v T) Stored[T] { return Stored[T]{v} }

// Get returns an owned copy of the value.
func (s *Stored[T]) Get() T {
	exclusivity.Check(s, exclusivity.Read)
	return heapobject.Copy(s.value)
}

// Set consumes v and stores it. It releases the old value last, after the access,
// so a deinit that reads the property sees the new one.
//
//arc:consumes v
func (s *Stored[T]) Set(v T) {
	defer heapobject.Destroy(&v) // the old value by then, unless the access is refused
	exclusivity.Check(s, exclusivity.Modify)
	if hooks.Checking() {
		defer s.announce()()
	}
	s.value, v = v, s.value
}

// Modify lends f the value in place. Until f returns, any other use of the
// property on this goroutine panics.
func (s *Stored[T]) Modify(f func(*T)) {
	if hooks.Checking() {
		defer s.announce()()
	}
	exclusivity.With(s, exclusivity.Modify, func(s *Stored[T]) { f(&s.value) })
}

// Read lends f the value in place, with no copy, and f must not change it. Until f
// returns, a Set or a Modify on this goroutine panics.
func (s *Stored[T]) Read(f func(*T)) {
	exclusivity.With(s, exclusivity.Read, func(s *Stored[T]) { f(&s.value) })
}

// announce tells the leak check of a write, from which it learns what a static holds.
func (s *Stored[T]) announce() (changed func()) { return hooks.Changing(uintptr(unsafe.Pointer(s))) }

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
	defer heapobject.Destroy(&v)
	f(&v)
	set(move(&v))
}
