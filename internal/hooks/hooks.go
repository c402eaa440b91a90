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

// A BlockTracer follows the blocks of alloc.SlowAlloc. Its methods run on the goroutine
// that allocates or frees, with no lock or pin held.
type BlockTracer interface {
	// WantsPages reports whether the next block should share its pages with no other.
	WantsPages() bool
	// Allocated comes before SlowAlloc returns p.
	Allocated(p unsafe.Pointer, size int, ownPages bool)
	// Freeing comes first in SlowDealloc, and may panic. If it keeps the block,
	// SlowDealloc does nothing more, and the tracer frees it later.
	Freeing(p unsafe.Pointer, size int) (keep bool)
	// Flush frees the blocks that the tracer has kept, when the limit is reached.
	Flush()
}

// A StaticTracer learns what statics and immortal objects hold.
type StaticTracer interface {
	// Initialised gets a pointer to a static, before any other goroutine can use it.
	Initialised(variable any)
	// Changing comes before a write to a stored property, which may be a static's. changed
	// follows the write, even after a panic, and comes before the old value is released.
	Changing(address, size uintptr) (changed func())
	// Immortal gets an immortal object, before any other goroutine can use it.
	Immortal(object unsafe.Pointer)
}

// Package inspect sets these while the program is initialised.
var (
	Objects Tracer
	Blocks  BlockTracer
	Statics StaticTracer
)

// These count the reasons to call each tracer, and are changed atomically. They have no
// type of their own, since a method would cost the hot paths some of the inliner's budget.
var ObjectUsers, BlockUsers, Checks int32

// Adopting reports whether new objects are to be offered to the tracer.
func Adopting() bool { return atomic.LoadInt32(&ObjectUsers) != 0 }

// TracingBlocks reports whether Blocks is to be called.
func TracingBlocks() bool { return atomic.LoadInt32(&BlockUsers) != 0 }

// Checking reports whether a leak check is open.
func Checking() bool { return atomic.LoadInt32(&Checks) != 0 }

// RecycleEveryClass is set, before any class is used, by the library's own tests that
// run a second time as if each of their classes had a heapobject.Recycled field.
var RecycleEveryClass bool
