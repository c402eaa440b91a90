package weak

import (
	"fmt"
	"reflect"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/waits"
)

// A work is a call of a create function, or the teardown of an entry's object. While
// it lasts, a LoadOrCreate that finds no live object for its key waits. It stands in
// for singleflight, whose keys are strings, and whose callers would share one count.
type work[K comparable, T any] struct {
	table *table[K, T]
	key   K
	verb  string // for messages
	task  *waits.Task

	// result owns a count until the last of the users leaves, so that every waiter
	// gets the object however soon its maker releases it.
	result heapobject.Ref[T]
	users  atomic.Int32 // the goroutine that does the work, and those that wait
}

// String names the work in the report of a cycle.
func (w *work[K, T]) String() string {
	return fmt.Sprintf("%s key %s of a weak.Map of %s", w.verb, describeKey(w.key), names.Type(reflect.TypeFor[T]()))
}

// describeKey quotes text, and does not follow a pointer to data that may be in use.
func describeKey(key any) string {
	switch v := reflect.ValueOf(key); v.Kind() {
	case reflect.Pointer:
		return fmt.Sprintf("%p", key)
	case reflect.String:
		return fmt.Sprintf("%q", v.String())
	}
	return fmt.Sprint(key)
}

// start needs the lock. The calling goroutine must finish the work.
func (t *table[K, T]) start(verb string, key K) *work[K, T] {
	w := &work[K, T]{table: t, key: key, verb: verb}
	w.task = waits.Start(ErrReentered, w)
	w.users.Store(1)
	t.busy[key] = w
	return w
}

// request returns work that the caller has started, or work that it must wait for.
// It returns nil if the key has an entry.
func (t *table[K, T]) request(key K) (w *work[K, T], started bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w = t.busy[key]; w != nil {
		w.users.Inc()
		return w, false
	}
	if t.entries[key] != nil {
		return nil, false
	}
	return t.start("creating", key), true
}

// create does the work that request started. Its result is owned.
func (w *work[K, T]) create(create func() (heapobject.Ref[T], error)) (heapobject.Ref[T], error) {
	defer w.finish()
	r, err := callCreate(create)
	if w.table.insert(w.key, r) {
		w.result = r.Retain()
	}
	return r, err
}

// callCreate releases a handle that comes with an error.
func callCreate[T any](create func() (heapobject.Ref[T], error)) (heapobject.Ref[T], error) {
	r, err := create()
	if err != nil {
		r.Release()
	}
	return r, err
}

// finish frees the key, and wakes the waiters.
func (w *work[K, T]) finish() {
	w.table.mu.Lock()
	delete(w.table.busy, w.key)
	w.table.mu.Unlock()
	w.task.Finish()
	w.leave()
}

// wait returns the result, owned. If that is nil, the caller must try again.
func (w *work[K, T]) wait() heapobject.Ref[T] {
	defer w.leave()
	w.task.Wait()
	return w.result.Retain()
}

func (w *work[K, T]) leave() {
	if w.users.Dec() == 0 {
		w.result.Release()
	}
}
