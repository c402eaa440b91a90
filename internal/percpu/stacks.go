package percpu

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// Stacks keeps a stack of pointers for each index. All are dropped after each
// collection, so that one which is no longer used keeps nothing alive. The zero
// value is ready, with no room in any stack.
type Stacks struct {
	// array points to a Stack that holds only the number of those that follow it. That
	// is one load fewer than a slice, and keeps the number off every P's cache line.
	array unsafe.Pointer
}

// A Stack belongs to whoever has pinned its index.
type Stack struct {
	Items []unsafe.Pointer
	Spare []unsafe.Pointer // for the user to swap with Items
	count int
	_     [CacheLine - 7*unsafe.Sizeof(0)]byte
}

// none stands in for a stack that has not been made. It is empty and has no room.
var none Stack

// At returns the stack of a pinned index, only to Push and Pop.
func (s *Stacks) At(index int) *Stack {
	if first := (*Stack)(atomic.LoadPointer(&s.array)); first != nil && index < first.count {
		return (*Stack)(unsafe.Add(unsafe.Pointer(first), index*CacheLine+CacheLine))
	}
	return &none
}

// Pin pins the goroutine and returns its stack, which it makes if need be.
func (s *Stacks) Pin() (*Stack, int) {
	for {
		old := atomic.LoadPointer(&s.array)
		index := Pin()
		if stack := s.At(index); stack != &none {
			return stack, index
		}
		Unpin(index)

		stacks := make([]Stack, 1+max(index+1, runtime.GOMAXPROCS(0)))
		stacks[0].count = len(stacks) - 1
		if atomic.CompareAndSwapPointer(&s.array, old, unsafe.Pointer(&stacks[0])) && old == nil {
			runtime.AddCleanup(new(*byte), (*Stacks).drop, s) // the next collection finds it unreachable
		}
	}
}

func (s *Stacks) drop() { atomic.StorePointer(&s.array, nil) }

// Pop removes the top item, or returns nil.
func (s *Stack) Pop() unsafe.Pointer {
	last := len(s.Items) - 1
	if last < 0 {
		return nil
	}
	item := s.Items[last]
	s.Items = s.Items[:last]
	return item
}

// Push adds an item, and reports whether there was room.
func (s *Stack) Push(item unsafe.Pointer) bool {
	n := len(s.Items)
	if n == cap(s.Items) {
		return false
	}
	s.Items = s.Items[:n+1]
	s.Items[n] = item
	return true
}
