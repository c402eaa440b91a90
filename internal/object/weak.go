package object

import (
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/refcount"
)

// A sideTable is never reused, so a weak reference cannot reach a new tenant.
type sideTable struct {
	refcount.SideTable
	object   *Header // nil once it is freed
	mourners atomic.Pointer[mourners]
}

// Tables are cut from slabs, since the Go allocator would cost more than all the
// rest of forming one. A slab stays until all its tables are unreachable.
const slabTables = 16

// slabs holds, for each P, the unused tables of its slab.
var slabs percpu.Stacks

func newSideTable(h *Header) *refcount.SideTable {
	if race.Enabled { // the pin's lock would hide races
		return &(&sideTable{object: h}).SideTable
	}
	pin := percpu.Pin()
	var t *sideTable
	if stack := slabs.At(pin); stack.CanPop() {
		t = (*sideTable)(stack.Pop())
	}
	percpu.Unpin(pin)
	if t == nil {
		t = newSlab()
	}
	t.object = h
	return &t.SideTable
}

func newSlab() *sideTable {
	slab := new([slabTables]sideTable)
	stack, pin := slabs.Pin()
	if stack.Items == nil {
		stack.Items = make([]unsafe.Pointer, 0, slabTables)
	}
	for i := 1; i < len(slab) && stack.CanPush(); i++ {
		stack.Push(unsafe.Pointer(&slab[i]))
	}
	percpu.Unpin(pin)
	return &slab[0]
}

// outer is sound because every table is made by newSideTable.
func outer(t *refcount.SideTable) *sideTable { return (*sideTable)(unsafe.Pointer(t)) }

func (h *Header) sideTable() *sideTable { return outer(h.counts.SideTable()) }

// Weak is an untyped weak reference. The zero value is nil.
type Weak struct{ side *sideTable }

// MakeWeak returns a weak reference to the object of s, or nil if s is nil or the
// object is deiniting.
func MakeWeak(s Strong) (w Weak) {
	inline.Body(func() {
		if s.h != nil && s.h.loadTag() == s.token&^first|flagSideTable {
			w.side = s.h.sideTable()
			if ok, _ := w.side.RetainWeak(); ok { // makeWeakSlow reports any fault
				return
			}
		}
		w = makeWeakSlow(s)
	})
	return w
}

func makeWeakSlow(s Strong) Weak {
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
func (w Weak) Load() (s Strong) {
	inline.Body(func() {
		if w.side == nil || !w.side.TryRetainFast() {
			s = w.loadSlow()
			return
		}
		h := w.side.object // the count keeps the field as it is
		if tag := h.loadTag(); tag&flagTraced == 0 {
			s = Strong{h, tag &^ lowMask}
		} else {
			s = h.newOwner(EventWeakLoad)
		}
	})
	return s
}

// EndLoan releases s, which Load returned. It knows where the counts are, and so
// saves Release's call.
func (w Weak) EndLoan(s Strong) {
	inline.Body(func() {
		var after int64
		if s.h.loadTag() == s.token|flagSideTable {
			if after = w.side.Add(-one); after > 0 {
				return
			}
		}
		s.finishRelease(&w.side.Word, after)
	})
}

func (w Weak) loadSlow() Strong {
	if w.side == nil || w.side.Load().IsDeiniting() {
		return Strong{}
	}
	if err := w.side.TryRetain(); errors.Is(err, refcount.ErrOverflow) {
		panic(w.fault(err, "strong"))
	} else if err != nil {
		return Strong{}
	}
	return w.side.object.newOwner(EventWeakLoad)
}

// Retain returns a copy of w with a count of its own, or nil if the object is not live.
func (w Weak) Retain() Weak { return must(w.retainOwned()) }

func (w Weak) retainOwned() (Weak, error) {
	if w.side == nil {
		return w, nil
	}
	switch ok, err := w.side.RetainWeak(); {
	case ok:
		return w, nil
	case err != nil:
		return Weak{}, w.fault(err, "weak")
	}
	return Weak{}, nil
}

// Release empties w and gives up its count.
func (w *Weak) Release() {
	inline.Body(func() {
		if err := w.release(); err != nil {
			old := *w
			w.side = nil
			panic(old.fault(err, "weak"))
		}
	})
}

// release is Release, but changes nothing if there is a fault.
func (w *Weak) release() (err error) {
	if w.side != nil {
		if err = w.side.ReleaseWeak(); err == nil {
			w.side = nil
		}
	}
	return err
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
