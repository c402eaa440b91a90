package refcount

import (
	"runtime"
	"sync/atomic"
)

// Inline is the counts in an object's header: a word, and the side table that
// takes over from it at the first weak reference. Call Start before any other
// method. It must not be copied.
//
// Its methods report a fault as an error and change nothing, which leaves the
// message to a caller that knows the object's type. A count n is never negative.
type Inline struct {
	word word // first, where the runtime finds it
	side atomic.Pointer[SideTable]
}

// Start sets the word, to Initial or Immortal for a new object. No other goroutine
// may be using the counts, and they must have no side table.
func (c *Inline) Start(b Bits) { c.word.Bits = int64(b) }

// SideTable returns the object's side table, or nil if it has none.
func (c *Inline) SideTable() *SideTable { return c.side.Load() }

// Bits returns the word that holds the counts, here or in the side table.
func (c *Inline) Bits() Bits {
	b := c.word.settled()
	if b.isForwarded() {
		return c.SideTable().Bits()
	}
	return b
}

// apply runs step on the word that holds the counts.
func (c *Inline) apply(step func(Bits, int) (Bits, error), n int) (old, next Bits, err error) {
	if c.word.load() != forwarded {
		if old, next, err = c.word.update(step, n); !old.isForwarded() {
			return old, next, err
		}
	}
	return c.SideTable().word.update(step, n)
}

// Retain adds n strong counts, as swift_retain_n does. A deinit may retain its own object.
func (c *Inline) Retain(n int) error {
	_, _, err := c.apply(Bits.retain, n)
	return err
}

// TryRetain adds one strong count, or returns ErrDeiniting.
func (c *Inline) TryRetain() error {
	_, _, err := c.apply(Bits.tryRetain, 1)
	return err
}

// Release takes away n strong counts, as swift_release_n does.
func (c *Inline) Release(n int) (shouldDeinit bool, err error) {
	old, next, err := c.apply(Bits.release, n)
	return old.IsDeiniting() != next.IsDeiniting(), err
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
	if b := c.word.settled(); !b.isForwarded() {
		if b.IsDeiniting() {
			return nil, nil
		}
		if c.SideTable() == nil {
			side := fresh()
			side.start(b)
			if c.side.CompareAndSwap(nil, side) {
				c.forward(side, b)
				return side, nil
			}
		}
		for !c.word.load().isForwarded() { // pairs with the swap in forward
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
	for !c.word.swap(copied, forwarded) {
		copied = c.word.settled()
		atomic.StoreInt64(&side.word.Bits, int64(copied))
	}
}
