package object

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Key stands for a Go type: it is the address of the descriptor of a pointer to
// that type, which the linker places and nothing moves.
type Key uintptr

// KeyOf returns the key of the type that pointer, a nil *T, points to.
func KeyOf(pointer any) Key { return Key(uintptr((*eface)(unsafe.Pointer(&pointer)).typ)) }

// An eface is the form of an empty interface that holds a pointer.
type eface struct{ typ, data unsafe.Pointer }

// An Entry is the first field of each value in a Cache, so a pointer to one can be
// converted to a pointer to its value.
type Entry struct {
	key  Key
	next *Entry
}

// A Cache maps types to values, all of one type that its user knows. A lookup takes
// no lock and two dependent loads, where a sync.Map costs as much as the rest of an
// allocation. The zero value is empty.
type Cache struct {
	buckets [1 << cacheBits]unsafe.Pointer // *Entry
	mu      sync.Mutex
}

const cacheBits = 13

func (k Key) hash() uint32 { return uint32(k) * 0x9e3779b1 >> (32 - cacheBits) }

// Guess returns what is nearly always the value for key, if there is one. It may be nil.
func (c *Cache) Guess(key Key) unsafe.Pointer { return atomic.LoadPointer(&c.buckets[key.hash()]) }

// IsFor reports whether e belongs to the value for key.
func (e *Entry) IsFor(key Key) bool { return e.key == key }

// Get returns the value for key, or nil.
func (c *Cache) Get(key Key) unsafe.Pointer {
	e := (*Entry)(c.Guess(key))
	for e != nil && e.key != key {
		e = e.next
	}
	return unsafe.Pointer(e)
}

// Add stores the value of e unless key already has one, and returns the one that it has.
func (c *Cache) Add(key Key, e *Entry) unsafe.Pointer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.Get(key); old != nil {
		return old
	}
	bucket := &c.buckets[key.hash()]
	*e = Entry{key, (*Entry)(*bucket)}
	atomic.StorePointer(bucket, unsafe.Pointer(e))
	return unsafe.Pointer(e)
}
