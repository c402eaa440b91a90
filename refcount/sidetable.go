package refcount

import (
	"math"
	"sync/atomic"
)

// A SideTable holds the counts of an object that has had a weak reference. Weak
// references point at it, so it outlives the object. It must not be copied.
type SideTable struct {
	word word // first, where the runtime finds it
	weak counter
}

// A counter is an atomic integer that can be set without a locked instruction
// before it is shared.
type counter struct{ n int64 }

func (c *counter) Add(delta int64) int64 { return atomic.AddInt64(&c.n, delta) }
func (c *counter) Load() int64           { return atomic.LoadInt64(&c.n) }

// start gives an unshared table the word b, and a weak count each for the
// unowned references and for the weak reference that is being formed.
func (t *SideTable) start(b Bits) { t.word.Bits, t.weak.n = int64(b), 2 }

// Bits returns the count word.
func (t *SideTable) Bits() Bits { return t.word.settled() }

// TryRetain adds one strong count, or returns ErrDeiniting.
func (t *SideTable) TryRetain() error {
	_, _, err := t.word.update(Bits.tryRetain, 1)
	return err
}

// RetainWeak adds a weak count, and reports true, if the object is live. It returns
// ErrOverflow if the count is full.
func (t *SideTable) RetainWeak() (bool, error) {
	if t.word.load().IsDeiniting() {
		return false, nil
	}
	if t.weak.Add(1) > math.MaxUint32 {
		t.weak.Add(-1)
		return false, ErrOverflow
	}
	return true, nil
}

// ReleaseWeak takes away a weak count that RetainWeak or FormWeak added.
func (t *SideTable) ReleaseWeak() error {
	if left := t.weak.Add(-1); left < 0 || left == 0 && t.word.load().Unowned() > 0 {
		t.weak.Add(1)
		return ErrOverRelease
	}
	return nil
}

// Snapshot returns the counts in the table. The word of a Deinited object does
// not differ from that of a Deiniting one, and both are reported as Deiniting.
func (t *SideTable) Snapshot() Snapshot {
	return snapshot(t.Bits(), true, t.weak.Load())
}
