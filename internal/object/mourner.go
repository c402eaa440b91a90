package object

import (
	"container/list"
	"sync"
)

// mourners are the functions to call when an object begins to deinit.
type mourners struct {
	mu   sync.Mutex
	list list.List // of func()
}

// OnDeinit arranges for f to be called when the object begins to deinit, unless
// cancel is called first. The caller holds a strong reference, and w is not nil.
// f is called with no lock held, and must not panic.
func (w Weak) OnDeinit(f func()) (cancel func()) {
	if w.side.mourners.Load() == nil {
		w.side.mourners.CompareAndSwap(nil, new(mourners))
	}
	m := w.side.mourners.Load()
	m.mu.Lock()
	defer m.mu.Unlock()
	element := m.list.PushBack(f)
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.list.Remove(element)
	}
}

func (m *mourners) mourn() {
	for f := m.pop(); f != nil; f = m.pop() {
		f()
	}
}

func (m *mourners) pop() func() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.list.Len() == 0 {
		return nil
	}
	return m.list.Remove(m.list.Front()).(func())
}
