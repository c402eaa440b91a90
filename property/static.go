package property

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/once"
)

// A Global is a static or global variable: a [Stored] that is initialised on first
// use, once, however many goroutines race to it. It owns the handles in its value,
// and releases them only when the value is replaced.
//
// Its type may be one that other properties refuse, such as a pointer to a struct with
// handles in it. Set then panics, since it could not release the old value. Modify and Read
// work on any type, and Get on any pointer, which it returns as it is.
//
// An initialiser that needs its own result, panics or calls runtime.Goexit is
// treated as in package once. Make a Global with [Static]: the zero value panics
// with once.ErrNoInitialiser. It must not be copied.
type Global[T any] once.Lazy[T]

// Static returns a variable that initial will initialise, and that takes over the
// handles in initial's result. Swift runs initial through swift_once.
func Static[T any](initial func() T) *Global[T] { return (*Global[T])(once.NewLazy(initial)) }

// Storage runs or waits for the initialiser, and returns the variable itself. It
// is Swift's addressor. The other methods call it, so there are two uses for it:
//
//	g.Storage()           // initialise now, as for a global in main.swift
//	g.Storage().Set(f())  // g = f(), where the initialiser must run before f
func (g *Global[T]) Storage() (s *Stored[T]) {
	// A Stored[T] is a struct of one T, and so has the same layout.
	inline.Body(func() { s = (*Stored[T])(unsafe.Pointer((*once.Lazy[T])(g).Addr())) })
	return s
}

// Get is [Stored.Get]: the result is owned.
func (g *Global[T]) Get() T { return g.Storage().Get() }

// Set is [Stored.Set]: it consumes v. If this is the first use, the initialiser
// still runs, and its result is released.
//
//arc:consumes v
func (g *Global[T]) Set(v T) {
	if admit(&v) {
		defer drop(&v) // the old value by then, unless the initialiser fails or the access is refused
	}
	v = g.Storage().swap(v)
}

// Modify is [Stored.Modify]: f borrows the value.
func (g *Global[T]) Modify(f func(*T)) { inline.Part(func() { g.Storage().lend(f) }) }

// Read is [Stored.Read]: f borrows the value.
func (g *Global[T]) Read(f func(*T)) { g.Storage().Read(f) }

// An ObservedGlobal is a [Global] with observers. Make one with [ObservedStatic]:
// the zero value panics with once.ErrNoInitialiser. It must not be copied.
type ObservedGlobal[T any] struct {
	global    Global[T]
	observers Observers[*Global[T], T]
}

// ObservedStatic is [Static] with observers, which the first value does not fire.
//
// Go does not let a variable's initialiser name that variable, so the observers
// get the storage as their self. A write to it fires no observer, like a direct
// assignment within a Swift observer.
func ObservedStatic[T any](initial func() T, observers Observers[*Global[T], T]) *ObservedGlobal[T] {
	return &ObservedGlobal[T]{Global[T](*once.NewLazy(initial)), observers}
}

// Storage is [Global.Storage]. A write to the result fires no observer.
func (g *ObservedGlobal[T]) Storage() *Stored[T] { return g.global.Storage() }

// Get is [Stored.Get]: the result is owned.
func (g *ObservedGlobal[T]) Get() T { return g.global.Get() }

// Set is [Observed.Set]: it consumes v. On first use WillSet runs before the
// initialiser, unless there is a DidSetOld, which needs the old value.
//
//arc:consumes v
func (g *ObservedGlobal[T]) Set(v T) {
	// The accessors find the storage as late as they can, because that runs the initialiser.
	g.observers.set(&g.global, nil, &Computed[T]{get: g.global.Get, set: func(v T) { g.global.Set(copyOf(v)) }}, v)
}

// Modify is [Observed.Modify]: f borrows the value.
func (g *ObservedGlobal[T]) Modify(f func(*T)) {
	g.observers.modify(&g.global, g.Storage(), f, new(true))
}

// TryModify is [Observed.TryModify]: f borrows the value.
func (g *ObservedGlobal[T]) TryModify(f func(*T) error) (err error) {
	g.observers.tryModify(&g.global, g.Storage(), func(p *T) bool { err = f(p); return err == nil })
	return err
}
