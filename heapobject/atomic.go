package heapobject

import "sync"

// An Atomic is a variable that owns one count, and that goroutines may load and
// replace at once. No Deinit runs while its lock is held. As a field of an object,
// it is released with that object.
//
// The zero value holds nil. An Atomic must not be copied. Each store is
// synchronised before the loads that see it.
type Atomic[T any] struct {
	mu  sync.Mutex
	ref Ref[T] `arc:"wrapped"`
}

// Load returns an owned handle to the current object, or nil.
func (a *Atomic[T]) Load() Ref[T] {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.ref.Retain()
}

// Store consumes v and makes it current, then releases the old object.
//
//arc:consumes v
func (a *Atomic[T]) Store(v Ref[T]) {
	old := a.Swap(v)
	old.Release()
}

// Swap consumes v and makes it current, and returns the old object, owned.
//
//arc:consumes v
func (a *Atomic[T]) Swap(v Ref[T]) Ref[T] {
	v.s.CheckOptional() // so that the fault is not left for a reader
	a.mu.Lock()
	a.ref, v = v, a.ref
	a.mu.Unlock()
	return v
}

// CompareAndSwap makes v current if old is, and reports whether it did. old is
// borrowed. v is consumed either way: whichever of the two is left over is released.
//
//arc:consumes v
func (a *Atomic[T]) CompareAndSwap(old, v Ref[T]) (swapped bool) {
	v.s.CheckOptional() // so that the fault is not left for a reader
	a.mu.Lock()
	if swapped = a.ref.Equal(old); swapped {
		a.ref, v = v, a.ref
	}
	a.mu.Unlock()
	v.Release()
	return swapped
}

// Release empties the variable, and releases the object that it held.
func (a *Atomic[T]) Release() { a.Store(Ref[T]{}) }

// Close is Release, but returns the errors of the teardown.
func (a *Atomic[T]) Close() error {
	old := a.Swap(Ref[T]{})
	return old.Close()
}
