package refcount

import (
	"runtime"

	"github.com/swiftrt/swiftrt/internal/countword"
)

// A word is a count word in memory. Between the add of a last release and the mark
// that follows it, its value is not yet settled, and must be waited for.
type word struct{ countword.Word }

func (w *word) load() Bits { return Bits(w.Load()) }

func (w *word) swap(old, next Bits) bool { return w.Swap(int64(old), int64(next)) }

// settled returns the word once no other goroutine is between an add and its Settle.
func (w *word) settled() Bits {
	if b := Bits(w.Load()); b&slow == 0 || b == forwarded {
		return b
	}
	return w.settledSlow()
}

func (w *word) settledSlow() Bits {
	for {
		if b := w.load(); b&slow == 0 || b.isForwarded() || b.IsImmortal() {
			return b
		}
		runtime.Gosched()
	}
}

// update applies step atomically, unless the word is immortal or forwarded, and
// returns the word before and after.
func (w *word) update(step func(Bits, int) (Bits, error), n int) (old, next Bits, err error) {
	for {
		if old = w.settled(); old&slow != 0 {
			return old, old, nil
		}
		if next, err = step(old, n); err != nil || w.swap(old, next) {
			return old, next, err
		}
	}
}
