// Package object is the untyped runtime: the header of a heap object, the strong,
// weak and unowned words that refer to it, the layout that finds those words in a
// value, and the teardown that releases them. The public packages add the types.
//
// The hot paths use sync/atomic, because a wrapper's inlining cost would push
// Retain and Release past the compiler's budget. For the same reason they take
// their slow path as a parameter, which costs less of that budget than a call.
package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/refcount"
)

// A Header comes before the payload of every heap object.
type Header struct {
	counts refcount.Inline
	tag    uint64
	class  *Class
}

// HeaderSize is the offset of the payload. No Go type needs more alignment than
// the header has.
const HeaderSize = unsafe.Sizeof(Header{})

// A header has a tag, and a handle has a token:
//
//	         63 ....... 32   31 ... 8   7 ... 1   0
//	tag    | generation    | 0        | flags   | 0     |
//	token  | generation    | owner    | 0       | first |
//
// The generation goes up when a deinit ends, so a handle that outlives its object
// matches no later tenant of the memory. A flag or an owner spoils the match as
// well, and so sends an unusual object down the slow path at no cost to the rest.
const (
	// first marks the handle that the object was made with. It is likely to be the
	// only one, so its release looks at the count before it spends a locked add.
	first = 1 << iota

	flagSideTable
	flagImmortal
	flagTraced   // the tracer sees every operation
	flagSampled  // the tracer sees the end of the deinit
	flagDeinited // the generation has moved on, but unowned references remain
	flagPartial  // init has not set every field, so no deinit would run

	ownerShift    = 8
	flagMask      = 1<<ownerShift - 1
	generationOne = 1 << 32
	lowMask       = generationOne - 1

	// MaxOwner is the largest number that a tracer can give to an owner.
	MaxOwner = lowMask >> ownerShift
)

func (h *Header) loadTag() uint64 { return atomic.LoadUint64(&h.tag) }

func (h *Header) setFlag(flag uint64) (wasClear bool) {
	return atomic.OrUint64(&h.tag, flag)&flag == 0
}

// Class returns the object's class. Memory is reused only within a class, so the
// answer is right for a stale handle too.
func (h *Header) Class() *Class { return h.class }

// Address returns the address of the object.
func (h *Header) Address() unsafe.Pointer { return unsafe.Pointer(h) }

// Payload returns the address of the object's fields. Go pads a struct that ends
// in an empty field, so the address is always inside the allocation.
func (h *Header) Payload() unsafe.Pointer { return unsafe.Add(unsafe.Pointer(h), HeaderSize) }

// Borrow returns a handle that owns no count, to an object that is not yet deinited.
func (h *Header) Borrow() Strong { return Strong{h, h.loadTag() &^ lowMask} }

// isDeinited reports whether tag belongs to the deinited object that token was made for.
func isDeinited(tag, token uint64) bool {
	return tag&flagDeinited != 0 && tag>>32 == token>>32+1
}

// Recall is Borrow for an address that may have outlived its object. If the
// memory has no tenant, the handle is stale.
func (h *Header) Recall() Strong {
	s := h.Borrow()
	if h.counts.Bits() == freed || h.loadTag()&flagDeinited != 0 {
		s.token -= generationOne
	}
	return s
}
