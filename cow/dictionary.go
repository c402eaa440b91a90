package cow

import (
	"iter"

	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A Dictionary is a hash table whose copies share their storage until one is written,
// like Swift's. It owns the handles in its keys and its values, and is itself owned,
// borrowed and shared between goroutines as an [Array] is. The zero value is empty.
//
// Keys are compared as by ==, but K may also be or hold a handle, an Array or a
// Dictionary, or be [Hashable]. A handle is compared by identity unless its class is
// Hashable. A key that cannot be compared, such as a slice, panics with [ErrKey].
//
// Every key argument is borrowed. Entries are visited and released in no fixed order.
// A call that panics releases the value that it was to consume.
type Dictionary[K, V any] struct {
	_ [0]func(entry[K, V])
	s object.Strong // to a table[K, V]
}

// entries returns d as the array that it is built on, which decides when to copy.
func (d *Dictionary[K, V]) entries() *Array[entry[K, V]] { return (*Array[entry[K, V]])(d) }

// Len returns the number of keys.
func (d Dictionary[K, V]) Len() int { return d.entries().Len() }

// At returns the value for k, borrowed until the dictionary is next written or
// released. To keep it, pass it to heapobject.Copy.
//
//arc:borrowed
func (d Dictionary[K, V]) At(k K) (v V, ok bool) {
	if t := d.table(); len(t.elements) > 0 {
		if i, _ := t.find(&k); i >= 0 {
			return t.elements[i].Value, true
		}
	}
	return v, false
}

// Set consumes v and makes it the value for k, then releases the old value. If k is
// new, the dictionary keeps a copy of it. Otherwise it keeps the key that it has.
//
//arc:consumes v
func (d *Dictionary[K, V]) Set(k K, v V) {
	stored := false
	defer func() {
		if !stored {
			object.Discard(object.ElementWitnessesFor[V](), v)
		}
	}()
	t := d.unique()
	if t.dynamic {
		mustOwn(t.index.value, &v)
	}
	i, hash := t.find(&k)
	if i < 0 {
		d.insert(t, k, v, hash)
		stored = true
		return
	}
	v, t.elements[i].Value, stored = t.elements[i].Value, v, true
	if !t.trivial {
		object.Destroy(t.index.value, v)
	}
}

// insert adds an entry to t, the storage that d alone holds. If it panics, it has not taken v.
func (d *Dictionary[K, V]) insert(t *table[K, V], k K, v V, hash uint32) {
	if len(t.elements) == cap(t.elements) {
		t = d.writable(1)
	}
	if w := t.index.key; !w.Trivial {
		mustOwn(w, &k)
		k = object.Copy(w, k)
	}
	t.index.add(slot{hash, uint32(len(t.elements) + 1)})
	t.elements = append(t.elements, entry[K, V]{k, v, hash})
}

// Remove takes k out of the dictionary, and returns its value owned. It releases the
// dictionary's copy of the key.
func (d *Dictionary[K, V]) Remove(k K) (v V, ok bool) {
	i := d.position(&k)
	if i < 0 {
		return v, false
	}
	t := d.unique()
	removed := t.remove(i)
	if w := t.index.key; !w.Trivial {
		defer func() {
			if !ok { // the key's Deinit has panicked
				object.Discard(object.ElementWitnessesFor[V](), removed.Value)
			}
		}()
		object.Destroy(w, removed.Key)
	}
	return removed.Value, true
}

// Modify lends the value for k to f to change in place, like Swift's d[k]?.mutate(), on the
// terms of [Array.Modify]. It reports whether there was one.
func (d *Dictionary[K, V]) Modify(k K, f func(*V)) bool {
	i := d.position(&k)
	if i >= 0 {
		d.lend(i, f)
	}
	return i >= 0
}

// ModifyDefault is Modify for Swift's d[k, default: initial()]. If k is missing, it
// first sets it to the result of initial, which it consumes, or to the zero V if
// initial is nil.
func (d *Dictionary[K, V]) ModifyDefault(k K, initial func() V, f func(*V)) {
	i := d.position(&k)
	if i < 0 {
		var v V
		if initial != nil {
			d.entries().exclusively(func() { v = initial() })
		}
		d.Set(k, v)
		i = d.Len() - 1
	}
	d.lend(i, f)
}

// lend lends the value of entry i to f.
func (d *Dictionary[K, V]) lend(i int, f func(*V)) {
	t := d.unique()
	t.lent = true
	defer d.entries().giveBack(d.entries().take())
	if f(&t.elements[i].Value); t.dynamic {
		object.Recheck(t.index.value, &t.elements[i].Value)
	}
}

// position returns the index of the entry for *k, or -1.
func (d *Dictionary[K, V]) position(k *K) (i int) {
	inline.Body(func() {
		if t := d.table(); len(t.elements) == 0 {
			i = -1
		} else {
			i, _ = t.find(k)
		}
	})
	return i
}

// Reserve is [Array.Reserve], for n more keys.
func (d *Dictionary[K, V]) Reserve(n int) error {
	if err := d.entries().checkRoom(n); err != nil {
		return err
	}
	if err := checkKeyCount(d.Len() + n); err != nil {
		return err
	}
	d.writable(n)
	return nil
}

// All yields each key and its value, borrowed. As in Swift, the loop does not see
// writes that are made during it.
func (d Dictionary[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for e := range d.entries().Values() {
			if !yield(e.Key, e.Value) {
				return
			}
		}
	}
}

// Keys is All without the values.
func (d Dictionary[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) { d.All()(func(k K, _ V) bool { return yield(k) }) }
}

// Values is All without the keys.
func (d Dictionary[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) { d.All()(func(_ K, v V) bool { return yield(v) }) }
}

// Retain returns an owned copy of the dictionary, in constant time.
func (d Dictionary[K, V]) Retain() Dictionary[K, V] {
	return Dictionary[K, V]{s: d.s.Retain(retainSlow)}
}

// Release empties d. If it was the last copy, the keys and values are released.
func (d *Dictionary[K, V]) Release() { d.s.Release(object.ReleaseSlow) }

// Close is Release, but returns the errors of the Deinits that it runs.
func (d *Dictionary[K, V]) Close() error { return d.s.Close() }

// Move empties d, and returns a dictionary that owns its keys and values.
func (d *Dictionary[K, V]) Move() Dictionary[K, V] { return Dictionary[K, V](d.entries().Move()) }

// Assign consumes v and stores it in d, then releases what d held.
//
//arc:consumes v
func (d *Dictionary[K, V]) Assign(v Dictionary[K, V]) { d.entries().Assign(Array[entry[K, V]](v)) }
