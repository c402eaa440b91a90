package object

import (
	"errors"
	"sync/atomic"

	"github.com/swiftrt/swiftrt/internal/countword"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/refcount"
)

const one = countword.StrongOne

// Retain returns a new owner's handle. slow is RetainSlow. It is swift_retain.
func (s Strong) Retain(slow func(Strong, int64) Strong) Strong {
	var after int64
	s.token &^= first
	if s.h != nil && atomic.LoadUint32(&(*Header)(s.h).tag) == uint32(s.token) {
		if after = atomic.AddInt64((*int64)(s.h), one); after > one {
			return s
		}
	}
	return slow(s, after)
}

// RetainNonatomic is Retain for an object that no other goroutine is using. It is
// swift_nonatomic_retain.
func (s Strong) RetainNonatomic(slow func(Strong, int64) Strong) Strong {
	var after int64
	s.token &^= first
	if s.h != nil && (*Header)(s.h).tag == uint32(s.token) {
		*(*int64)(s.h) += one
		if after = *(*int64)(s.h); after > one {
			return s
		}
	}
	return slow(s, after)
}

// RetainSlow finishes a retain. after is the result of its add, or 0 if it made none.
//
//go:noinline
func RetainSlow(s Strong, after int64) Strong {
	h := s.Header()
	if h == nil {
		return s
	}
	word := h.word()
	if after == 0 && h.loadTag() == uint32(s.token)|flagSideTable {
		word = h.sideTable().word()
		if after = word.Add(one); after > one {
			return s
		}
	}
	if after != 0 {
		word.Settle(one, after)
	}
	s.retain(1)
	return h.newOwner(hooks.Retain)
}

// RetainN adds n counts that belong to no handle. It is swift_retain_n.
func (s Strong) RetainN(n int) {
	if checkCount(n); s.h == nil {
		return
	}
	if s.retain(n); n > 0 && s.Header().isTraced() {
		hooks.Objects.Retained(s.h, hooks.Retain, n, false)
	}
}

// retain adds n counts by package refcount's exact rules.
func (s Strong) retain(n int) {
	s.CheckOptional()
	if err := s.Header().counts.Retain(n); err != nil {
		panic(s.Header().countFault(err, "strong"))
	}
}

// TryRetain returns a new owner's handle, or nil if the object is not live. The
// caller must hold some count, or be the object's deinit. It is swift_tryRetain.
func (h *Header) TryRetain() Strong {
	if err := h.counts.TryRetain(); errors.Is(err, refcount.ErrOverflow) {
		panic(h.countFault(err, "strong"))
	} else if err != nil {
		return Strong{}
	}
	return h.newOwner(hooks.Retain)
}

// newOwner returns the handle for a strong count that has just been added.
func (h *Header) newOwner(event hooks.Event) Strong {
	s := h.Borrow()
	if h.isTraced() {
		s.token |= uint64(hooks.Objects.Retained(s.h, event, 1, true)) << ownerShift
	}
	return s
}
