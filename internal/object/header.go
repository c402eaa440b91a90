// Package object is the untyped runtime: the header of a heap object, and the strong,
// weak and unowned words that refer to it. The public packages add the types. There is
// one file for each step of a life: allocate, retain, release, teardown, deallocate.
//
// The hot paths use sync/atomic, because a wrapper's inlining cost would push
// Retain and Release past the compiler's budget. For the same reason they take
// their slow path as a parameter, which costs less of that budget than a call.
package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/countword"
	"github.com/swiftrt/swiftrt/refcount"
)

// A Header comes before the payload of every heap object. It is Swift's HeapObject.
type Header struct {
	counts refcount.Inline
	class  *class.Class
	tag    uint32
	// initDepth is 0 once every field is set. Until then, it counts the classes from the
	// root down to the one whose init is running. Only that init's goroutine writes it.
	initDepth uint32
}

// HeaderSize is the offset of the payload. No Go type needs more alignment than
// the header has.
const HeaderSize = unsafe.Sizeof(Header{})

// A header has a tag, and a handle has a token:
//
//	         63 ... 32   31 ....... 8   7 ... 1   0
//	tag                | generation   | flags   | 0     |
//	token  | owner     | generation   | 0       | first |
//
// The generation goes up when a deinit ends, so a handle that outlives its object no
// longer matches, even if the memory is reused. A flag spoils the match as well,
// and so sends an unusual object down the slow path at no cost to the rest.
const (
	// first marks the handle that the object was made with. It is likely to be the
	// only one, so its release looks at the count before it spends a locked add.
	first = 1 << iota

	flagSideTable
	flagImmortal
	flagTraced   // the tracer sees every operation
	flagSampled  // the tracer sees the end of the deinit
	flagDeinited // the generation has moved on, and the memory is not yet reused

	generationOne = 1 << 8
	flagMask      = generationOne - 1
	ownerShift    = 32

	// MaxOwner is the largest number that a tracer can give to an owner.
	MaxOwner = 1<<24 - 1
)

func (h *Header) loadTag() uint32 { return atomic.LoadUint32(&h.tag) }

func (h *Header) setFlag(flag uint32) (wasClear bool) {
	return atomic.OrUint32(&h.tag, flag)&flag == 0
}

// word returns the inline count word, which is the first field of the first field.
func (h *Header) word() *countword.Word { return (*countword.Word)(unsafe.Pointer(h)) }

// Class returns the object's class. Memory is reused only within a class, so the
// answer is right for a stale handle too. It is swift_getObjectType.
func (h *Header) Class() *class.Class { return h.class }

// Address returns the address of the object.
func (h *Header) Address() unsafe.Pointer { return unsafe.Pointer(h) }

// Payload returns the address of the object's fields. Go pads a struct that ends
// in an empty field, so the address is always inside the allocation.
func (h *Header) Payload() unsafe.Pointer { return unsafe.Add(unsafe.Pointer(h), HeaderSize) }

// Pointer returns a pointer to the payload, typed as the object's own class.
func (h *Header) Pointer() any {
	pointer := h.class.Nil
	(*[2]unsafe.Pointer)(unsafe.Pointer(&pointer))[1] = h.Payload() // an interface is a type, then a pointer
	return pointer
}

// Borrow returns a handle that owns no count. It is stale if the object is deinitialised.
func (h *Header) Borrow() Strong {
	tag := h.loadTag()
	if tag&flagDeinited != 0 {
		tag -= generationOne
	}
	return Strong{h.Address(), uint64(tag &^ flagMask)}
}

// Trace starts to trace an object that the caller holds.
func (h *Header) Trace() { h.setFlag(flagTraced) }

// isTraced reports whether the tracer follows the counts, which an immortal
// object's never change.
func (h *Header) isTraced() bool { return h.loadTag()&(flagTraced|flagImmortal) == flagTraced }

// Snapshot returns the state and the counts of the object that is at this address now.
func (h *Header) Snapshot() refcount.Snapshot {
	snapshot := h.counts.Snapshot()
	if snapshot.State == refcount.Deiniting && h.loadTag()&flagDeinited != 0 {
		snapshot.State = refcount.Deinited
	}
	return snapshot
}
