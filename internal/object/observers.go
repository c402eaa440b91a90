package object

import (
	"container/list"
	"sync"
)

// observers are told when an object's teardown begins and when it has finished.
type observers struct {
	mu      sync.Mutex
	waiting list.List // of *observer that have been told nothing
	begun   []*observer
}

type observer struct{ began, finished func() }

// Observe arranges for began to be called on the releasing goroutine before the object's
// first deinit, and for finished when its fields are torn down, even after a panic. cancel
// prevents both, unless began is already due. The caller holds a strong reference, and w
// is not nil. The functions are called with no lock held, and must not panic.
func (w Weak) Observe(began, finished func()) (cancel func()) {
	if w.side.observers.Load() == nil {
		w.side.observers.CompareAndSwap(nil, new(observers))
	}
	o := w.side.observers.Load()
	o.mu.Lock()
	defer o.mu.Unlock()
	element := o.waiting.PushBack(&observer{began, finished})
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.waiting.Remove(element)
	}
}

func (o *observers) begin() {
	if o == nil {
		return
	}
	o.mu.Lock()
	for o.waiting.Len() > 0 {
		o.begun = append(o.begun, o.waiting.Remove(o.waiting.Front()).(*observer))
	}
	o.mu.Unlock()
	for _, each := range o.begun {
		each.began()
	}
}

func (o *observers) finish() {
	for _, each := range o.begun {
		each.finished()
	}
	o.begun = nil
}
