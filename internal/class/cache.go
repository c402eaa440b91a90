package class

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Key stands for a Go type: it is the address of the descriptor of a pointer to
// that type, which the linker places and nothing moves.
type Key uintptr

// KeyOf returns the key of the type that pointer, a nil *T, points to. An interface
// starts with its type's descriptor.
func KeyOf(pointer any) Key { return *(*Key)(unsafe.Pointer(&pointer)) }

// A Cache maps types to values. A lookup takes no lock and inlines, where a sync.Map
// costs as much as the rest of an allocation. The zero value is empty.
type Cache[V any] struct {
	buckets [1 << cacheBits]unsafe.Pointer // *entry[V]; an atomic.Pointer would not inline
	mu      sync.Mutex
}

type entry[V any] struct {
	key   Key
	value *V
	next  *entry[V]
}

const cacheBits = 11

// Get returns the value for key, or nil.
func (c *Cache[V]) Get(key Key) *V {
	for e := (*entry[V])(atomic.LoadPointer(&c.buckets[uint32(key)*0x9e3779b1>>(32-cacheBits)])); e != nil; e = e.next {
		if e.key == key {
			return e.value
		}
	}
	return nil
}

// Add stores value unless key already has one, and returns the one that it has.
func (c *Cache[V]) Add(key Key, value *V) *V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.Get(key); old != nil {
		return old
	}
	bucket := &c.buckets[uint32(key)*0x9e3779b1>>(32-cacheBits)]
	atomic.StorePointer(bucket, unsafe.Pointer(&entry[V]{key, value, (*entry[V])(*bucket)}))
	return value
}
