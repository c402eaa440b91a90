//go:build (amd64 || arm64) && !purego

package goroutine

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Local holds a T for each goroutine that asks. Its zero value is ready for
// use, and it must not be copied.
type Local[T any] struct {
	byDescriptor
	byID byID[T] // used instead, if the id's offset is unknown
}

// Find returns the calling goroutine's value, or nil if Get is needed. It looks
// in one slot only, so that it can be inlined.
func (l *Local[T]) Find(c Caller) *T {
	// Here and in Get, the table holds nothing but the *T that Get put there.
	return (*T)(l.find(c))
}

// Get returns the calling goroutine's value, made by create on first use.
func (l *Local[T]) Get(c Caller, create func() *T) *T {
	if !idOffsetKnown {
		return l.byID.get(ID(), create)
	}
	return (*T)(l.get(c, func() unsafe.Pointer { return unsafe.Pointer(create()) }))
}

// byDescriptor files values under the descriptor's address. The runtime makes
// only as many descriptors as it has had goroutines at once, which bounds the
// table. A goroutine that inherits a descriptor has another id, and so gets a new
// value.
//
// The fields are used through the atomic functions, because the atomic types'
// methods cost too much of the inliner's budget.
type byDescriptor struct {
	// The table is open-addressed, a power of two long, and at most half full. It
	// only grows, and first is published before mask, so a reader that loads mask
	// before first stays in bounds.
	first unsafe.Pointer // *slot
	mask  uintptr        // the length less one, in bytes; 0 while there is no table
	table unsafe.Pointer // *[]slot: the same table, for all but find

	mu   sync.Mutex // held to change the table
	used int
}

// A goroutine reads the value only if the id is its own, and then it wrote both,
// so the fields need not change together.
type slot struct {
	descriptor uintptr
	id         int64
	value      unsafe.Pointer
	_          uintptr
}

const slotSize = unsafe.Sizeof(slot{}) // a power of two

func (c Caller) key() uintptr { return uintptr(c.descriptor) }

func hash(descriptor uintptr) uintptr { return descriptor * 0x9e3779b97f4a7c15 >> 27 }

func (d *byDescriptor) slots() *[]slot { return (*[]slot)(atomic.LoadPointer(&d.table)) }

func (d *byDescriptor) find(c Caller) unsafe.Pointer {
	if mask := atomic.LoadUintptr(&d.mask); mask != 0 {
		// The mask keeps the offset inside the table, at the start of a slot.
		s := (*slot)(unsafe.Add(atomic.LoadPointer(&d.first), hash(c.key())&mask))
		if atomic.LoadInt64(&s.id) == word(c.descriptor, idOffset) {
			return atomic.LoadPointer(&s.value)
		}
	}
	return nil
}

func (d *byDescriptor) get(c Caller, create func() unsafe.Pointer) unsafe.Pointer {
	id := word(c.descriptor, idOffset)
	if t := d.slots(); t != nil {
		if s := probe(*t, c.key()); atomic.LoadInt64(&s.id) == id {
			return atomic.LoadPointer(&s.value)
		}
	}
	value := create()
	d.mu.Lock()
	defer d.mu.Unlock()
	s := probe(d.roomyTable(), c.key())
	if s.descriptor == 0 {
		d.used++
	}
	atomic.StorePointer(&s.value, value)
	atomic.StoreInt64(&s.id, id)
	atomic.StoreUintptr(&s.descriptor, c.key())
	return value
}

// probe returns the descriptor's slot, or the empty one that would become it.
func probe(t []slot, descriptor uintptr) *slot {
	for i := int(hash(descriptor)/slotSize) & (len(t) - 1); ; i = (i + 1) & (len(t) - 1) {
		if d := atomic.LoadUintptr(&t[i].descriptor); d == descriptor || d == 0 {
			return &t[i]
		}
	}
}

// roomyTable returns a table that can take one more descriptor. Readers of the
// one it replaces still find their own slots there.
func (d *byDescriptor) roomyTable() []slot {
	var old []slot
	if t := d.slots(); t != nil {
		old = *t
	}
	if 2*d.used < len(old) {
		return old
	}
	grown := make([]slot, max(256, 2*len(old)))
	for _, s := range old {
		if s.descriptor != 0 {
			*probe(grown, s.descriptor) = s
		}
	}
	atomic.StorePointer(&d.table, unsafe.Pointer(&grown))
	atomic.StorePointer(&d.first, unsafe.Pointer(&grown[0]))
	atomic.StoreUintptr(&d.mask, uintptr(len(grown)-1)*slotSize)
	return grown
}
