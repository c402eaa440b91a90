// Package hooks is the one door through which package inspect sees into the runtime,
// which lies below it. An object is passed as the address of its header.
package hooks

import (
	"sync/atomic"
	"unsafe"
)

// An Event is a step in the life of an object.
type Event uint8

// The events that a tracer is told of.
const (
	Alloc Event = iota
	Retain
	Release
	SideTable
	WeakLoad
	Deinit
	Deinited
	Free
)

// An Interest says how closely a tracer follows an object.
type Interest uint8

const (
	Ignored Interest = iota
	Sampled          // it reports Deinited alone
	Traced           // it reports everything, and its memory is never reused
)

// A Tracer follows objects. Its methods run on the goroutine that caused the event,
// and must return normally.
type Tracer interface {
	// Adopt is offered each new object while there are adopters.
	Adopt(object unsafe.Pointer) Interest
	// Retained follows the gain of n strong counts. If they go to a handle, the
	// result is a number for that handle to carry, or 0.
	Retained(object unsafe.Pointer, event Event, n int, toHandle bool) (owner uint32)
	// Releasing comes before the loss of n strong counts, and can refuse it.
	// released, if not nil, is called afterwards, when the object may be gone.
	Releasing(object unsafe.Pointer, owner uint32, n int) (released func(), err error)
	// Notify follows each of the other events.
	Notify(object unsafe.Pointer, event Event)
	// History describes a traced object's past, for a message about a stale handle.
	History(object unsafe.Pointer) string
}

var (
	// Objects is set while the program is initialised.
	Objects  Tracer
	adopters int32 // atomic
)

// AddAdopters changes the number of reasons to offer new objects to the tracer.
func AddAdopters(delta int32) { atomic.AddInt32(&adopters, delta) }

// Adopting reports whether new objects are to be offered to the tracer.
func Adopting() bool { return atomic.LoadInt32(&adopters) != 0 }

// RecycleEveryClass is set, before any class is used, by the library's own tests that
// run a second time as if each of their classes had a heapobject.Recycled field.
var RecycleEveryClass bool
