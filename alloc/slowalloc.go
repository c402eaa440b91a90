package alloc

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/blockhook"
	"github.com/swiftrt/swiftrt/internal/osmem"
	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/race"
)

const (
	// DefaultAlignMask asks for Swift's default alignment, which is 16 bytes.
	DefaultAlignMask = -1
	// UnknownSize tells [SlowDealloc] to look the size up, as Swift's
	// UnsafeMutableRawPointer.deallocate does.
	UnknownSize = -1
)

// offHeap is false where every block is on the Go heap.
const offHeap = osmem.CanMap && !race.Enabled

// SlowAlloc returns size bytes at an address that has none of the bits of
// alignMask set, and is at least a multiple of 16. It is swift_slowAlloc. The
// caller owns the block until it passes it to [SlowDealloc], on any goroutine.
//
// The memory is not zeroed, and is hidden from the collector. A size of 0 gives a
// distinct, non-nil block that must be freed like any other.
//
// Where Swift would crash, the error matches [ErrSize], [ErrAlignment],
// [ErrLimit] or [ErrOutOfMemory].
func SlowAlloc(size, alignMask int) (unsafe.Pointer, error) {
	if offHeap && hasClass(size, alignMask) && blockhook.Current.Load() == nil && !limit.on.Load() {
		class := classOf(size, alignMask)
		pin := percpu.Pin()
		if c := cacheOf(pin); c != nil && c.depth[class] > 0 {
			p := c.handOut(c.pop(class), class, size)
			percpu.Unpin(pin)
			return p, nil
		}
		percpu.Unpin(pin)
		return refillSlow(class, size)
	}
	return allocSlow(size, alignMask)
}

func allocSlow(size, mask int) (p unsafe.Pointer, err error) {
	if err = checkRequest(size, mask); err != nil {
		return nil, err
	}
	if limit.on.Load() {
		p, err = allocLimited(size, mask)
	} else {
		p, err = allocChecked(size, mask)
	}
	if observer := blockhook.Current.Load(); observer != nil && err == nil {
		observer.Allocated(p, size, mask)
	}
	return p, err
}

// allocChecked serves any request that checkRequest has passed.
func allocChecked(size, mask int) (unsafe.Pointer, error) {
	align := max(uintptr(mask+1), minAlign)
	switch {
	case offHeap && hasClass(size, mask):
		return allocCached(classOf(size, mask), size)
	case offHeap && uintptr(size)+max(align, unitSize)-unitSize <= maxRunUnits*unitSize:
		return allocWhole(size, align)
	}
	return allocDirect(size, align)
}

// SlowDealloc consumes a block that [SlowAlloc] returned. It is
// swift_slowDealloc. Size is the one that the block was made with, or
// [UnknownSize]. Any valid alignMask will do. Freeing nil does nothing.
//
// A double free, an interior or foreign pointer and a wrong size panic with
// [ErrNotAllocated] or [ErrWrongSize], and change nothing. Two mistakes are sure
// to be caught only under the race detector: freeing a block again after its
// address has been handed out anew, and freeing it on two goroutines at once.
func SlowDealloc(p unsafe.Pointer, size, alignMask int) {
	if p == nil {
		return
	}
	if observer := blockhook.Current.Load(); observer != nil && observerKeeps(observer, p, size, alignMask) {
		return
	}
	if !validMask(alignMask) {
		panic(maskError(alignMask))
	}
	addr := uintptr(p)
	if !offHeap || !inSegment(addr) {
		freeDirect(addr, size)
		return
	}
	s := spanOf(addr)
	tag, actual := s.find(addr)
	if tag == nil || size != actual && size != UnknownSize {
		panic(checkFree(addr, size, actual, tag != nil))
	}
	*tag = 0
	if s.class == wholeClass {
		freeWhole(s, actual)
		return
	}
	b := block{addr: addr, tag: offsetOf(tag)}
	pin := percpu.Pin()
	if c := cacheOf(pin); c != nil {
		if b.weight = c.weigh(s); c.hasRoom(s.class, 1, b.weight) {
			c.push(s.class, b)
			c.count(-1, -actual)
			percpu.Unpin(pin)
			return
		}
	}
	percpu.Unpin(pin)
	freeSlow(s, b, actual)
}

// observerKeeps tells the observer of a free, with the true size in place of
// UnknownSize.
func observerKeeps(observer *blockhook.Observer, p unsafe.Pointer, size, mask int) bool {
	if size == UnknownSize {
		if addr := uintptr(p); offHeap && inSegment(addr) {
			_, size = spanOf(addr).find(addr)
		} else {
			size = directSize(addr)
		}
	}
	return observer.Freeing(p, size, mask)
}
