package exclusivity_test

import (
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

// A walk is a recursion that, at each level, keeps an access open and modifies a
// counter for a moment. The counter lies next to the limit.
type walk struct {
	set            exclusivity.AccessSet
	limit, counter int32
	nodes          []int
}

func (w *walk) count() { w.set.End(exclusivity.BeginIn(&w.set, &w.counter, modify)) }

// reading reads the same variable at each level.
func (w *walk) reading(depth int) {
	a := exclusivity.BeginIn(&w.set, &w.limit, read)
	if w.count(); depth > 1 {
		w.reading(depth - 1)
	}
	w.set.End(a)
}

// modifying modifies another variable at each level.
func (w *walk) modifying(depth int) {
	a := exclusivity.BeginIn(&w.set, &w.nodes[depth-1], modify)
	if w.count(); depth > 1 {
		w.modifying(depth - 1)
	}
	w.set.End(a)
}

var walks = map[string]func(*walk, int){"reading": (*walk).reading, "modifying": (*walk).modifying}

// If the write had to look at each open read, this would take minutes.
func TestDeepRecursion(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection takes what an idle set has spare
	for name, run := range walks {
		w := &walk{nodes: make([]int, testutil.Scale(100_000))}
		if n := testing.AllocsPerRun(2, func() { run(w, len(w.nodes)) }); n != 0 {
			t.Errorf("%s: %v allocations in a recursion that is no deeper than the last", name, n)
		}
		if open := w.set.Open(); len(open) != 0 {
			t.Errorf("%s: %d accesses stay open", name, len(open))
		}
	}
}

// An operation is one level, which makes two accesses.
func BenchmarkRecursion(b *testing.B) {
	for name, run := range walks {
		for _, depth := range []int{10, 50, 1000, 100_000} {
			b.Run(fmt.Sprintf("%s/depth=%d", name, depth), func(b *testing.B) {
				w := &walk{nodes: make([]int, depth)}
				run(w, depth)
				b.ResetTimer()
				for left := b.N; left > 0; left -= depth {
					run(w, min(left, depth))
				}
			})
		}
	}
}
