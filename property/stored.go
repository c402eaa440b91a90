package property

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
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
func MakeStored[T any](v T) Stored[T] {
	admit(&v)
	return Stored[T]{v}
}

// Get returns an owned copy of the value.
func (s *Stored[T]) Get() (v T) {
	inline.Part(func() {
		exclusivity.Check(s, exclusivity.Read)
		v = s.value
		switch w := object.KnownWitnesses((*Stored[T])(nil)); {
		case w == nil || !w.Direct:
			v = copyOf(v)
		case w.Trivial:
		case unsafe.Sizeof(v) == unsafe.Sizeof(object.Strong{}) && w.Fields[0].Kind == layout.Strong: // a fifth of LazyGet
			handle := (*object.Strong)(unsafe.Pointer(&v))
			*handle = handle.Retain(object.RetainSlow)
		default:
			object.RetainWords(&w.Layout, unsafe.Pointer(&v), 1)
		}
	})
	return v
}

// Set consumes v and stores it. It releases the old value last, after the access,
// so a deinit that reads the property sees the new one.
//
//arc:consumes v
func (s *Stored[T]) Set(v T) {
	if admit(&v) {
		defer drop(&v) // the old value by then, unless the access is refused
	}
	v = s.swap(v)
}

// swap stores v, and returns the old value. It neither retains nor releases.
func (s *Stored[T]) swap(v T) (old T) {
	inline.Part(func() {
		exclusivity.Check(s, exclusivity.Modify)
		if hooks.Checking() {
			old = s.swapSlow(v)
		} else {
			old, s.value = s.value, v
		}
	})
	return old
}

func (s *Stored[T]) swapSlow(v T) T {
	defer s.announce()()
	s.value, v = v, s.value
	return v
}

// Modify lends f the value in place. Until f returns, any other use of the
// property on this goroutine panics. Like that of a cow.Array, it also panics if f
// leaves a small value there that Set would refuse.
func (s *Stored[T]) Modify(f func(*T)) {
	inline.Part(func() {
		s.lend(f)
		s.recheck()
	})
}

func (s *Stored[T]) recheck() {
	inline.Body(func() {
		if w := object.KnownWitnesses((*Stored[T])(nil)); w == nil || w.Dynamic {
			object.Recheck(object.WitnessesFor[Stored[T]](), s)
		}
	})
}

// lend is Modify for a static, which may hold anything.
func (s *Stored[T]) lend(f func(*T)) {
	inline.Body(func() {
		if hooks.Checking() {
			s.lendSlow(f)
		} else {
			exclusivity.With(s, exclusivity.Modify, onStored(f))
		}
	})
}

func (s *Stored[T]) lendSlow(f func(*T)) {
	defer s.announce()()
	exclusivity.With(s, exclusivity.Modify, onStored(f))
}

// Read lends f the value in place, with no copy, and f must not change it. Until f
// returns, a Set or a Modify on this goroutine panics.
func (s *Stored[T]) Read(f func(*T)) { exclusivity.With(s, exclusivity.Read, onStored(f)) }

// onStored lets f take a Stored, which has the address of its value. A closure in between
// would be a tenth of StaticModify.
func onStored[T any](f func(*T)) func(*Stored[T]) { return *(*func(*Stored[T]))(unsafe.Pointer(&f)) }

// announce tells the leak check of a write, from which it learns what a static holds.
func (s *Stored[T]) announce() (changed func()) {
	return hooks.Statics.Changing(uintptr(unsafe.Pointer(s)), unsafe.Sizeof(*s))
}
