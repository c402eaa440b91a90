package percpu

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// Stacks keeps a stack of pointers for each index. All are dropped after each
// collection, so that one which is no longer used keeps nothing alive. The zero
// value is ready, with no room in any stack.
//
// Its operations come in small pieces that each inline as a single expression. A
// hot path nests them in its own conditions, which compile to straight-line code.
type Stacks struct {
	row unsafe.Pointer // *Row
}

// A Row is a count, on a cache line of its own, followed in memory by that many
// Stacks. Reaching one takes a load fewer than through a slice.
type Row Stack

// A Stack belongs to whoever has pinned its index.
type Stack struct {
	Items []unsafe.Pointer
	Spare []unsafe.Pointer // for the user to swap with Items
	count int              // of a Row
	_     [CacheLine - 7*unsafe.Sizeof(0)]byte
}

// Row returns the stacks, or nil if they have not been made.
func (s *Stacks) Row() *Row { return (*Row)(atomic.LoadPointer(&s.row)) }

// Has reports whether there is a stack for index.
func (r *Row) Has(index int) bool { return index < r.count }

// At returns the stack for a pinned index that r has.
func (r *Row) At(index int) *Stack {
	return (*Stack)(unsafe.Add(unsafe.Pointer(r), index*CacheLine+CacheLine))
}

// none stands in for a stack that has not been made. It is empty and has no room.
var none Stack

// At returns the stack for a pinned index, or one that can be neither pushed nor popped.
func (s *Stacks) At(index int) *Stack {
	if row := s.Row(); row != nil && row.Has(index) {
		return row.At(index)
	}
	return &none
}

// Pin pins the goroutine and returns its stack, which it makes if need be.
func (s *Stacks) Pin() (*Stack, int) {
	for {
		old := unsafe.Pointer(s.Row())
		index := Pin()
		if stack := s.At(index); stack != &none {
			return stack, index
		}
		Unpin(index)

		row := make([]Stack, 1+max(index+1, runtime.GOMAXPROCS(0)))
		row[0].count = len(row) - 1
		if atomic.CompareAndSwapPointer(&s.row, old, unsafe.Pointer(&row[0])) && old == nil {
			runtime.AddCleanup(new(*byte), (*Stacks).drop, s) // the next collection finds it unreachable
		}
	}
}

func (s *Stacks) drop() { atomic.StorePointer(&s.row, nil) }

// CanPop reports whether there is an item.
func (s *Stack) CanPop() bool { return len(s.Items) > 0 }

// Pop removes the top item.
func (s *Stack) Pop() unsafe.Pointer {
	last := len(s.Items) - 1
	item := s.Items[last]
	s.Items = s.Items[:last]
	return item
}

// CanPush reports whether there is room for an item.
func (s *Stack) CanPush() bool { return len(s.Items) < cap(s.Items) }

// Push adds an item.
func (s *Stack) Push(item unsafe.Pointer) {
	n := len(s.Items)
	s.Items = s.Items[:n+1]
	s.Items[n] = item
}

// TryPop pins the goroutine for as long as it takes to pop its stack. It returns nil if
// that is empty. Inlining it and TryPush is a fifth of a recycled object's life.
func (s *Stacks) TryPop() (item unsafe.Pointer) {
	expand(func() {
		if row := s.Row(); row != nil {
			pin := Pin()
			if row.Has(pin) && row.At(pin).CanPop() {
				item = row.At(pin).Pop()
			}
			Unpin(pin)
		}
	})
	return item
}

// TryPush is TryPop's twin. It reports whether there was room.
func (s *Stacks) TryPush(item unsafe.Pointer) (pushed bool) {
	expand(func() {
		if row := s.Row(); row != nil {
			pin := Pin()
			if pushed = row.Has(pin) && row.At(pin).CanPush(); pushed {
				row.At(pin).Push(item)
			}
			Unpin(pin)
		}
	})
	return pushed
}

// expand is inline.Body for code that may be expanded inside one.
func expand(f func()) { f() }
