package property

import (
	"reflect"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/trap"
	"github.com/swiftrt/swiftrt/once"
)

// A Lazy is a lazy instance property: a [Stored] whose first value is computed from
// a self of type S, when it is first read.
//
// As in Swift, and unlike a [Global], it has no once. The first read is a write, so
// goroutines must not race to it. An initialiser that reads the property runs
// again, and one that panics is run again by the next read.
//
// The zero value has no initialiser, and a read before a Set panics with
// once.ErrNoInitialiser. It may be copied as a Stored may.
type Lazy[S, T any] struct {
	storage  Stored[T] `arc:"wrapped"`
	initial  func(self S) T
	hasValue bool
}

// MakeLazy returns a property that initial will initialise. initial borrows self,
// and the property takes over the handles in its result. One that captures nothing,
// such as a method expression, costs no allocation.
func MakeLazy[S, T any](initial func(self S) T) Lazy[S, T] { return Lazy[S, T]{initial: initial} }

// Get returns an owned copy of the value, after computing it if there is none.
// self is borrowed.
func (l *Lazy[S, T]) Get(self S) T {
	if !l.hasValue {
		l.initSlow(self)
	}
	return l.storage.Get()
}

func (l *Lazy[S, T]) initSlow(self S) {
	if l.initial == nil {
		panic(trap.New(once.ErrNoInitialiser, "read of a lazy %v that has no value and no initialiser; make it with MakeLazy",
			names.Type(reflect.TypeFor[T]())))
	}
	l.Set(l.initial(self))
}

// Set is [Stored.Set]: it consumes v. If it comes first, the initialiser never runs.
//
//arc:consumes v
func (l *Lazy[S, T]) Set(v T) {
	if admit(&v) {
		defer drop(&v) // the old value by then
	}
	v, l.hasValue = l.storage.swap(v), true
}

// Modify is a Get, a call of f that borrows the copy, and a Set, with no access open
// meanwhile. If f panics, the copy is dropped. self is borrowed.
func (l *Lazy[S, T]) Modify(self S, f func(*T)) { writeBack(l.Get(self), f, l.Set) }
