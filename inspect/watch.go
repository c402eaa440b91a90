package inspect

import (
	"fmt"
	"slices"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/refcount"
)

// An EventKind is a step in the life of an object.
type EventKind uint8

// The kinds of event. Each is reported just after it has happened.
const (
	Alloc     = EventKind(hooks.Alloc)     // made, with its fields still zero
	Retain    = EventKind(hooks.Retain)    // the strong count rose
	Release   = EventKind(hooks.Release)   // the strong count fell
	SideTable = EventKind(hooks.SideTable) // the first weak reference moved the counts
	WeakLoad  = EventKind(hooks.WeakLoad)  // a weak load raised the strong count
	Deinit    = EventKind(hooks.Deinit)    // the teardown is about to call Deinit
	Deinited  = EventKind(hooks.Deinited)  // Deinit has run, and the fields are released
	Free      = EventKind(hooks.Free)      // the last unowned count has gone
)

// String names the kind in lower case.
func (k EventKind) String() string {
	if k > Free {
		return fmt.Sprintf("EventKind(%d)", uint8(k))
	}
	return [...]string{"alloc", "retain", "release", "side table", "weak load", "deinit", "deinited", "free"}[k]
}

// An Event is one step, with the object's counts just after it.
type Event struct {
	Kind   EventKind
	Object uintptr // the address, which tells objects apart
	Counts refcount.Snapshot
}

// String gives the kind and the counts.
func (e Event) String() string { return fmt.Sprintf("%-10v %v", e.Kind, e.Counts) }

// A Watcher follows one object. It holds no count and makes no side table.
type Watcher struct {
	subject object.Strong   // borrowed, and may be stale
	class   *metadata.Class // instead, for WatchNew
	tell    func(Event)
	stopped atomic.Bool
}

// Watch follows the object of r, which is borrowed. If f is not nil, it is called
// for each event, on the goroutine that causes it, and before that goroutine goes
// on. f may be called from several goroutines at once, and while an Atomic that
// holds the object is locked. It must not call runtime.Goexit; a panic goes to the
// error handler of package heapobject.
func Watch[T any](r heapobject.Ref[T], f func(Event)) *Watcher {
	r.Get()
	w := &Watcher{subject: object.Unwrap(r), tell: f}
	h := w.subject.Header()
	h.Trace()
	if f != nil {
		tracker.mu.Lock()
		defer tracker.mu.Unlock()
		rec := tracker.recordOf(h)
		rec.watchers = append(slices.Clip(rec.watchers), w)
	}
	return w
}

// Snapshot returns the object's state and counts, even after it is freed.
func (w *Watcher) Snapshot() refcount.Snapshot { return w.subject.Snapshot() }

// Stop ends the events. Snapshot goes on working.
func (w *Watcher) Stop() {
	w.stopped.Store(true)
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	if r := tracker.records[w.subject.Header().Address()]; r != nil {
		r.watchers = without(r.watchers, w)
		tracker.forget(r)
	}
}

var classWatchers atomic.Pointer[[]*Watcher] // tracker.mu guards changes

// WatchNew is [Watch] for every mortal instance of T or a subclass that any
// goroutine makes before stop is called. Their events start with [Alloc].
func WatchNew[T any](f func(Event)) (stop func()) {
	w := &Watcher{class: metadata.Of[T](), tell: f}
	change := func(delta int32, edit func([]*Watcher) []*Watcher) {
		tracker.mu.Lock()
		defer tracker.mu.Unlock()
		var old []*Watcher
		if p := classWatchers.Load(); p != nil {
			old = slices.Clip(*p)
		}
		classWatchers.Store(new(edit(old)))
		hooks.AddAdopters(delta)
	}
	change(+1, func(old []*Watcher) []*Watcher { return append(old, w) })
	return func() {
		if !w.stopped.Swap(true) {
			change(-1, func(old []*Watcher) []*Watcher { return without(old, w) })
		}
	}
}

// without returns a copy of watchers that lacks w, or nil if that is empty.
func without(watchers []*Watcher, w *Watcher) (rest []*Watcher) {
	for _, other := range watchers {
		if other != w {
			rest = append(rest, other)
		}
	}
	return rest
}

func watchersOfNew(h *object.Header) (watchers []*Watcher) {
	if all := classWatchers.Load(); all != nil {
		for _, w := range *all {
			if heapobject.ClassOf(object.Wrap[heapobject.Any[any]](h.Borrow())).IsKindOf(w.class) {
				watchers = append(watchers, w)
			}
		}
	}
	return watchers
}

func (r *record) watching() []*Watcher {
	if r == nil {
		return nil
	}
	return r.watchers
}

func tell(watchers []*Watcher, h *object.Header, kind hooks.Event) {
	for _, w := range watchers {
		if !w.stopped.Load() {
			event := Event{EventKind(kind), uintptr(h.Address()), h.Snapshot()}
			object.Guard(func() { w.tell(event) })
		}
	}
}
