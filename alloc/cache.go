package alloc

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/percpu"
)

const (
	cacheDepth = 64             // blocks of one class
	batchSize  = cacheDepth / 2 // blocks that move to or from the spans at once
	// cacheBudget bounds the memory that a cache keeps resident. Nothing else can
	// empty an idle P's cache, so it counts not the blocks but the spans that they
	// hold on to: freed in random order, every block is the last of its span.
	cacheBudget = 2 << 20
)

// A block is a free block that is off its span's free list. It holds no pointer,
// so the collector has nothing to do when one is stored.
type block struct {
	addr   uintptr
	tag    uint32 // the offset of its tag in the segment
	weight uint32 // its share of the cache's budget
}

// A cache is the free blocks of one P, which uses it only while pinned.
type cache struct {
	// These count this P's allocations less its frees, modulo the word size.
	// ReadStats loads them at any time, which is sound for a single word.
	blocks, bytes uintptr

	weight uint32
	victim uint8 // the class that was last emptied to meet the budget
	depth  [numClasses]uint8
	stacks [numClasses][cacheDepth]block
}

// caches is indexed by P. It is replaced, never changed, as more Ps turn up.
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

// cacheOf returns a pinned P's cache, or nil if it has none yet.
func cacheOf(pin int) *cache {
	if all := allCaches(); uint(pin) < uint(len(all)) {
		return all[pin]
	}
	return nil
}

// pinCache pins the goroutine to a P that has a cache.
func pinCache() (*cache, int) {
	for {
		pin := percpu.Pin()
		if c := cacheOf(pin); c != nil {
			return c, pin
		}
		percpu.Unpin(pin)
		addCache(pin)
	}
}

func addCache(pin int) {
	addingMu.Lock()
	defer addingMu.Unlock()
	if old := allCaches(); cacheOf(pin) == nil {
		all := make([]*cache, max(len(old), pin+1))
		copy(all, old)
		all[pin] = new(cache)
		caches.Store(&all)
	}
}

func (c *cache) count(blocks, bytes int) {
	c.blocks += uintptr(blocks)
	c.bytes += uintptr(bytes)
}

// countAnywhere is count for a goroutine that is not pinned.
func countAnywhere(blocks, bytes int) {
	c, pin := pinCache()
	c.count(blocks, bytes)
	percpu.Unpin(pin)
}

// weigh returns what a block of s would add to the cache's weight: nothing if it
// would lie on top of another from the same span.
func (c *cache) weigh(s *span) uint32 {
	class := &classes[s.class]
	if n := c.depth[s.class]; n > 0 && c.stacks[s.class][(n-1)%cacheDepth].addr-s.start() < uintptr(class.units)*unitSize {
		return 0
	}
	return class.weight
}

func (c *cache) hasRoom(class uint8, blocks int, weight uint32) bool {
	return int(c.depth[class])+blocks <= cacheDepth && c.weight+weight <= cacheBudget
}

func (c *cache) push(class uint8, b block) {
	n := c.depth[class]
	c.stacks[class][n%cacheDepth] = b
	c.depth[class] = n + 1
	c.weight += b.weight
}

func (c *cache) pop(class uint8) block {
	n := c.depth[class] - 1
	b := c.stacks[class][n%cacheDepth]
	c.depth[class] = n
	c.weight -= b.weight
	return b
}

// handOut makes b a live block of the given size.
func (c *cache) handOut(b block, class uint8, size int) unsafe.Pointer {
	*tagAt(b.addr, b.tag) = liveTag | tag(classes[class].size-uint32(size))
	c.count(1, size)
	return pointer(b.addr)
}

// allocCached is the common path of SlowAlloc, for when that has more to do.
func allocCached(class uint8, size int) (unsafe.Pointer, error) {
	c, pin := pinCache()
	if c.depth[class] == 0 {
		percpu.Unpin(pin)
		return refillSlow(class, size)
	}
	p := c.handOut(c.pop(class), class, size)
	percpu.Unpin(pin)
	return p, nil
}

// refillSlow allocates from a span, and caches more of its blocks for next time.
func refillSlow(class uint8, size int) (unsafe.Pointer, error) {
	var room [batchSize]block
	s, blocks, err := takeBlocks(class, room[:])
	if err != nil {
		return nil, memoryError(size, err)
	}
	last := len(blocks) - 1
	c, pin := pinAndStore(s, blocks[:last])
	p := c.handOut(blocks[last], class, size)
	percpu.Unpin(pin)
	return p, nil
}

func freeSlow(s *span, b block, size int) {
	c, pin := pinAndStore(s, []block{b})
	c.count(-1, -size)
	percpu.Unpin(pin)
}

// pinAndStore caches blocks of s, evicting others until they fit, and returns
// with the goroutine pinned.
func pinAndStore(s *span, blocks []block) (*cache, int) {
	for {
		c, pin := pinCache()
		if len(blocks) == 0 {
			return c, pin
		}
		if weight := c.weigh(s); c.hasRoom(s.class, len(blocks), weight) {
			for _, b := range blocks {
				b.weight, weight = weight, 0
				c.push(s.class, b)
			}
			return c, pin
		}
		class := s.class
		if c.hasRoom(class, len(blocks), 0) {
			class = c.nextVictim()
		}
		var evicted [batchSize]block
		n := min(int(c.depth[class]), batchSize)
		for i := range n {
			evicted[i] = c.pop(class)
		}
		percpu.Unpin(pin) // a pinned goroutine must not wait for a lock
		returnBlocks(class, evicted[:n])
	}
}

// nextVictim takes in turn the classes that have blocks. One must.
func (c *cache) nextVictim() uint8 {
	for {
		if c.victim++; c.victim == numClasses {
			c.victim = firstClass
		}
		if c.depth[c.victim] > 0 {
			return c.victim
		}
	}
}
