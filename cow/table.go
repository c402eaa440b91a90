package cow

import (
	"fmt"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A table is the storage of a dictionary: an array of entries with no gaps, and an
// index that finds them by hash. So it is copied and torn down as any array is.
type table[K, V any] storage[entry[K, V]]

type entry[K, V any] struct {
	Key   K `arc:"value"`
	Value V `arc:"value"`
	hash  uint32
}

// ClassRole describes the storage whose elements are entries.
func (*entry[K, V]) ClassRole() (class.Role, string) {
	return class.DictionaryStorage, "Dictionary[" + names.Type(reflect.TypeFor[K]()) + "," + names.Type(reflect.TypeFor[V]()) + "]"
}

// An index is a hash table with linear probing. Its length is a power of two, and at
// least half of its slots are empty.
type index struct {
	slots      []slot
	keys       *keyType
	key, value *object.Witnesses
}

type slot struct {
	hash  uint32
	entry uint32 // counted from 1; 0 in an empty slot
}

// maxKeys leaves room for the slots to be numbered by a hash, and by an int of 32 bits.
const maxKeys = 1 << 29

func checkKeyCount(n int) error {
	if n > maxKeys {
		return fmt.Errorf("a cow.Dictionary holds at most %d keys: %w", maxKeys, alloc.ErrSize)
	}
	return nil
}

// table returns the storage of d, for reading.
func (d Dictionary[K, V]) table() *table[K, V] { return (*table[K, V])(readable(d.s, storageFault)) }

// unique returns storage that d alone holds.
func (d *Dictionary[K, V]) unique() (t *table[K, V]) {
	inline.Body(func() {
		if t = (*table[K, V])(d.s.UniquePayload()); t == nil {
			t = d.writable(0)
		}
	})
	return t
}

// writable is [Array.writable], and keeps the index up to date.
func (d *Dictionary[K, V]) writable(extra int) *table[K, V] {
	old := d.table()
	keys := keyTypeFor[K]()
	if keys.err != nil {
		panic(keys.err)
	}
	if err := checkKeyCount(len(old.elements) + extra); err != nil {
		panic(err)
	}
	if d.s.IsNil() {
		if err := object.ElementWitnessesFor[entry[K, V]]().Err; err != nil {
			panic(err)
		}
		extra = max(extra, 4)
	}
	t := (*table[K, V])(d.entries().writable(extra))
	if t != old {
		t.reindex(keys)
	}
	return t
}

// reindex builds the index of new storage, which may have been used before.
func (t *table[K, V]) reindex(keys *keyType) {
	if t.index == nil {
		slots := make([]slot, 2<<bits.Len(uint(min(cap(t.elements), maxKeys)-1)))
		t.index = &index{slots, keys, object.ElementWitnessesFor[K](), object.ElementWitnessesFor[V]()}
		t.elements = t.elements[:len(t.elements):min(cap(t.elements), maxKeys)]
	} else {
		clear(t.index.slots)
	}
	for i := range t.elements {
		t.index.add(slot{t.elements[i].hash, uint32(i + 1)})
	}
}

// find returns the position of the entry for *k, or -1, and the hash of *k.
func (t *table[K, V]) find(k *K) (position int, hash uint32) {
	// The sizes are constants, so each K keeps only the cases that it can meet.
	keys, slots := t.index.keys, t.index.slots
	size := unsafe.Sizeof(*k)
	isSmall, isString := size <= maxSmall && keys.isMemory, size == unsafe.Sizeof("") && keys.isString
	var first, last uint64
	switch {
	case isSmall:
		first, last = smallWords(unsafe.Pointer(k), size)
		hash = uint32(mixSmall(0, first, last, size))
	case isString:
		hash = uint32(hashString(*(*string)(unsafe.Pointer(k))))
	default:
		hash = uint32(hashKey(keys, k))
	}
	for i := hash; ; i++ {
		s := slots[i&uint32(len(slots)-1)]
		if s.entry == 0 {
			return -1, hash
		}
		if s.hash != hash {
			continue
		}
		var equal bool
		switch other := &t.elements[s.entry-1].Key; {
		case isSmall:
			otherFirst, otherLast := smallWords(unsafe.Pointer(other), size)
			equal = first == otherFirst && last == otherLast
		case isString:
			equal = *(*string)(unsafe.Pointer(k)) == *(*string)(unsafe.Pointer(other))
		default:
			equal = equalKeys(keys, k, other)
		}
		if equal {
			return int(s.entry - 1), hash
		}
	}
}

// remove takes entry i out, and moves the last entry to its place.
func (t *table[K, V]) remove(i int) entry[K, V] {
	removed, last := t.elements[i], len(t.elements)-1
	t.index.remove(slot{removed.hash, uint32(i + 1)})
	if i != last {
		t.elements[i] = t.elements[last]
		t.index.slots[t.index.locate(slot{t.elements[i].hash, uint32(last + 1)})].entry = uint32(i + 1)
	}
	t.elements[last], t.elements = entry[K, V]{}, t.elements[:last]
	return removed
}

// probe returns the number of the first slot that holds entry, from where hash points.
func (x *index) probe(hash, entry uint32) uint32 {
	mask := uint32(len(x.slots) - 1)
	i := hash & mask
	for x.slots[i].entry != entry {
		i = (i + 1) & mask
	}
	return i
}

func (x *index) locate(s slot) uint32 { return x.probe(s.hash, s.entry) }

func (x *index) add(s slot) { x.slots[x.probe(s.hash, 0)] = s }

// remove empties the slot that holds s. Each later slot of the same run moves back into
// the gap, unless that would put it before the slot where its search starts.
func (x *index) remove(s slot) {
	slots, mask, gap := x.slots, uint32(len(x.slots)-1), x.locate(s)
	for i := (gap + 1) & mask; slots[i].entry != 0; i = (i + 1) & mask {
		if (i-slots[i].hash)&mask >= (i-gap)&mask {
			slots[gap], gap = slots[i], i
		}
	}
	slots[gap] = slot{}
}
