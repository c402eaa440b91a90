package weak

import (
	"container/list"
	"maps"
	"runtime"
	"sync"
	goweak "weak"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A table is the contents of a Map.
//
// An object must tell the table when it dies, and a dropped table must leave its
// objects, yet neither may keep the other from the collector. Keys and objects may
// point back at the Map, so they must not be reachable from the table's cleanup, or
// from one another. These are the Go pointers, with the weak ones dotted:
//
//	Map ──> table ──> keys
//	         │ ^
//	         v :
//	        entry <──> object
//	           ^
//	           :
//	        entryList <── the table's cleanup
type table[K comparable, T any] struct {
	self goweak.Pointer[table[K, T]]
	all  *entryList

	mu      sync.RWMutex
	entries map[K]*entry
	keys    map[*entry]K // the reverse of entries
	busy    map[K]*work[K, T]
	peak    int // of len(entries), since it was made
}

// An entry ties one object to one key of a table.
type entry struct {
	ref    object.Weak   // owned
	cancel func()        // stops the object from telling the table of its death
	place  *list.Element // in the entryList; nil after detach
}

// An entryList holds a weak pointer to each entry that is attached to its object.
type entryList struct {
	mu   sync.Mutex
	list list.List // of goweak.Pointer[entry]
}

func newTable[K comparable, T any]() *table[K, T] {
	t := &table[K, T]{all: new(entryList), entries: map[K]*entry{}, keys: map[*entry]K{}, busy: map[K]*work[K, T]{}}
	t.self = goweak.Make(t)
	runtime.AddCleanup(t, (*entryList).detachAll, t.all)
	return t
}

// lookup returns the entry's reference, borrowed. Side tables are never reused, so it
// can be loaded after the lock is dropped, even if the entry has gone. No strong count
// changes under the lock, since that may call a Deinit or a watcher of package inspect.
//
//arc:borrowed
func (t *table[K, T]) lookup(key K) Ref[T] {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if e := t.entries[key]; e != nil {
		return Ref[T]{w: e.ref}
	}
	return Ref[T]{}
}

// isLive takes no strong reference, whose release could run a Deinit.
func (e *entry) isLive() bool {
	probe := e.ref.Retain()
	defer probe.Release()
	return probe != object.Weak{}
}

// insert gives an entry to a key that has none, unless r, which is borrowed, is nil
// or deiniting. It reports whether it did.
func (t *table[K, T]) insert(key K, r heapobject.Ref[T]) bool {
	e := &entry{ref: object.MakeWeak(object.Unwrap(r))}
	if e.ref == (object.Weak{}) {
		return false
	}
	t.observe(e)
	t.all.add(e)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries[key], t.keys[e] = e, key
	t.peak = max(t.peak, len(t.entries))
	return true
}

// observe turns the entry into work that lasts for its object's teardown.
func (t *table[K, T]) observe(e *entry) {
	self, all := t.self, t.all // the object must not hold t
	var teardown *work[K, T]
	e.cancel = e.ref.Observe(func() {
		if t := self.Value(); t != nil {
			teardown = t.startTeardown(e)
		} else {
			all.detach(e) // the cleanup may come too late to find it
		}
	}, func() {
		if teardown != nil {
			teardown.finish()
			teardown = nil
		}
	})
}

// startTeardown returns nil if Delete has removed the entry.
func (t *table[K, T]) startTeardown(e *entry) *work[K, T] {
	t.mu.Lock()
	defer t.mu.Unlock()
	key, ok := t.keys[e]
	if !ok {
		return nil
	}
	t.remove(e)
	return t.start("tearing down", key)
}

// remove needs the lock.
func (t *table[K, T]) remove(e *entry) {
	delete(t.entries, t.keys[e])
	delete(t.keys, e)
	t.all.detach(e)
	if t.peak > 1024 && len(t.entries) < t.peak/8 {
		t.entries, t.keys, t.peak = shrink(t.entries), shrink(t.keys), len(t.entries)
	}
}

// shrink returns a copy of m that has no spare room, since a Go map never gives any up.
func shrink[K comparable, V any](m map[K]V) map[K]V {
	smaller := make(map[K]V, len(m))
	maps.Copy(smaller, m)
	return smaller
}

func (l *entryList) add(e *entry) {
	p := goweak.Make(e)
	l.mu.Lock()
	defer l.mu.Unlock()
	e.place = l.list.PushBack(p)
}

// detach takes everything of the entry's off its object, unless that is done.
func (l *entryList) detach(e *entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.detachLocked(e)
}

func (l *entryList) detachLocked(e *entry) {
	if e.place != nil {
		l.list.Remove(e.place)
		e.place = nil
		e.cancel()
		e.ref.Release()
	}
}

// detachAll skips the entries that have been collected along with their objects.
func (l *entryList) detachAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for place := l.list.Front(); place != nil; {
		e := place.Value.(goweak.Pointer[entry]).Value()
		if place = place.Next(); e != nil {
			l.detachLocked(e)
		}
	}
}
