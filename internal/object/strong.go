package object

import (
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/refcount"
)

// Strong is an untyped strong handle. The zero value is nil.
type Strong struct {
	h     *Header
	token uint64
}

const one = refcount.StrongOne

// Unwrap returns the word inside a typed strong handle. H must be such a type:
// a struct of an empty marker and a Strong.
func Unwrap[H any](handle H) Strong { return *(*Strong)(unsafe.Pointer(&handle)) }

// Wrap is the inverse of Unwrap. The object must be of the type that H stands for.
func Wrap[H any](s Strong) (handle H) {
	*(*Strong)(unsafe.Pointer(&handle)) = s
	return handle
}

// Header returns the header that s points at, unchecked.
func (s Strong) Header() *Header { return s.h }

// IsNil reports whether s refers to nothing.
func (s Strong) IsNil() bool { return s.h == nil }

// IsValid reports whether s is neither nil nor stale.
func (s Strong) IsValid() bool {
	return s.h != nil && atomic.LoadUint64(&s.h.tag)^s.token < generationOne
}

// Equal reports whether s and other refer to one object, or are both nil.
func (s Strong) Equal(other Strong) bool {
	return s.h == other.h && s.token^other.token < generationOne
}

// Shared returns s without the hint that it may be the only reference.
func (s Strong) Shared() Strong { return Strong{s.h, s.token &^ first} }

// Anonymous returns s without the number of its owner.
func (s Strong) Anonymous() Strong { return Strong{s.h, s.token &^ lowMask} }

// Get returns the payload's address. fault is Fault, and static is a nil pointer
// to the handle's type.
func (s Strong) Get(fault func(Strong, any) error, static any) unsafe.Pointer {
	if s.h == nil || atomic.LoadUint64(&s.h.tag)^s.token >= generationOne {
		panic(fault(s, static))
	}
	return unsafe.Add(unsafe.Pointer(s.h), HeaderSize)
}

// Retain returns a new owner's handle. slow is RetainSlow.
func (s Strong) Retain(slow func(Strong, int64) Strong) Strong {
	var after int64
	s.token &^= first
	if s.h != nil && atomic.LoadUint64(&s.h.tag) == s.token {
		if after = s.h.counts.Add(one); after > one {
			return s
		}
	}
	return slow(s, after)
}

// RetainNonatomic is Retain for an object that no other goroutine is using.
func (s Strong) RetainNonatomic(slow func(Strong, int64) Strong) Strong {
	var after int64
	s.token &^= first
	if s.h != nil && s.h.tag == s.token {
		if after = s.h.counts.AddNonatomic(one); after > one {
			return s
		}
	}
	return slow(s, after)
}

// RetainSlow finishes a retain. after is the result of its add, or 0 if it made none.
//
//go:noinline
func RetainSlow(s Strong, after int64) Strong {
	if s.h == nil {
		return s
	}
	word := &s.h.counts.Word
	if after == 0 && s.h.loadTag() == s.token|flagSideTable {
		word = &s.h.counts.SideTable().Word
		if after = word.Add(one); after > one {
			return s
		}
	}
	if after != 0 {
		word.Settle(one, after)
	}
	return must(s.retainOwned())
}

// retainOwned is Retain for a handle that is not nil, with its fault as an error.
func (s Strong) retainOwned() (Strong, error) {
	if s.token &^= first; s.h.loadTag() == s.token && s.h.counts.TryRetainFast() {
		return s, nil
	}
	if err := s.retain(1); err != nil {
		return Strong{}, err
	}
	return s.h.newOwner(EventRetain), nil
}

func (s Strong) retain(n int) error {
	if !s.IsValid() {
		return s.staleFault()
	}
	return s.h.countFault(s.h.counts.Retain(n), "strong")
}

// RetainN adds n counts that belong to no handle.
func (s Strong) RetainN(n int) {
	if checkCount(n); s.h == nil {
		return
	}
	if err := s.retain(n); err != nil {
		panic(err)
	}
	if n > 0 && s.h.isTraced() {
		tracer.Retained(s.h, EventRetain, n, false)
	}
}

// TryRetain returns a new owner's handle, or nil if the object is not live. The
// caller must hold some count, or be the object's deinit.
func (h *Header) TryRetain() Strong {
	if err := h.counts.TryRetain(); errors.Is(err, refcount.ErrOverflow) {
		panic(h.countFault(err, "strong"))
	} else if err != nil {
		return Strong{}
	}
	return h.newOwner(EventRetain)
}

// IsUnique reports whether s is the only strong reference. slow is IsUniqueSlow.
func (s Strong) IsUnique(slow func(Strong) bool) bool {
	// The high halves are zero if the generations match, and if the word is unique.
	return s.h != nil && ((atomic.LoadUint64(&s.h.tag)^s.token|uint64(s.h.counts.Load()))>>32 == 0 || slow(s))
}

// IsUniqueSlow is IsUnique for a stale handle, a shared object or a side table.
//
//go:noinline
func IsUniqueSlow(s Strong) bool {
	if !s.IsValid() {
		panic(s.staleFault())
	}
	return s.h.counts.Bits().IsUnique()
}

// IsShared reports whether s is plainly not the only strong reference. Unlike
// IsUnique, it gives that answer with no call.
func (s Strong) IsShared() bool {
	return s.h != nil && atomic.LoadUint64(&s.h.tag) == s.token&^first && !s.h.counts.Load().IsUnique()
}

// PayloadOr returns the payload's address, or otherwise if s is nil or stale.
func (s Strong) PayloadOr(otherwise unsafe.Pointer) unsafe.Pointer {
	if s.h == nil || atomic.LoadUint64(&s.h.tag)^s.token >= generationOne {
		return otherwise
	}
	return unsafe.Add(unsafe.Pointer(s.h), HeaderSize)
}

// UniquePayload returns the payload's address if s is plainly the only strong
// reference. If it returns nil, IsUnique has the answer.
func (s Strong) UniquePayload() unsafe.Pointer {
	if s.h != nil && atomic.LoadUint64(&s.h.tag) == s.token&^first && s.h.counts.Load().IsUnique() {
		return s.h.Payload()
	}
	return nil
}

// Snapshot returns the counts of the object that s was made for.
func (s Strong) Snapshot() refcount.Snapshot {
	if s.h == nil {
		return refcount.Snapshot{}
	}
	if tag := s.h.loadTag(); tag^s.token >= generationOne && !isDeinited(tag, s.token) {
		return refcount.Snapshot{}
	}
	return s.h.Snapshot()
}

// Snapshot returns the counts of the memory's present tenant.
func (h *Header) Snapshot() refcount.Snapshot {
	snapshot := h.counts.Snapshot()
	if snapshot.State == refcount.Deiniting && h.loadTag()&flagDeinited != 0 {
		snapshot.State = refcount.Deinited
	}
	return snapshot
}
