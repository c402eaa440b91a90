package class

import (
	"sync/atomic"
	"unsafe"
)

// A Key stands for a Go type: it is the address of the descriptor of a pointer to
// that type, which the linker places and nothing moves.
type Key uintptr

// KeyOf returns the key of the type that pointer, a nil *T, points to. An interface
// starts with its type's descriptor.
func KeyOf(pointer any) Key { return *(*Key)(unsafe.Pointer(&pointer)) }

// A Cache maps types to pointers, all of one type that its user knows. A lookup takes no
// lock, where a sync.Map costs as much as the rest of an allocation. It is not generic,
// so that it inlines into generic code. The zero value is empty.
type Cache struct {
	buckets [1 << cacheBits]unsafe.Pointer // *entry
}

type entry struct {
	key   Key
	value unsafe.Pointer
	next  *entry
}

const cacheBits = 11

// Get returns the value for key, or nil.
func (c *Cache) Get(key Key) unsafe.Pointer {
	return find(&c.buckets[uint32(key)*0x9e3779b1>>(32-cacheBits)], key)
}

// Add stores value unless key already has one, and returns the one that it has.
func (c *Cache) Add(key Key, value unsafe.Pointer) unsafe.Pointer {
	return add(&c.buckets[uint32(key)*0x9e3779b1>>(32-cacheBits)], key, value)
}

func find(list *unsafe.Pointer, key Key) unsafe.Pointer {
	for e := (*entry)(atomic.LoadPointer(list)); e != nil; e = e.next {
		if e.key == key {
			return e.value
		}
	}
	return nil
}

func add(list *unsafe.Pointer, key Key, value unsafe.Pointer) unsafe.Pointer {
	for {
		head := atomic.LoadPointer(list)
		if old := find(&head, key); old != nil {
			return old
		}
		if atomic.CompareAndSwapPointer(list, head, unsafe.Pointer(&entry{key, value, (*entry)(head)})) {
			return value
		}
	}
}

// classes holds the class of each Go type that is ready to make instances.
var classes Cache

// Lookup returns the class of the type that static, a nil pointer, points to, or nil.
func Lookup(static any) *Class { return (*Class)(classes.Get(KeyOf(static))) }

// Publish makes c known to Lookup.
func (c *Class) Publish(static any) { classes.Add(KeyOf(static), unsafe.Pointer(c)) }

// Conformance returns the first word of an interface, the one that static points to, that
// holds an instance of c. It is nil until AddConformance. It is Swift's witness table.
func (c *Class) Conformance(static any) unsafe.Pointer { return find(&c.conformances, KeyOf(static)) }

// AddConformance records the answer for Conformance.
func (c *Class) AddConformance(static any, table unsafe.Pointer) {
	add(&c.conformances, KeyOf(static), table)
}
