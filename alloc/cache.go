package alloc

import (
	"sync"
	"unsafe"
)

const (
	cacheDepth = 64             // blocks in the stack of one class
	batchSize  = cacheDepth / 2 // blocks that move to or from the spans at once
	// cacheBudget bounds the memory that a cache keeps resident. Nothing else can
	// empty an idle P's cache, so it counts not the blocks but the spans that they
	// hold on to: freed in random order, every block is the last of its span.
	cacheBudget = 2 << 20
)

// A cache is the free blocks of one P, which uses it only while pinned. It holds
// no pointers, so the collector neither scans it nor sees a store to it. The zero
// value has no room, so it stays empty until makeRoom finds it, listed in caches.
type cache struct {
	// These count this P's allocations less its frees, modulo the word size.
	// ReadStats loads them at any time, which is sound for a single word.
	blocks, bytes uintptr

	room    uint32 // what is left of the budget
	funded  bool   // whether it has been given the budget
	victim  uint8  // the class that last gave way to make room
	tie     tag    // the tag of the blocks in its slots, or 0 if it does without them
	untying sync.Mutex

	slots  [numClasses]slot
	stacks [numClasses][cacheDepth]block
}

// A block is a free block that is off its span's free list.
type block struct {
	addr   uintptr
	tag    uint32 // the offset of its tag in the segment
	weight uint32 // its share of the budget
}

func (c *cache) count(blocks, bytes int) {
	c.blocks += uintptr(blocks)
	c.bytes += uintptr(bytes)
}

// push stacks b if there is room. It weighs nothing if it lies on top of a block
// that starts in the same unit, and so in the same span.
func (c *cache) push(class uint8, b block) bool {
	n, stack := c.slots[class].depth, &c.stacks[class]
	if n == 0 || stack[(n-1)%cacheDepth].addr^b.addr >= unitSize {
		b.weight = classes[class].weight
	}
	if n >= cacheDepth || b.weight > c.room {
		return false
	}
	c.slots[class].depth++
	c.room -= b.weight
	stack[n] = b
	return true
}

// pushAll stacks blocks of one span, for which there must be room.
func (c *cache) pushAll(class uint8, blocks []block) {
	if len(blocks) > 0 {
		blocks[0].weight = classes[class].weight
		c.room -= blocks[0].weight
		depth := &c.slots[class].depth
		*depth += uint8(copy(c.stacks[class][*depth:], blocks))
	}
}

func (c *cache) pop(class uint8) block {
	n := c.slots[class].depth - 1
	b := c.stacks[class][n%cacheDepth]
	c.slots[class].depth = n
	c.room += b.weight
	return b
}

func (b block) isFresh() bool { return *tagAt(b.addr, b.tag)&freshTag != 0 }

// handOut makes b live.
func (b block) handOut(live tag) unsafe.Pointer {
	*tagAt(b.addr, b.tag) = live
	return pointer(b.addr)
}

// tryFree frees the block at addr if there is room, and it is live and untied with
// the given class and size. Any address is safe to try.
func (c *cache) tryFree(addr uintptr, class uint8, size int) bool {
	if !inSegment(addr) {
		return false
	}
	unit := recordOf(addr)
	i, ok := classes[class].index(addr - unit.spanStart())
	b := block{addr: addr, tag: unit.tag0 + i*tagSize}
	if !ok || unit.class != class || *tagAt(addr, b.tag) != liveTagFor(class, size) {
		return false
	}
	if c.slots[class].wanted() && c.fill(class, b) {
		c.count(-1, -size)
		return true
	}
	if !c.push(class, b) {
		return false
	}
	c.count(-1, -size)
	*tagAt(addr, b.tag) = 0 // last, as its address is the last to be known
	return true
}

// evict takes a step towards room for n more blocks of a class. It appends what it
// takes out, all of class victim, to blocks.
func (c *cache) evict(class uint8, n int, blocks []block) (victim uint8, evicted []block) {
	victim = class
	if int(c.slots[class].depth)+n <= cacheDepth { // so it is the budget that is short
		victim = c.nextVictim()
		blocks = c.closeSlot(victim, blocks)
	}
	depth, freed := int(c.slots[victim].depth), uint32(0)
	keep := max(depth-batchSize, 0)
	top := c.stacks[victim][keep:depth]
	for _, b := range top {
		freed += b.weight
	}
	c.slots[victim].depth = uint8(keep)
	c.room += freed
	return victim, append(blocks, top...)
}

// nextVictim takes in turn the classes that are on the budget. One must be.
func (c *cache) nextVictim() uint8 {
	for {
		if c.victim++; c.victim == numClasses {
			c.victim = firstClass
		}
		if s := &c.slots[c.victim]; s.depth > 0 || s.addr != 0 {
			return c.victim
		}
	}
}
