package alloc

import (
	"sync"
	"weak"

	"go.uber.org/atomic"
)

// A depot holds the full magazines that overflow from a [Pool]'s Ps.
//
// A sync.Pool would do but for its order. It hands items to another P, or after a
// collection, oldest first. That shuffles the objects of a large structure a little
// more each time it is rebuilt, until every step through it is a cache miss. A depot
// is last in, first out, so neighbours stay neighbours.
type depot struct {
	stocked atomic.Bool // false only if it is empty, so that a growing pool takes no lock

	mu         sync.Mutex
	young, old weak.Pointer[shelves] // filled in this cycle of the collector, and in the last
	cycle      uintptr
	keeper     sync.Pool // is never read: it keeps shelves alive until the second collection
}

// shelves are stacks of magazines. A P prefers its own, whose objects it has cached.
type shelves [8]*magazine

// put shelves m for a P. cycle is any number that changes after a collection.
func (d *depot) put(m *magazine, pin int, cycle uintptr) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := d.young.Value()
	if s == nil || cycle != d.cycle {
		s = new(shelves)
		d.keeper.Put(s)
		d.young, d.old, d.cycle = weak.Make(s), d.young, cycle
	}
	top := &s[pin%len(s)]
	m.below, *top = *top, m
	d.stocked.Store(true)
}

// take returns a magazine for a P, or nil.
func (d *depot) take(pin int) *magazine {
	if !d.stocked.Load() {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, generation := range [...]weak.Pointer[shelves]{d.young, d.old} {
		s := generation.Value()
		for i := 0; s != nil && i < len(s); i++ {
			if top := &s[(pin+i)%len(s)]; *top != nil {
				m := *top
				*top, m.below = m.below, nil
				return m
			}
		}
	}
	d.stocked.Store(false)
	return nil
}
