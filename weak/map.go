package weak

import (
	"errors"
	"maps"
	"reflect"
	"runtime"
	"sync"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// ErrReentered matches a create function that asks its [Map] for its own key.
var ErrReentered = errors.New("key requested while it is being created")

// A Map is a cache that holds its values weakly. An entry goes when its object
// begins to deinit, and a dying object is never handed out. A new object for the
// same key can therefore be created while the old one's Deinit is still running.
//
// The zero value is empty, needs no release, and is safe to use from many
// goroutines. A Map must not be copied after first use.
type Map[K comparable, T any] struct {
	anchor atomic.Pointer[anchor[K, T]]
}

// The objects refer to the table, so that they can leave it, but only the Map
// refers to the anchor. The anchor's cleanup parts them once the Map is gone.
type anchor[K comparable, T any] struct{ *table[K, T] }

type table[K comparable, T any] struct {
	mu       sync.RWMutex
	entries  map[K]*entry[T]
	creating map[K]*creation
	waiting  map[int64]*creation // by the goroutine that waits
	peak     int                 // of len(entries), since it was made
}

type entry[T any] struct {
	ref    Ref[T]
	cancel func() // stops the object from removing the entry
}

// A creation is a call of a create function. It stands in for singleflight, whose
// keys are strings, and whose callers would share one count.
type creation struct {
	goroutine int64
	ended     bool
	done      sync.WaitGroup
}

func (m *Map[K, T]) open() *anchor[K, T] {
	if m.anchor.Load() == nil {
		a := &anchor[K, T]{&table[K, T]{
			entries: map[K]*entry[T]{}, creating: map[K]*creation{}, waiting: map[int64]*creation{},
		}}
		if m.anchor.CompareAndSwap(nil, a) {
			runtime.AddCleanup(a, (*table[K, T]).clear, a.table)
		}
	}
	return m.anchor.Load()
}

// Load returns an owned reference to the live object under key, if there is one.
func (m *Map[K, T]) Load(key K) (heapobject.Ref[T], bool) {
	t := m.open()
	defer runtime.KeepAlive(t)
	return t.lookup(key).Load()
}

// LoadOrCreate is Load, but if there is no live object it calls create, caches
// the owned handle that create returns, and passes that on. Calls for one key wait
// for one create; no lock is held while it runs. If it fails or panics, nothing is
// cached, and the next waiter calls its own. A nil handle is not cached either.
//
// create may use the Map. If it comes to wait for its own key, on any number of
// goroutines, the call that would close the cycle panics with [ErrReentered].
func (m *Map[K, T]) LoadOrCreate(key K, create func() (heapobject.Ref[T], error)) (heapobject.Ref[T], error) {
	t := m.open()
	defer runtime.KeepAlive(t)
	if key != key { // a NaN, which could be neither found nor deleted
		return create()
	}
	for {
		if r, ok := t.lookup(key).Load(); ok {
			return r, nil
		}
		mine := &creation{goroutine: goroutine.ID()}
		running := t.begin(key, mine)
		if running == mine {
			return t.create(key, mine, create)
		}
		running.done.Wait()
		t.mu.Lock()
		delete(t.waiting, mine.goroutine)
		t.mu.Unlock()
	}
}

// Delete forgets the entry for key. Its object is not affected.
func (m *Map[K, T]) Delete(key K) {
	t := m.open()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.remove(key)
}

// Len returns the number of entries.
func (m *Map[K, T]) Len() int {
	t := m.open()
	defer runtime.KeepAlive(t)
	t.mu.RLock()
	defer t.mu.RUnlock()
	return len(t.entries)
}

// lookup returns the entry's reference, borrowed. Side tables are never reused,
// so it can be loaded after the lock is dropped, even if the entry has gone.
//
//arc:borrowed
func (t *table[K, T]) lookup(key K) Ref[T] {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if e := t.entries[key]; e != nil {
		return e.ref
	}
	return Ref[T]{}
}

// begin starts c and returns it, or returns the creation that c's goroutine must
// wait for. It panics if that wait would never end.
func (t *table[K, T]) begin(key K, c *creation) *creation {
	t.mu.Lock()
	defer t.mu.Unlock()
	running := t.creating[key]
	if running == nil {
		c.done.Add(1)
		t.creating[key] = c
		return c
	}
	for next := running; next != nil && !next.ended; next = t.waiting[next.goroutine] {
		if next.goroutine == c.goroutine {
			panic(trap.New(ErrReentered, "creating key %v of a weak.Map of %s needs that same key",
				key, names.Type(reflect.TypeFor[T]())))
		}
	}
	t.waiting[c.goroutine] = running
	return running
}

func (t *table[K, T]) create(key K, c *creation, create func() (heapobject.Ref[T], error)) (heapobject.Ref[T], error) {
	defer func() {
		t.mu.Lock()
		delete(t.creating, key)
		c.ended = true
		t.mu.Unlock()
		c.done.Done()
	}()
	if r, ok := t.lookup(key).Load(); ok { // another creation ended just before this one began
		return r, nil
	}
	r, err := create()
	if err != nil {
		r.Release()
		return r, err
	}
	if e := (&entry[T]{ref: Make(r)}); e.ref.w != (object.Weak{}) {
		t.insert(key, e)
	}
	return r, nil
}

func (t *table[K, T]) insert(key K, e *entry[T]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.remove(key)
	t.entries[key] = e
	t.peak = max(t.peak, len(t.entries))
	e.cancel = e.ref.w.Observe(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.entries[key] == e {
			t.remove(key)
		}
	}, func() {})
}

// remove needs the lock.
func (t *table[K, T]) remove(key K) {
	e := t.entries[key]
	if e == nil {
		return
	}
	delete(t.entries, key)
	e.cancel()
	e.ref.Release()
	if t.peak > 1024 && len(t.entries) < t.peak/8 { // a Go map never shrinks
		smaller := make(map[K]*entry[T], len(t.entries))
		maps.Copy(smaller, t.entries)
		t.entries, t.peak = smaller, len(smaller)
	}
}

func (t *table[K, T]) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key := range t.entries {
		t.remove(key)
	}
}
