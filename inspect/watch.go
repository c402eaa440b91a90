package inspect

import (
	"cmp"
	"fmt"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/class"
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
	subject object.Strong // borrowed, and may be stale; nil for WatchNew
	tell    func(Event)
	stopped atomic.Bool
}

// Watch follows the object of r, which is borrowed. If f is not nil, it is called
// for each event, on the goroutine that causes it, and before that goroutine goes
// on. f may be called from several goroutines at once, and while an Atomic that
// holds the object is locked. It must not call runtime.Goexit, nor ask a weak.Map
// for the object's own key. A panic goes to the error handler of package heapobject.
func Watch[T any](r heapobject.Ref[T], f func(Event)) *Watcher {
	r.Get()
	w := &Watcher{subject: object.Unwrap(r), tell: f}
	h := w.subject.Header()
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	rec := tracker.records[uintptr(h.Address())]
	if rec == nil {
		rec = tracker.objectRecord(h)
		tracker.add(rec, nil)
	}
	if h.Trace(); f != nil {
		rec.watchers.add(w)
	}
	tracker.forget(rec)
	return w
}

// Snapshot returns the object's state and counts, even after it is freed.
func (w *Watcher) Snapshot() refcount.Snapshot { return w.subject.Snapshot() }

// Stop ends the events. Snapshot goes on working.
func (w *Watcher) Stop() {
	if w.stopped.Swap(true) || w.tell == nil {
		return
	}
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	if r := tracker.records[uintptr(w.subject.Header().Address())]; r != nil {
		r.watchers.noteStop()
		tracker.forget(r)
	}
}

var classWatchers struct {
	count   atomic.Int32
	byClass map[*class.Public]*watcherList // tracker.mu guards it
}

// WatchNew is [Watch] for every mortal instance of T or a subclass that any
// goroutine makes before stop is called. Their events start with [Alloc].
func WatchNew[T any](f func(Event)) (stop func()) {
	return watchClass((*class.Public)(metadata.Of[T]()), &Watcher{tell: f})
}

func watchClass(c *class.Public, w *Watcher) (stop func()) {
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	if classWatchers.byClass == nil {
		classWatchers.byClass = map[*class.Public]*watcherList{}
	}
	watchers := cmp.Or(classWatchers.byClass[c], new(watcherList))
	classWatchers.byClass[c] = watchers
	watchers.add(w)
	classWatchers.count.Inc()
	addUsers(+1, &hooks.ObjectUsers)
	return func() {
		tracker.mu.Lock()
		defer tracker.mu.Unlock()
		if !w.stopped.Swap(true) {
			watchers.noteStop()
			classWatchers.count.Dec()
			addUsers(-1, &hooks.ObjectUsers)
		}
	}
}

// watchersOfNew needs tracker.mu.
func watchersOfNew(h *object.Header) (watchers watcherList) {
	for c := h.Class(); c != nil && classWatchers.count.Load() > 0; c = c.Super {
		if own := classWatchers.byClass[c.Public]; own != nil {
			watchers.list = append(watchers.list, own.list...)
		}
	}
	return watchers
}

// A watcherList keeps the watchers that have stopped until they are half of it, so that to add
// or stop one takes constant time. Its elements never change, so they can be read without the lock.
type watcherList struct {
	list    []*Watcher // nil if it is empty
	stopped int
}

func (l *watcherList) add(w *Watcher) { l.list = append(l.list, w) }

func (l *watcherList) noteStop() {
	if l.stopped++; 2*l.stopped < len(l.list) {
		return
	}
	var rest watcherList
	for _, w := range l.list {
		if !w.stopped.Load() {
			rest.add(w)
		}
	}
	*l = rest
}

func (r *record) watching() []*Watcher {
	if r == nil {
		return nil
	}
	return r.watchers.list
}

func tell(watchers []*Watcher, h *object.Header, kind hooks.Event) {
	for _, w := range watchers {
		if w.tell != nil && !w.stopped.Load() {
			event := Event{EventKind(kind), uintptr(h.Address()), h.Snapshot()}
			object.Guard(func() { w.tell(event) })
		}
	}
}
