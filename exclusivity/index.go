package exclusivity

import "math/bits"

// An index holds the open accesses that a set's stack has no room for. It finds
// them by address, so that the cost of an access does not grow with the depth of a
// recursion that opens one at each level.
type index struct {
	newest *entry   // the end of a list that is linked by older and newer
	spare  []*entry // closed, and ready to go back on the stack
	words  wordSet  // covers every access since the index was last empty

	variables variableTable
}

// add takes over an open entry.
func (x *index) add(e *entry) {
	e.serial |= indexed
	if e.older = x.newest; e.older != nil {
		e.older.newer = e
	}
	x.newest = e
	x.words |= e.words
	x.variables.add(e.use)
}

// remove closes an entry that add took.
func (x *index) remove(e *entry) {
	x.variables.remove(e.use)
	if e.older != nil {
		e.older.newer = e.newer
	}
	if e.newer != nil {
		e.newer.older = e.older
	} else {
		x.newest = e.older
	}
	if x.newest == nil {
		x.words = 0
	}
	e.older, e.newer = nil, nil
	e.serial &^= indexed
	e.close()
	x.spare = append(x.spare, e)
}

// conflict returns the newest access that conflicts with the one described, or nil.
func (x *index) conflict(v any, size uintptr, kind Kind) *entry {
	if !x.variables.conflicts(v, size, kind) {
		return nil
	}
	e := x.newest
	for e != nil && !e.conflicts(v, size, kind) {
		e = e.older
	}
	return e
}

// A variableTable counts the open accesses of each kind to each variable. Any
// number of reads of one variable take one slot, so they do not slow down a search
// for its neighbour.
//
// A variable's scale is the least for which it fits in 1<<scale bytes. It is hashed
// by the block of that size in which it starts, and so ends by the next block. A Go
// map cannot serve, since one block may hold several variables.
type variableTable struct {
	slots []slot // open-addressed, a power of two long, and at most half full
	used  int

	// Bit i is set if a variable of scale i has been added since the table was empty.
	scales, modifiedScales uint64
}

type slot struct {
	use
	count int // 0 in an empty slot
}

func scaleOf(size uintptr) int { return bits.Len(uint(max(size, 1) - 1)) }

// start returns where the search for the variables of a block begins. Neighbouring
// blocks get nearby slots, because a recursion's variables tend to be neighbours and
// a large table does not fit the processor's cache. Gaps keep each search short.
func (t *variableTable) start(block uintptr, scale int) int {
	const golden, neighbours, gap = 0x9e3779b97f4a7c15, 32, 3
	hash := (uint64(block/neighbours) + uint64(scale)<<48) * golden
	hash = (hash ^ hash>>32) * golden
	return int(uintptr(hash>>32)+block%neighbours*gap) & (len(t.slots) - 1)
}

// home returns where the search for a variable begins.
func (t *variableTable) home(u use) int {
	scale := scaleOf(u.size)
	return t.start(address(u.variable)>>scale, scale)
}

func (t *variableTable) next(i int) int { return (i + 1) & (len(t.slots) - 1) }

// find returns the variable's slot, or the empty one that would become it.
func (t *variableTable) find(u use) int {
	for i := t.home(u); ; i = t.next(i) {
		if s := &t.slots[i]; s.count == 0 || address(s.variable) == address(u.variable) && s.use == u {
			return i
		}
	}
}

func (t *variableTable) add(u use) {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	s := &t.slots[t.find(u)]
	if s.count == 0 {
		s.use = u
		t.used++
		t.scales |= 1 << scaleOf(u.size)
		if u.kind == Modify {
			t.modifiedScales |= 1 << scaleOf(u.size)
		}
	}
	s.count++
}

func (t *variableTable) grow() {
	old := t.slots
	t.slots = make([]slot, max(4*maxStack, 2*len(old)))
	for _, s := range old {
		if s.count != 0 {
			t.slots[t.find(s.use)] = s
		}
	}
}

func (t *variableTable) remove(u use) {
	hole := t.find(u)
	if t.slots[hole].count--; t.slots[hole].count > 0 {
		return
	}
	// A search stops at an empty slot, so each later variable whose search would
	// pass the hole moves into it.
	mask := len(t.slots) - 1
	for i := t.next(hole); t.slots[i].count != 0; i = t.next(i) {
		if s := &t.slots[i]; (i-t.home(s.use))&mask >= (i-hole)&mask {
			t.slots[hole], hole = *s, i
		}
	}
	t.slots[hole] = slot{}
	if t.used--; t.used == 0 {
		t.scales, t.modifiedScales = 0, 0
	}
}

// conflicts reports whether an access conflicts with one in the table.
func (t *variableTable) conflicts(v any, size uintptr, kind Kind) bool {
	if size == 0 {
		return false
	}
	scales := t.modifiedScales
	if kind == Modify {
		scales = t.scales
	}
	for ; scales != 0; scales &= scales - 1 {
		scale := bits.TrailingZeros64(scales)
		first, last := max(address(v)>>scale, 1)-1, (address(v)+size-1)>>scale
		if last-first > uintptr(len(t.slots)) { // it is quicker to look at every slot
			for i := range t.slots {
				if t.slots[i].conflicts(v, size, kind) {
					return true
				}
			}
			return false
		}
		for block := first; block <= last; block++ {
			for i := t.start(block, scale); t.slots[i].count != 0; i = t.next(i) {
				if t.slots[i].conflicts(v, size, kind) {
					return true
				}
			}
		}
	}
	return false
}
