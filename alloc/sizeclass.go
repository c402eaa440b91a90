package alloc

import (
	"math/bits"
	"os"
)

const (
	minAlign     = 16
	maxClassSize = 1 << 20

	// Class 0 marks memory that holds no block, and wholeClass a span that is one
	// block of any size. The size classes follow.
	wholeClass = 1
	firstClass = 2
	numClasses = 106
)

// A sizeClass is the shape of the spans whose blocks have one size.
type sizeClass struct {
	size    uint32 // of a block
	inverse uint32 // 2^32 / size, rounded up, which divides a multiple of size exactly
	weight  uint32 // the bytes that one block can keep resident: its span's pages
	blocks  uint16 // in a span
	units   uint16 // in a span
}

var (
	classes     [1 << 8]sizeClass // long enough that a uint8 needs no bounds check
	classBySize [maxClassSize / minAlign]uint8

	pageSize = uintptr(os.Getpagesize())
	// pageSpill is what a run of units keeps resident beyond its ends, on average.
	pageSpill = max(pageSize, unitSize) - unitSize
)

// There are four classes to each doubling, but never more than a unit apart.
// Every step is a power of two that divides its size, so a request that has been
// rounded up to its alignment falls in a class whose blocks are all so aligned.
func init() {
	classes[wholeClass].blocks = 1
	next := 0
	for class, size := uint8(firstClass), minAlign; size <= maxClassSize; class++ {
		classes[class] = shape(size)
		for ; next < size/minAlign; next++ {
			classBySize[next] = class
		}
		size += min(max(1<<bits.Len(uint(size))/8, minAlign), unitSize)
	}
}

// shape picks the shortest span that leaves at most an eighth unused. Short spans
// matter because one block in a cache keeps its whole span resident.
func shape(size int) sizeClass {
	for bytes := unitSize; ; bytes += unitSize {
		blocks := bytes / size
		if blocks > inlineTags {
			blocks = bytes / (size + tagSize)
		}
		if bytes-blocks*size <= bytes/8 {
			return sizeClass{
				size:    uint32(size),
				inverse: ^uint32(0)/uint32(size) + 1,
				weight:  uint32(bytes) + uint32(pageSpill),
				blocks:  uint16(blocks),
				units:   uint16(bytes / unitSize),
			}
		}
	}
}

// index returns the number of the block that starts at an offset in a span.
func (c *sizeClass) index(offset uintptr) (i uint32, ok bool) {
	i = uint32(uint64(offset) * uint64(c.inverse) >> 32)
	return i, i < uint32(c.blocks) && i*c.size == uint32(offset)
}

// classOf returns the class of a request, unless it is invalid, empty or too large
// for any. It has no branch, as each one that is taken shows in the common path.
func classOf(size, mask int) (class uint8, ok bool) {
	padding := uint(mask ^ mask>>(bits.UintSize-1)) // 0 for the default mask
	last := uint(size-1) | padding                  // the offset of the last byte, once padded
	return classBySize[last%maxClassSize/minAlign], last/maxClassSize|padding/unitSize|uint(mask&(mask+1)) == 0
}
