package weak

import (
	"errors"
	"iter"
	"maps"
	"runtime"
	"slices"
	"time"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
)

// ErrReentered matches the panic of a [Map.LoadOrCreate] that would wait for itself.
var ErrReentered = errors.New("key requested while it is being created or torn down")

// A Map is a cache that holds its values weakly. An entry goes when its object
// begins to deinit, and a dying object is never handed out. Its key is not created
// again until that object's teardown has finished, so an object can stand for a
// resource that exists only once, such as a directory. Swift has no counterpart.
//
// The zero value is empty, needs no release, and is safe to use from many
// goroutines. A Map that is dropped is collected, whatever its keys and objects point
// at. Keys are plain values, whose handles it neither retains nor releases. A Map
// must not be copied after first use.
type Map[K comparable, T any] struct {
	table atomic.Pointer[table[K, T]]
}

func (m *Map[K, T]) open() *table[K, T] {
	if m.table.Load() == nil {
		m.table.CompareAndSwap(nil, newTable[K, T]())
	}
	return m.table.Load()
}

// Load returns an owned reference to the live object under key, if there is one.
// It never waits for a create or a teardown.
func (m *Map[K, T]) Load(key K) (heapobject.Ref[T], bool) {
	t := m.open()
	defer runtime.KeepAlive(t) // its cleanup would give up the entry's weak count
	return t.lookup(key).Load()
}

// LoadOrCreate is Load, but if there is no live object it calls create, caches
// the owned handle that create returns, and passes that on. No lock is held while
// create runs, and it may use the Map.
//
// Calls for one key wait for one create, and each gets an owned reference to its
// object. If create fails, panics or returns a nil handle, nothing is cached, and the
// next waiter calls its own.
//
// If the key's old object is dying, LoadOrCreate first waits until its deinits have
// run and its fields have been released, which happens before create is called. So
// do not call it while holding a lock that such a Deinit takes.
//
// A call that would wait for itself panics with [ErrReentered], and names each step
// of the cycle. That is a create or a Deinit that needs its own key, directly or
// through any other keys, Maps and initialisers of package once, on any goroutines. A
// wait on anything else, such as a channel or a WaitGroup, cannot be seen, and still hangs.
func (m *Map[K, T]) LoadOrCreate(key K, create func() (heapobject.Ref[T], error)) (heapobject.Ref[T], error) {
	if key != key { // a NaN, which could be neither found nor deleted
		return callCreate(create)
	}
	for tries := 0; ; tries++ {
		if r, ok := m.Load(key); ok {
			return r, nil
		}
		work, started := m.open().request(key)
		if started {
			return work.create(create)
		}
		if work == nil {
			pause(tries)
		} else if r := work.wait(); !r.IsNil() {
			return r, nil
		}
	}
}

// pause gives an object that has lost its last reference time to start its teardown,
// which can then be waited for. That takes a few instructions, unless a watcher of
// package inspect is being told of the release.
func pause(tries int) {
	if tries < 100 {
		runtime.Gosched()
	} else {
		time.Sleep(time.Millisecond)
	}
}

// Delete forgets the live object under key, if there is one. The object is not
// affected, but is no longer the key's: a new one may be created while it lives or
// dies. Delete does not affect a create or a teardown that is under way.
func (m *Map[K, T]) Delete(key K) {
	t := m.open()
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.entries[key]; e != nil && e.isLive() {
		t.remove(e)
	}
}

// Len returns the number of entries.
func (m *Map[K, T]) Len() int {
	t := m.open()
	t.mu.RLock()
	defer t.mu.RUnlock()
	return len(t.entries)
}

// All returns an iterator over the live entries, in no particular order. Each handle
// is borrowed: its object stays alive for one turn of the loop, and Retain keeps it
// longer. If its other owners leave meanwhile, its Deinit runs as that turn ends.
//
// No lock is held, so the loop may use the Map. It sees each key at most once, with
// the object that the key has by then, and sees no key that is added after it starts.
func (m *Map[K, T]) All() iter.Seq2[K, heapobject.Ref[T]] {
	return func(yield func(K, heapobject.Ref[T]) bool) {
		t := m.open()
		t.mu.RLock()
		keys := slices.AppendSeq(make([]K, 0, len(t.entries)), maps.Keys(t.entries))
		t.mu.RUnlock()
		lend := func(key K) bool {
			r, ok := m.Load(key)
			defer r.Release()
			return !ok || yield(key, r)
		}
		for _, key := range keys {
			if !lend(key) {
				return
			}
		}
	}
}
