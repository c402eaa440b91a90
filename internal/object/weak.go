package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/refcount"
)

// A sideTable is never reused, so a weak reference cannot reach a new tenant.
type sideTable struct {
	refcount.SideTable
	object   *Header // nil once it is freed
	mourners atomic.Pointer[mourners]
}

func newSideTable(h *Header) *refcount.SideTable { return &(&sideTable{object: h}).SideTable }

// outer is sound because every table is made by newSideTable.
func outer(t *refcount.SideTable) *sideTable { return (*sideTable)(unsafe.Pointer(t)) }

func (h *Header) sideTable() *sideTable { return outer(h.counts.SideTable()) }

// Weak is an untyped weak reference. The zero value is nil.
type Weak struct{ side *sideTable }

// MakeWeak returns a weak reference to the object of s, or nil if s is nil or the
// object is deiniting.
func MakeWeak(s Strong) Weak {
	h := s.h
	if h == nil {
		return Weak{}
	}
	if !s.IsValid() {
		panic(s.staleFault())
	}
	side, err := h.counts.FormWeak(func() *refcount.SideTable { return newSideTable(h) })
	if err != nil {
		panic(h.countFault(err, "weak"))
	}
	if side != nil && h.loadTag()&flagSideTable == 0 {
		if h.setFlag(flagSideTable) && h.isTraced() {
			tracer.Notify(h, EventSideTable)
		}
	}
	return Weak{outer(side)}
}

// Load returns a new owner's handle, or nil if the object is not live.
func (w Weak) Load() Strong {
	if w.side == nil || !w.side.TryRetainFast() && !w.loadSlow() {
		return Strong{}
	}
	return w.side.object.newOwner(EventWeakLoad) // the count keeps the field as it is
}

func (w Weak) loadSlow() bool {
	err := w.side.TryRetain()
	return err == nil || err != refcount.ErrDeiniting && w.side.object.retained(err)
}

// Retain returns a copy of w with a count of its own, or nil if the object is not live.
func (w Weak) Retain() Weak { return must(w.retainOwned()) }

func (w Weak) retainOwned() (Weak, error) {
	if w.side == nil {
		return w, nil
	}
	side, err := w.side.RetainWeak()
	if err != nil {
		return Weak{}, w.fault(err)
	}
	return Weak{outer(side)}, nil
}

// Release empties w and gives up its count.
func (w *Weak) Release() {
	old := *w
	if old.side == nil {
		return
	}
	w.side = nil
	if err := old.side.ReleaseWeak(); err != nil {
		panic(old.fault(err))
	}
}

// Target returns the header of the object, or nil once it is freed. The caller
// holds no count, so the answer is only good for a report.
//
//go:norace
func (w Weak) Target() *Header {
	if w.side == nil || w.side.Load().Unowned() == 0 {
		return nil
	}
	return w.side.object
}
