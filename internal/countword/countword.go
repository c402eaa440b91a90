// Package countword holds a count word in memory, and the shortcuts that the runtime
// takes on it. Package refcount draws the word, and has its exact transitions.
package countword

import "sync/atomic"

// The fields of a word.
const (
	PureDealloc = 1
	UnownedOne  = 1 << 1
	Deiniting   = 1 << 32
	StrongOne   = 1 << 33

	// Initial is one strong and one unowned count.
	Initial = PureDealloc | UnownedOne
)

// A Word must not be copied.
//
// A retain or a release of one strong reference is a single Add, which is cheaper
// than Swift's compare-and-swap loop and never retries. An Add that gives a
// negative result met something unusual, and its caller must pass that result to
// Settle. Adds must not be used on an immortal word.
type Word struct {
	// The typed atomics have no plain access, which the non-atomic forms and the
	// release of an only reference need. The first field aligns the second.
	_    [0]atomic.Int64
	Bits int64
}

// Load returns the word as it is, whether or not it is settled.
func (w *Word) Load() int64 { return atomic.LoadInt64(&w.Bits) }

// Add adds delta, and returns the result.
func (w *Word) Add(delta int64) int64 { return atomic.AddInt64(&w.Bits, delta) }

// Swap replaces old with next, and reports whether the word was old.
func (w *Word) Swap(old, next int64) bool { return atomic.CompareAndSwapInt64(&w.Bits, old, next) }

// Settle follows an Add of delta that gave the negative result after. If that was
// the last release, Settle marks the word as deiniting and reports true. Otherwise
// it takes the add back, and the caller must repeat the operation through package
// refcount, which follows a side table and reports faults.
func (w *Word) Settle(delta, after int64) (shouldDeinit bool) {
	if delta < 0 && after&^(Deiniting-1) == -StrongOne {
		w.Add(StrongOne | Deiniting) // Live to Deiniting
		return true
	}
	w.Add(-delta)
	return false
}

// TryRetain adds a strong count if the word is that of a live object and nothing
// gets in the way. When it reports false, package refcount has the answer.
func (w *Word) TryRetain() bool {
	old := w.Load()
	return uint64(old|(old+StrongOne))&(1<<63|Deiniting) == 0 && w.Swap(old, old+StrongOne)
}
