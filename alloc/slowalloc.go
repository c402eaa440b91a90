package alloc

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/inline"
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
// [ErrLimit] or [ErrOutOfMemory]. The last says which shortages cannot be reported.
func SlowAlloc(size, alignMask int) (p unsafe.Pointer, err error) {
	inline.Body(func() {
		if class, ok := classOf(size, alignMask); offHeap && ok && !hooks.TracingBlocks() {
			if !limit.on.Load() {
				// This is allocCached with no call, for the Ps whose caches are near.
				pin := percpu.Pin()
				if uint(pin) < uint(len(nearCaches)) {
					c := &nearCaches[pin].cache
					s := &c.slots[class]
					if s.state == full {
						p = pointer(s.addr)
						s.state = liveTagFor(class, size)
						c.count(1, size)
						percpu.Unpin(pin)
						return
					}
					if s.depth > 0 {
						c.count(1, size)
						p = c.pop(class).handOut(liveTagFor(class, size))
						percpu.Unpin(pin)
						return
					}
				}
				percpu.Unpin(pin)
				p, _, err = allocCached(class, size)
				return
			}
		}
		p, _, err = allocSlow(size, alignMask)
	})
	return p, err
}

// SlowAllocZeroed is [SlowAlloc] for a block that holds zeros, as calloc is to
// malloc. Pages that are fresh from the system are not written to, so they take no
// memory until they are used. Swift has no counterpart.
func SlowAllocZeroed(size, alignMask int) (p unsafe.Pointer, err error) {
	fresh := false
	if uintptr(size) < pageSize { // clearing it costs less than finding out
		p, err = SlowAlloc(size, alignMask)
	} else {
		p, fresh, err = allocSlow(size, alignMask)
	}
	if err == nil && !fresh {
		clear(unsafe.Slice((*byte)(p), size)) // the block has size bytes
	}
	return p, err
}

// allocSlow serves any request. Like the functions below it, it reports whether
// the block is fresh: known to hold the zeros that the system gave it.
func allocSlow(size, mask int) (p unsafe.Pointer, fresh bool, err error) {
	if err = checkRequest(size, mask); err != nil {
		return nil, false, err
	}
	traced := hooks.TracingBlocks()
	ownPages := traced && size > 0 && hooks.Blocks.WantsPages() && hasRoomForPages()
	if limit.on.Load() {
		p, fresh, err = allocLimited(size, mask, ownPages)
		if traced && err != nil {
			hooks.Blocks.Flush()
			p, fresh, err = allocLimited(size, mask, ownPages)
		}
	} else {
		p, fresh, err = allocChecked(size, mask, ownPages)
	}
	if traced && err == nil {
		hooks.Blocks.Allocated(p, size, ownPages)
	}
	return p, fresh, err
}

// allocChecked serves any request that checkRequest has passed.
func allocChecked(size, mask int, ownPages bool) (p unsafe.Pointer, fresh bool, err error) {
	align := max(uintptr(mask+1), minAlign)
	switch class, ok := classOf(max(size, 1), mask); {
	case ownPages:
	case offHeap && ok:
		return allocCached(class, size)
	case offHeap && uintptr(size)+max(align, unitSize)-unitSize <= maxRunUnits*unitSize:
		return allocWhole(size, align)
	}
	p, err = allocDirect(size, align, ownPages)
	return p, true, err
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
	inline.Body(func() {
		if class, ok := classOf(size, alignMask); offHeap && ok && !hooks.TracingBlocks() {
			pin := percpu.Pin()
			if uint(pin) < uint(len(nearCaches)) {
				c := &nearCaches[pin].cache
				if s := &c.slots[class]; s.addr == uintptr(p) && s.state == liveTagFor(class, size) {
					s.state = full
					c.count(-1, -size)
					percpu.Unpin(pin)
					return
				}
				if c.tryFree(uintptr(p), class, size) {
					percpu.Unpin(pin)
					return
				}
			}
			percpu.Unpin(pin)
		}
		deallocSlow(p, size, alignMask)
	})
}

func deallocSlow(p unsafe.Pointer, size, mask int) {
	if p == nil {
		return
	}
	if hooks.TracingBlocks() && tracerKeeps(p, size) {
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

// tracerKeeps tells the tracer of a free, with the true size in place of
// UnknownSize.
func tracerKeeps(p unsafe.Pointer, size int) bool {
	if size == UnknownSize {
		if addr := uintptr(p); offHeap && inSegment(addr) {
			_, size = spanOf(addr).find(addr)
		} else {
			size = directSize(addr)
		}
	}
	return hooks.Blocks.Freeing(p, size)
}
