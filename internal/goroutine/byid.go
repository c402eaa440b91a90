package goroutine

import (
	"bytes"
	"runtime"
	"sync"
)

// byID keeps a value for each goroutine id. Ids are never reused and nothing
// announces a goroutine's exit, so the table is swept whenever at least half of
// it must be dead. That bounds it, at a constant cost for each entry.
type byID[T any] struct {
	mu     sync.RWMutex
	values map[int64]*T
}

// sweepSlack is how many dead entries are not worth stopping the world for.
const sweepSlack = 1024

func (t *byID[T]) find(id int64) *T {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.values[id]
}

// get must be called on the goroutine that has the id.
func (t *byID[T]) get(id int64, create func() *T) *T {
	if v := t.find(id); v != nil {
		return v
	}
	v := create()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.values == nil {
		t.values = map[int64]*T{}
	}
	if len(t.values) >= 2*runtime.NumGoroutine()+sweepSlack {
		t.sweep()
	}
	t.values[id] = v
	return v
}

// sweep keeps the entries of the goroutines that a full stack dump lists. They
// go in a new map, because a map never shrinks.
func (t *byID[T]) sweep() {
	live := map[int64]*T{}
	for line := range bytes.Lines(dumpStacks()) {
		if id, ok := parseHeader(line); ok && t.values[id] != nil {
			live[id] = t.values[id]
		}
	}
	t.values = live
}

func dumpStacks() []byte {
	for size := 1024 * runtime.NumGoroutine(); ; size *= 4 {
		buf := make([]byte, size)
		if n := runtime.Stack(buf, true); n < size {
			return buf[:n]
		}
	}
}
