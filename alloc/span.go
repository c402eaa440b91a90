package alloc

import (
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/percpu"
)

// A tag is the state of one block. It lies outside the block, so writing to a
// freed block neither hides a double free nor damages a free list. Only the
// block's holder writes it, and so needs no locked instruction.
//
//	1 | capacity - size       live
//	0 | next free block       on its span's free list
//	0 | 0                     in a cache
type tag uint16

const (
	liveTag    = 1 << 15
	tagSize    = 2
	inlineTags = 16
)

// A span is the record of a unit. That of a span's first unit describes the whole
// span. The zero value is a unit in which no block starts.
type span struct {
	tags  [inlineTags]tag // a span with more blocks keeps their tags after the last one
	tag0  uint32          // the offset in the segment of the first block's tag
	units uint16          // the length of the span or free run
	out   uint16          // how many blocks are live or in a cache
	free  uint16          // the first block on the free list
	class uint8
	back  uint8    // how many units back the span starts
	run   runState // set only at the two ends of a free run

	next, prev *span
}

var _ [recordSize - unsafe.Sizeof(span{})]byte // a span fits its record

// spanOf returns the span that holds addr, an address in a segment.
func spanOf(addr uintptr) *span {
	s := recordOf(addr)
	return s.plus(-int(s.back))
}

// find returns the tag and size of the live block that starts at addr, or nil and
// UnknownSize.
func (s *span) find(addr uintptr) (*tag, int) {
	class := &classes[s.class]
	offset := uint32(addr - s.start())
	i := uint32(uint64(offset) * uint64(class.inverse) >> 32)
	if i >= uint32(class.blocks) || i*class.size != offset {
		return nil, UnknownSize
	}
	t := tagAt(addr, s.tag0+i*tagSize)
	if *t < liveTag {
		return nil, UnknownSize
	}
	capacity := int(class.size)
	if s.class == wholeClass {
		capacity = int(s.units) * unitSize
	}
	return t, capacity - int(*t-liveTag)
}

// newSpan returns a span whose blocks are all on its free list.
func newSpan(class uint8, units int, align uintptr) (*span, error) {
	s, err := takeRun(units, align)
	if err != nil {
		return nil, err
	}
	shape := &classes[class]
	s.class, s.out, s.free, s.tag0 = class, 0, 0, offsetOf(&s.tags[0])
	if shape.blocks > inlineTags {
		s.tag0 = uint32(s.start()%segmentSize) + uint32(shape.blocks)*shape.size
	}
	for i := range uint32(shape.blocks) {
		*tagAt(s.addr(), s.tag0+i*tagSize) = tag(i + 1)
	}
	s.linkUnits(1)
	return s, nil
}

// linkUnits leads the later units of s back to the first, or with a step of 0
// undoes that. A lone block needs no links, as it starts in the first unit.
func (s *span) linkUnits(step int) {
	if classes[s.class].blocks > 1 {
		for i := 1; i < int(s.units); i++ {
			s.plus(i).back = uint8(i * step)
		}
	}
}

// dissolve frees a span that has no block out.
func (s *span) dissolve() {
	s.linkUnits(0)
	s.class = 0
	freeRun(s)
}

// allocWhole makes a block that is a span to itself, and is never cached.
func allocWhole(size int, align uintptr) (unsafe.Pointer, error) {
	units := max((size+unitSize-1)/unitSize, 1)
	s, err := newSpan(wholeClass, units, align)
	if err != nil {
		return nil, memoryError(size, err)
	}
	s.tags[0] = liveTag | tag(units*unitSize-size)
	countAnywhere(1, size)
	return pointer(s.start()), nil
}

func freeWhole(s *span, size int) {
	s.dissolve()
	countAnywhere(-1, -size)
}

// A spanList is a doubly linked list. The zero value is empty.
type spanList struct{ first *span }

func (l *spanList) push(s *span) {
	s.prev, s.next = nil, l.first
	if s.next != nil {
		s.next.prev = s
	}
	l.first = s
}

func (l *spanList) remove(s *span) {
	if s.next != nil {
		s.next.prev = s.prev
	}
	if s.prev != nil {
		s.prev.next = s.next
	} else {
		l.first = s.next
	}
}

// partial lists, for each class, the spans with some blocks out and some free.
// Its lock guards the free lists of all the class's spans, and comes before that
// of runs.
var partial [numClasses]struct {
	sync.Mutex
	spanList
	_ [percpu.CacheLine]byte
}

// takeBlocks fills the end of room with at least one block, all from one span,
// and returns that part. The lowest address tends to come last.
func takeBlocks(class uint8, room []block) (*span, []block, error) {
	list, shape := &partial[class], &classes[class]
	list.Lock()
	defer list.Unlock()
	s := list.first
	if s == nil {
		var err error
		if s, err = newSpan(class, int(shape.units), unitSize); err != nil {
			return nil, nil, err
		}
		list.push(s)
	}
	n := min(len(room), int(shape.blocks-s.out))
	room = room[len(room)-n:]
	start, free := s.start(), uint32(s.free)
	for i := n - 1; i >= 0; i-- {
		b := block{addr: start + uintptr(free*shape.size), tag: s.tag0 + free*tagSize}
		t := tagAt(start, b.tag)
		room[i], free, *t = b, uint32(*t), 0
	}
	s.free = uint16(free)
	if s.out += uint16(n); s.out == shape.blocks {
		list.remove(s)
	}
	return s, room, nil
}

// returnBlocks puts blocks of one class back on their spans' free lists.
func returnBlocks(class uint8, blocks []block) {
	list := &partial[class]
	list.Lock()
	defer list.Unlock()
	for _, b := range blocks {
		s := spanOf(b.addr)
		if s.out == classes[class].blocks {
			list.push(s)
		}
		*tagAt(b.addr, b.tag), s.free = tag(s.free), uint16((b.tag-s.tag0)/tagSize)
		if s.out--; s.out == 0 {
			list.remove(s)
			s.dissolve()
		}
	}
}
