package refcount

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// Inline is the counts in an object's header: a word, and the side table that
// takes over from it at the first weak reference. Call Start before any other
// method. It must not be copied.
//
// Its methods report a fault as an error and change nothing, which leaves the
// message to a caller that knows the object's type. A count n is never negative.
type Inline struct {
	Word
	side unsafe.Pointer // *SideTable; untyped so that DropSideTable can use a plain store
}

// Start sets the word, to Initial or Immortal for a new object. No other goroutine
// may be using the counts, and they must have no side table.
func (c *Inline) Start(b Bits) { c.bits = int64(b) }

// DropSideTable lets go of the side table of an object that has been freed.
func (c *Inline) DropSideTable() { c.side = nil }

// SideTable returns the object's side table, or nil if it has none.
func (c *Inline) SideTable() *SideTable { return (*SideTable)(atomic.LoadPointer(&c.side)) }

// Bits returns the word that holds the counts, here or in the side table.
func (c *Inline) Bits() Bits {
	b := c.settled()
	if b.isForwarded() {
		return c.SideTable().settled()
	}
	return b
}

// apply runs step on the word that holds the counts.
func (c *Inline) apply(step func(Bits, int) (Bits, error), n int) (old, next Bits, err error) {
	if old, next, err = c.update(step, n); old.isForwarded() {
		return c.SideTable().update(step, n)
	}
	return old, next, err
}

// Retain adds n strong counts. A deinit may retain its own object.
func (c *Inline) Retain(n int) error {
	_, _, err := c.apply(Bits.retain, n)
	return err
}

// TryRetain adds one strong count, or returns ErrDeiniting.
func (c *Inline) TryRetain() error {
	_, _, err := c.apply(Bits.tryRetain, 1)
	return err
}

// Release takes away n strong counts.
func (c *Inline) Release(n int) (shouldDeinit bool, err error) {
	old, next, err := c.apply(Bits.release, n)
	return old.IsDeiniting() != next.IsDeiniting(), err
}

// ReleaseShared takes away one strong count if that is plainly not the last. When it
// reports false, it has changed nothing.
func (c *Inline) ReleaseShared() bool {
	w := &c.Word
	old := w.Load()
	if old == forwarded {
		w = &c.SideTable().Word
		old = w.Load()
	}
	return int64(old) > StrongOne && w.swap(old, old-StrongOne)
}

// RetainUnowned adds n unowned counts.
func (c *Inline) RetainUnowned(n int) error {
	_, _, err := c.apply(Bits.retainUnowned, n)
	return err
}

// ReleaseUnowned takes away n unowned counts. The strong references' own count
// is released this way when the deinit has finished. When none is left, the
// unowned references give up their weak count, and the object must be freed.
func (c *Inline) ReleaseUnowned(n int) (shouldFree bool, err error) {
	old, next, err := c.apply(Bits.releaseUnowned, n)
	if old == next || next.Unowned() > 0 {
		return false, err
	}
	if side := c.SideTable(); side != nil {
		side.weak.Add(-1) // Deinited to Freed, or on to Dead
	}
	return true, nil
}

// FormWeak adds a weak count and returns the side table that holds it, or nil if
// the object is deiniting. The first call moves the counts to a zero table that
// it gets from fresh. The caller holds a strong reference, or is the deinit.
func (c *Inline) FormWeak(fresh func() *SideTable) (*SideTable, error) {
	if b := c.settled(); !b.isForwarded() {
		if b.IsDeiniting() {
			return nil, nil
		}
		if c.SideTable() == nil {
			side := fresh()
			side.start(b)
			if atomic.CompareAndSwapPointer(&c.side, nil, unsafe.Pointer(side)) {
				c.forward(side, b)
				return side, nil
			}
		}
		for !c.Load().isForwarded() { // pairs with the swap in forward
			runtime.Gosched()
		}
	}
	if ok, err := c.SideTable().RetainWeak(); !ok {
		return nil, err
	}
	return c.SideTable(), nil
}

// forward marks the word as forwarded at a moment when side holds a true copy of
// it. Nothing else uses side until the mark is there.
func (c *Inline) forward(side *SideTable, copied Bits) {
	for !c.swap(copied, forwarded) {
		copied = c.settled()
		atomic.StoreInt64(&side.bits, int64(copied))
	}
}
