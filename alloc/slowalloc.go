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
	class := classOf(size, alignMask)
	if !offHeap || class == 0 || blockhook.Current.Load() != nil || limit.on.Load() {
		return allocSlow(size, alignMask)
	}
	live := liveTagFor(class, size)
	pin := percpu.Pin()
	if uint(pin) >= uint(len(nearCaches)) {
		percpu.Unpin(pin)
		return allocCached(class, size)
	}
	// This is allocCached without its calls. The store to the tag comes last, as
	// its address is the last to be known.
	c := &nearCaches[pin].cache
	var p unsafe.Pointer
	switch s := &c.slots[class]; {
	case s.full:
		c.count(1, size)
		p = s.lend(live)
	case s.depth > 0:
		c.count(1, size)
		p = c.pop(class).handOut(live)
	default:
		percpu.Unpin(pin)
		return refillSlow(class, size)
	}
	percpu.Unpin(pin)
	return p, nil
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
	switch class := classOf(max(size, 1), mask); {
	case offHeap && class != 0:
		return allocCached(class, size)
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
	class := classOf(size, alignMask)
	if !offHeap || class == 0 || p == nil || blockhook.Current.Load() != nil {
		deallocSlow(p, size, alignMask)
		return
	}
	pin := percpu.Pin()
	if uint(pin) < uint(len(nearCaches)) {
		c, addr, live := &nearCaches[pin].cache, uintptr(p), liveTagFor(class, size)
		s := &c.slots[class]
		if s.lent(addr, class, live) {
			c.count(-1, -size)
			s.full, *(*tag)(pointer(s.tag)) = true, 0
			percpu.Unpin(pin)
			return
		}
		// The unit knows the class too. Only comparing it lets the processor run
		// ahead of that load.
		if unit := recordOf(addr); inSegment(addr) && unit.class == class {
			i, ok := classes[class].index(addr - unit.spanStart())
			b := block{addr: addr, tag: unit.tag0 + i*tagSize}
			if t := tagAt(addr, b.tag); ok && *t == live && c.store(class, b) {
				c.count(-1, -size)
				*t = 0
				percpu.Unpin(pin)
				return
			}
		}
	}
	percpu.Unpin(pin)
	deallocSlow(p, size, alignMask)
}

func deallocSlow(p unsafe.Pointer, size, mask int) {
	if p == nil {
		return
	}
	if observer := blockhook.Current.Load(); observer != nil && observerKeeps(observer, p, size, mask) {
		return
	}
	if !validMask(mask) {
		panic(maskError(mask))
	}
	addr := uintptr(p)
	if !offHeap || !inSegment(addr) {
		freeDirect(addr, size)
		return
	}
	s := spanOf(addr)
	t, actual := s.find(addr)
	if err := checkFree(addr, size, actual, t != nil); err != nil {
		panic(err)
	}
	if s.class == wholeClass {
		*t = 0
		freeWhole(s, actual)
	} else {
		freeCached(s.class, block{addr: addr, tag: offsetOf(t)}, actual)
	}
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
