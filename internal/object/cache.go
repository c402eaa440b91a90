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
func KeyOf(pointer any) Key { return *(*Key)(unsafe.Pointer(&pointer)) }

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

// Get returns the value for key, or nil.
func (c *Cache) Get(key Key) unsafe.Pointer {
	e := (*Entry)(atomic.LoadPointer(&c.buckets[key.hash()]))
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
