package alloc

// A slot holds one block of a class, in front of the P's stack. The block is tied
// to it: its tag only names the P, and the slot keeps its state. So a block that
// is freed on the P that allocated it goes out and comes back with no search, and
// no store to anything but the slot.
//
// A tied block that is live can be untied at any time, under the cache's lock, by
// its P or by whoever is freeing it.
type slot struct {
	addr   uintptr // 0 unless the slot is charged to the budget, as it is even when vacant
	tag    uint32  // the offset of the block's tag in the segment
	state  tag     // vacant, full, or the tag of a live block
	misses uint8   // frees that found another block live in it
	depth  uint8   // of the class's stack
}

const (
	vacant tag = iota
	full
)

// maxMisses is how many frees find the slot's block live before one replaces it.
const maxMisses = 16

// fill ties the free block b to the slot of its class, if that is to be had.
func (c *cache) fill(class uint8, b block) bool {
	s := &c.slots[class]
	if s.addr == 0 {
		if classes[class].weight > c.room || c.tie == 0 {
			return false
		}
		c.room -= classes[class].weight
	} else if !c.tryUntie(s) {
		return false
	}
	s.addr, s.tag, s.state = b.addr, b.tag, full
	*tagAt(b.addr, b.tag) = c.tie
	return true
}

// wanted reports whether a free should try to fill s.
func (s *slot) wanted() bool {
	if s.state >= liveTag {
		s.misses++
		return s.misses%maxMisses == 0
	}
	return s.state == vacant
}

// tryUntie makes vacant a slot that is not full. Its caller is pinned, so it gives
// up rather than wait. Even a vacant slot needs the lock, to be sure that whoever
// untied it has finished reading it.
func (c *cache) tryUntie(s *slot) bool {
	if !c.untying.TryLock() {
		return false
	}
	s.untie()
	c.untying.Unlock()
	return true
}

func (s *slot) untie() {
	if state := s.state; state >= liveTag {
		*tagAt(s.addr, s.tag) = state
		s.state = vacant
	}
}

// settle returns the tag t of the block at addr, having untied the block if it is
// live and tied.
func settle(t *tag, addr uintptr, class uint8) tag {
	was := *t
	if pin := int(was ^ tiedTag); pin < len(nearCaches) {
		c := &nearCaches[pin]
		c.untying.Lock()
		defer c.untying.Unlock()
		// The P may have untied the block meanwhile, and moved on to another.
		if s := &c.slots[class]; *t == was && s.addr == addr {
			s.untie()
		}
		return *t
	}
	return was
}

// closeSlot takes a slot off the budget if it can, and appends its free block, if
// any, to blocks.
func (c *cache) closeSlot(class uint8, blocks []block) []block {
	s := &c.slots[class]
	if s.state == full {
		blocks = append(blocks, block{addr: s.addr, tag: s.tag})
	} else if s.addr == 0 || !c.tryUntie(s) {
		return blocks
	}
	s.addr, s.state = 0, vacant
	c.room += classes[class].weight
	return blocks
}
