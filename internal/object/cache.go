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

// A Cache maps types to pointers, all of one type that its user knows. It is an
// open-addressed table that is read with no lock, and is several times faster
// than a sync.Map. The zero value is empty.
type Cache struct {
	table unsafe.Pointer // *[]slot, a power of two long and at most a quarter full
	mu    sync.Mutex
	count int
}

type slot struct {
	key   uintptr // set last
	value unsafe.Pointer
}

func (k Key) hash() int { return int(uint64(k) * 0x9e3779b97f4a7c15 >> 40) }

// Get returns the value for key, or nil.
func (c *Cache) Get(key Key) unsafe.Pointer {
	table := (*[]slot)(atomic.LoadPointer(&c.table))
	for i := key.hash(); table != nil; i++ {
		s := &(*table)[i&(len(*table)-1)]
		switch atomic.LoadUintptr(&s.key) {
		case uintptr(key):
			return s.value
		case 0:
			return nil
		}
	}
	return nil
}

// Add stores value unless key already has one, and returns the one that it has.
func (c *Cache) Add(key Key, value unsafe.Pointer) unsafe.Pointer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.Get(key); old != nil {
		return old
	}
	var table []slot
	if c.table != nil {
		table = *(*[]slot)(c.table)
	}
	if c.count++; 4*c.count > len(table) {
		grown := make([]slot, max(2*len(table), 64))
		for _, s := range table {
			if s.key != 0 {
				insert(grown, s)
			}
		}
		atomic.StorePointer(&c.table, unsafe.Pointer(&grown))
		table = grown
	}
	insert(table, slot{uintptr(key), value})
	return value
}

func insert(table []slot, s slot) {
	for i := Key(s.key).hash(); ; i++ {
		if free := &table[i&(len(table)-1)]; free.key == 0 {
			free.value = s.value
			atomic.StoreUintptr(&free.key, s.key)
			return
		}
	}
}
