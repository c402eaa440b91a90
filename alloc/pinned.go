package alloc

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/percpu"
)

// nearCaches holds the caches of the first Ps, each at an address that follows
// from the P's index by a shift. That matters where the processor may not
// speculate past a store, as in many virtual machines: each load on the way to a
// store's address then adds its whole latency. Untouched pages take no memory.
var nearCaches [256]struct {
	cache
	_ [128<<10 - unsafe.Sizeof(cache{})]byte
}

// caches lists by P every cache in use. It is replaced, never changed, as more Ps
// turn up.
var (
	caches   atomic.Pointer[[]*cache]
	addingMu sync.Mutex
)

func allCaches() []*cache {
	if all := caches.Load(); all != nil {
		return *all
	}
	return nil
}

// pinCache pins the goroutine to a P whose cache is listed.
func pinCache() (*cache, int) {
	for {
		pin := percpu.Pin()
		if all := allCaches(); pin < len(all) && all[pin] != nil {
			return all[pin], pin
		}
		percpu.Unpin(pin)
		addCache(pin)
	}
}

func addCache(pin int) {
	addingMu.Lock()
	defer addingMu.Unlock()
	all := slices.Clone(allCaches())
	all = append(all, make([]*cache, max(pin+1-len(all), 0))...)
	if all[pin] != nil {
		return
	}
	if pin < len(nearCaches) {
		all[pin] = &nearCaches[pin].cache
	} else {
		all[pin] = new(cache)
	}
	caches.Store(&all)
}

// countAnywhere is count for a goroutine that is not pinned.
func countAnywhere(blocks, bytes int) {
	c, pin := pinCache()
	c.count(blocks, bytes)
	percpu.Unpin(pin)
}

// allocCached allocates a block of a class, on any P.
func allocCached(class uint8, size int) (p unsafe.Pointer, fresh bool, err error) {
	c, pin := pinCache()
	switch s := &c.slots[class]; {
	case s.state == full:
		p, s.state = pointer(s.addr), liveTagFor(class, size)
	case s.depth > 0:
		b := c.pop(class)
		fresh = b.isFresh()
		p = b.handOut(liveTagFor(class, size))
	default:
		percpu.Unpin(pin)
		return refillSlow(class, size)
	}
	c.count(1, size)
	percpu.Unpin(pin)
	return p, fresh, nil
}

// freeCached frees a live block of a class, on any P.
func freeCached(class uint8, b block, size int) {
	*tagAt(b.addr, b.tag) = 0
	c, pin := pinCache()
	for (!c.slots[class].wanted() || !c.fill(class, b)) && !c.push(class, b) {
		c, pin = makeRoom(c, pin, class, 1)
	}
	c.count(-1, -size)
	percpu.Unpin(pin)
}

// refillSlow allocates from a span, and caches more of its blocks for next time.
func refillSlow(class uint8, size int) (p unsafe.Pointer, fresh bool, err error) {
	var buffer [batchSize]block
	blocks, err := takeBlocks(class, buffer[:])
	if err != nil {
		return nil, false, memoryError(size, err)
	}
	n := len(blocks) - 1
	c, pin := pinCache()
	for n > 0 && (int(c.slots[class].depth)+n > cacheDepth || classes[class].weight > c.room) {
		c, pin = makeRoom(c, pin, class, n)
	}
	c.pushAll(class, blocks[:n])
	c.count(1, size)
	percpu.Unpin(pin)
	fresh = blocks[n].isFresh()
	return blocks[n].handOut(liveTagFor(class, size)), fresh, nil
}

// makeRoom takes a step towards room in c for n blocks of a class. As a pinned
// goroutine must not wait for a lock, it may come back pinned to another P.
func makeRoom(c *cache, pin int, class uint8, n int) (*cache, int) {
	if !c.funded {
		c.funded, c.room = true, cacheBudget
		if pin < len(nearCaches) {
			c.tie = tiedTag | tag(pin)
		}
		return c, pin
	}
	var buffer [batchSize + 1]block
	victim, evicted := c.evict(class, n, buffer[:0])
	percpu.Unpin(pin)
	returnBlocks(victim, evicted)
	return pinCache()
}
