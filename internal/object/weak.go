package object

import (
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/countword"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/refcount"
)

// A sideTable is never reused, so a weak reference cannot reach another object. It is
// Swift's HeapObjectSideTableEntry.
type sideTable struct {
	refcount.SideTable
	object    *Header // nil once it is freed
	observers atomic.Pointer[observers]
}

// sideTable is sound because every table is made by makeWeakSlow.
func (h *Header) sideTable() *sideTable { return (*sideTable)(unsafe.Pointer(h.counts.SideTable())) }

// word returns the count word, which is the first field of the first field.
func (t *sideTable) word() *countword.Word { return (*countword.Word)(unsafe.Pointer(t)) }

// Weak is an untyped weak reference. The zero value is nil.
type Weak struct {
	side *sideTable `arc:"weak"`
}

// MakeWeak returns a weak reference to the object of s, or nil if s is nil or the
// object is deiniting. It is swift_weakInit.
func MakeWeak(s Strong) (w Weak) {
	inline.Body(func() { // a call is a quarter of WeakInitDestroy
		if h := s.Header(); h != nil && h.loadTag() == uint32(s.token)&^first|flagSideTable {
			w.side = h.sideTable()
			if ok, _ := w.side.RetainWeak(); ok { // makeWeakSlow reports any fault
				return
			}
		}
		w = makeWeakSlow(s)
	})
	return w
}

func makeWeakSlow(s Strong) Weak {
	h := s.Header()
	if h == nil {
		return Weak{}
	}
	s.CheckOptional()
	side, err := h.counts.FormWeak(func() *refcount.SideTable { return &(&sideTable{object: h}).SideTable })
	if err != nil {
		panic(h.countFault(err, "weak"))
	}
	if side == nil {
		return Weak{}
	}
	if h.loadTag()&flagSideTable == 0 && h.setFlag(flagSideTable) && h.isTraced() {
		hooks.Objects.Notify(s.h, hooks.SideTable)
	}
	return Weak{h.sideTable()}
}

// Load returns a new owner's handle, or nil if the object is not live. It is
// swift_weakLoadStrong.
func (w Weak) Load() (s Strong) {
	inline.Body(func() {
		if w.side == nil || !w.side.word().TryRetain() {
			s = w.loadSlow()
			return
		}
		h := w.side.object // the count keeps the field as it is
		if tag := h.loadTag(); tag&flagTraced == 0 {
			s = Strong{h.Address(), uint64(tag &^ flagMask)}
		} else {
			s = h.newOwner(hooks.WeakLoad)
		}
	})
	return s
}

func (w Weak) loadSlow() Strong {
	if w.side == nil || w.side.word().Load()&countword.Deiniting != 0 {
		return Strong{}
	}
	if err := w.side.TryRetain(); errors.Is(err, refcount.ErrOverflow) {
		panic(w.fault(err, "strong"))
	} else if err != nil {
		return Strong{}
	}
	return w.side.object.newOwner(hooks.WeakLoad)
}

// Retain returns a copy of w with a count of its own, or nil if the object is not live.
// It is swift_weakCopyInit.
func (w Weak) Retain() Weak {
	if w.side == nil {
		return w
	}
	ok, err := w.side.RetainWeak()
	if err != nil {
		panic(w.fault(err, "weak"))
	}
	if !ok {
		return Weak{}
	}
	return w
}

// Release empties w and gives up its count. It is swift_weakDestroy.
func (w *Weak) Release() {
	inline.Body(func() { // a call is a quarter of WeakInitDestroy
		if old := *w; old.side != nil {
			w.side = nil
			if err := old.side.ReleaseWeak(); err != nil {
				panic(old.fault(err, "weak"))
			}
		}
	})
}

// IsNil reports whether a load would give nil.
func (w Weak) IsNil() bool { return w.side == nil || w.side.Bits().IsDeiniting() }

// Snapshot returns the counts in the side table.
func (w Weak) Snapshot() refcount.Snapshot {
	if w.side == nil {
		return refcount.Snapshot{}
	}
	return w.side.Snapshot()
}

// Target returns the header of the object, or nil once it is freed. The caller
// holds no count, so the answer is only good for a report.
//
//go:norace
func (w Weak) Target() *Header {
	if w.side == nil || w.side.Bits().Unowned() == 0 {
		return nil
	}
	return w.side.object
}
