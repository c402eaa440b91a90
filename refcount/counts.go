package refcount

import (
	"errors"

	"github.com/swiftrt/swiftrt/internal/trap"
)

// Counts is a strong count to embed in a struct of your own. The zero value
// counts one reference, which belongs to whoever made the struct. It must not be
// copied. Its methods are safe to call from many goroutines.
//
// Counts leaves the struct's memory to the collector, so TryRetain may be called
// through a pointer that holds no count, such as one in a cache.
type Counts struct {
	word word // the low half is left zero, and read as that of Initial
}

// Retain adds a reference, as swift_retain does. It panics with [ErrDeiniting]
// after the last release, and with [ErrOverflow] past [MaxStrong].
func (c *Counts) Retain() {
	if Bits(c.word.Add(StrongOne))&(slow|deiniting) != 0 {
		c.retainSlow()
	}
}

func (c *Counts) retainSlow() {
	c.word.Add(-StrongOne)
	if !c.tryRetainSlow() {
		panic(trap.New(ErrDeiniting, "a refcount.Counts was retained after its last release; "+
			"retain before releasing, or use TryRetain through a pointer that holds no count"))
	}
}

// TryRetain adds a reference and reports true, unless the last one has already
// been released. It is swift_tryRetain.
func (c *Counts) TryRetain() bool { return c.word.TryRetain() || c.tryRetainSlow() }

func (c *Counts) tryRetainSlow() bool {
	_, _, err := c.word.update(Bits.tryRetain, 1)
	if errors.Is(err, ErrOverflow) {
		panic(trap.Swift(err, trap.StrongOverflow, "a refcount.Counts has %d references; a loop is likely to retain it without releasing", MaxStrong))
	}
	return err == nil
}

// Release takes away a reference, as swift_release does. It reports true exactly
// once, for the last one, and the caller must then clean up. A release after that
// panics with [ErrOverRelease].
func (c *Counts) Release() (shouldDeinit bool) {
	after := c.word.Add(-StrongOne)
	return after < 0 && c.releaseSlow(after)
}

func (c *Counts) releaseSlow(after int64) bool {
	if !c.word.Settle(-StrongOne, after) {
		panic(trap.New(ErrOverRelease, "a refcount.Counts was released more often than it was retained"))
	}
	return true
}

// Bits returns the count word.
func (c *Counts) Bits() Bits { return c.word.settled() | Initial }
