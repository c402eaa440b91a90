package exclusivity

import "math/bits"

// An index holds any number of open accesses by address, so that the cost of an
// access does not grow with the depth of a recursion that opens one at each level.
type index struct {
	entries map[Access]*filed
	buckets map[bucket]map[*filed]struct{}
	scales  uint64 // bit i is set if a bucket of scale i has been made
	added   uint64
}

// A filed access is a copy of its entry, which has gone on to hold others.
type filed struct {
	entry
	order uint64
}

// A bucket holds the accesses of one kind to variables that start in one block of
// 1<<scale bytes. They are shorter than that, so they end by the next block.
type bucket struct {
	block uintptr
	scale uint8
	kind  Kind
}

func newIndex() *index {
	return &index{entries: map[Access]*filed{}, buckets: map[bucket]map[*filed]struct{}{}}
}

func (e *entry) bucket() bucket {
	scale := uint8(bits.Len(uint(sizeOf(e.variable))))
	return bucket{address(e.variable) >> scale, scale, e.kind}
}

func (x *index) add(a Access) {
	x.added++
	e := &filed{*a.entry, x.added}
	b := e.bucket()
	if x.buckets[b] == nil {
		x.buckets[b] = map[*filed]struct{}{}
	}
	x.entries[a], x.buckets[b][e] = e, struct{}{}
	x.scales |= 1 << b.scale
}

// remove reports whether the access was there.
func (x *index) remove(a Access) bool {
	e := x.entries[a]
	if e == nil {
		return false
	}
	delete(x.entries, a)
	b := e.bucket()
	if delete(x.buckets[b], e); len(x.buckets[b]) == 0 {
		delete(x.buckets, b)
	}
	return true
}

// conflict returns the newest access that conflicts with the one described, or nil.
func (x *index) conflict(v any, size uintptr, kind Kind) (newest *filed) {
	consider := func(e *filed) {
		if e.conflicts(v, size, kind) && (newest == nil || e.order > newest.order) {
			newest = e
		}
	}
	// Scale 0 holds only variables of size zero.
	for scales := x.scales &^ 1; scales != 0 && size != 0; scales &= scales - 1 {
		scale := uint8(bits.TrailingZeros64(scales))
		first, last := max(address(v)>>scale, 1)-1, (address(v)+size-1)>>scale
		if last-first > uintptr(len(x.entries)) { // fewer accesses than blocks
			for _, e := range x.entries {
				consider(e)
			}
			break
		}
		for block := first; block <= last; block++ {
			for e := range x.buckets[bucket{block, scale, Modify}] {
				consider(e)
			}
			if kind == Modify {
				for e := range x.buckets[bucket{block, scale, Read}] {
					consider(e)
				}
			}
		}
	}
	return newest
}
