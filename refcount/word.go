package refcount

import (
	"runtime"
	"sync/atomic"

	"github.com/swiftrt/swiftrt/internal/inline"
)

// A Word is a count word in memory. It must not be copied.
//
// A retain or a release of one strong reference is a single Add, which is cheaper
// than Swift's compare-and-swap loop and never retries. An Add that gives a
// negative result met something unusual, and its caller must pass that result to
// Settle. Adds must not be used on an immortal word.
type Word struct {
	// The typed atomics have no plain access, which the non-atomic forms and the
	// release of an only reference need. The first field aligns the second.
	_    [0]atomic.Int64
	bits int64
}

// Load returns the word as it is, whether or not it is settled.
func (w *Word) Load() Bits { return Bits(atomic.LoadInt64(&w.bits)) }

// Add adds delta, which is StrongOne or its negative, and returns the result.
func (w *Word) Add(delta int64) int64 { return atomic.AddInt64(&w.bits, delta) }

// AddNonatomic is Add for a word that no other goroutine is using.
func (w *Word) AddNonatomic(delta int64) int64 {
	w.bits += delta
	return w.bits
}

// Settle follows an Add of delta that gave the negative result after. If that
// was the last release, Settle marks the word as deiniting and reports true.
// Otherwise it takes the add back, and the caller must repeat the operation
// through [Inline], which follows a side table and reports faults.
func (w *Word) Settle(delta, after int64) (shouldDeinit bool) {
	if delta < 0 && Bits(after).isLastRelease() {
		w.Add(int64(StrongOne | deiniting)) // Live to Deiniting
		return true
	}
	w.Add(-delta)
	return false
}

// ReleaseOnly marks the word as deiniting, with no locked instruction, if the
// caller's reference is the only one of any kind. That is sound only where
// nothing can call TryRetain without holding a count.
func (w *Word) ReleaseOnly() (shouldDeinit bool) {
	if w.Load() != Initial {
		return false
	}
	w.bits = int64(Initial | deiniting) // Live to Deiniting
	return true
}

// settled returns the word once no other goroutine is between Add and Settle.
func (w *Word) settled() (b Bits) {
	inline.Body(func() {
		if b = w.Load(); b&slow != 0 && b != forwarded {
			b = w.settledSlow()
		}
	})
	return b
}

func (w *Word) settledSlow() Bits {
	for {
		if b := w.Load(); b&slow == 0 || b.isForwarded() || b.IsImmortal() {
			return b
		}
		runtime.Gosched()
	}
}

func (w *Word) swap(old, next Bits) bool {
	return atomic.CompareAndSwapInt64(&w.bits, int64(old), int64(next))
}

// TryRetainFast adds a strong count if the word is that of a live object and
// nothing gets in the way. When it reports false, [Inline.TryRetain] or
// [SideTable.TryRetain] has the answer.
func (w *Word) TryRetainFast() bool {
	old := w.Load()
	return (old|(old+StrongOne))&(slow|deiniting) == 0 && w.swap(old, old+StrongOne)
}

// update applies step atomically, unless the word is immortal or forwarded, and
// returns the word before and after.
func (w *Word) update(step func(Bits, int) (Bits, error), n int) (old, next Bits, err error) {
	for {
		if old = w.settled(); old&slow != 0 {
			return old, old, nil
		}
		if next, err = step(old, n); err != nil || w.swap(old, next) {
			return old, next, err
		}
	}
}
