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

// A Cache maps types to pointers, all of one type that its user knows. A lookup takes no
// lock, where a sync.Map costs as much as the rest of an allocation. It is not generic,
// so that it inlines into generic code. The zero value is empty.
type Cache struct{ buckets [1 << cacheBits]entry }

// cacheBits is small because the collector scans every bucket of every cache in each cycle.
const cacheBits = 8

// Get returns the value for key, or nil.
func (c *Cache) Get(key Key) unsafe.Pointer {
	return c.buckets[uint32(key)*0x9e3779b1>>(32-cacheBits)].find(key)
}

// Add stores value unless key already has one, and returns the one that it has.
func (c *Cache) Add(key Key, value unsafe.Pointer) unsafe.Pointer {
	return c.buckets[uint32(key)*0x9e3779b1>>(32-cacheBits)].add(key, value)
}

// An entry starts a list that only grows. Its last entry is empty, and is filled by
// setting its key last.
type entry struct {
	key   uintptr // atomic
	value unsafe.Pointer
	next  *entry
}

func (e *entry) find(key Key) unsafe.Pointer {
	for found := atomic.LoadUintptr(&e.key); found != uintptr(key); found = atomic.LoadUintptr(&e.key) {
		if found == 0 {
			return nil
		}
		e = e.next
	}
	return e.value
}

var adding sync.Mutex

func (e *entry) add(key Key, value unsafe.Pointer) unsafe.Pointer {
	adding.Lock()
	defer adding.Unlock()
	for e.key != 0 && e.key != uintptr(key) {
		e = e.next
	}
	if e.key == 0 {
		e.value, e.next = value, new(entry)
		atomic.StoreUintptr(&e.key, uintptr(key))
	}
	return e.value
}

// classes holds the class of each Go type that is ready to make instances.
var classes Cache

// Lookup returns the class of the type that static, a nil pointer, points to, or nil.
func Lookup(static any) *Class { return (*Class)(classes.Get(KeyOf(static))) }

// Publish makes c known to Lookup.
func (c *Class) Publish(static any) { classes.Add(KeyOf(static), unsafe.Pointer(c)) }

// Conformance returns the first word of an interface, the one that static points to, that
// holds an instance of c. It is nil until AddConformance. It is Swift's witness table.
func (c *Class) Conformance(static any) unsafe.Pointer { return c.conformances.find(KeyOf(static)) }

// AddConformance records the answer for Conformance.
func (c *Class) AddConformance(static any, table unsafe.Pointer) {
	c.conformances.add(KeyOf(static), table)
}
