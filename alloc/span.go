package alloc

import (
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/percpu"
)

// A tag is the state of one block. It lies outside the block, so writing to a
// freed block neither hides a double free nor damages a free list. Only the
// block's holder writes an untied tag, and so needs no locked instruction.
//
//	1 | capacity - size       live
//	0 | 1 | P                 tied to a slot of that P, which has its state
//	0 | 0 | fresh | next      on its span's free list, before the block numbered next
//	0 | 0 | fresh | anything  in a cache's stack
//
// A fresh block holds the zeros that the system gave it, and may not be resident.
type tag uint16

const (
	liveTag    = 1 << 15
	tiedTag    = 1 << 14
	freshTag   = 1 << 13
	tagSize    = 2
	inlineTags = 16
)

func liveTagFor(class uint8, size int) tag { return liveTag | tag(classes[class].size-uint32(size)) }

// A span is the record of a unit. That of a span's first unit describes the whole
// span. Class, first and tag0 are repeated in each later unit where a block can
// start. The zero value is a unit in which none does.
type span struct {
	tags  [inlineTags]tag // a span with more blocks keeps their tags after the last one
	tag0  uint32          // the offset in the segment of the first block's tag
	first uint32          // the offset in the segment of the first block
	units uint16          // the length of the span or free run
	out   uint16          // how many blocks are live or in a cache
	free  uint16          // the first block on the free list
	class uint8
	run   runState // set only at the two ends of a free run

	next, prev *span
}

var _ [recordSize - unsafe.Sizeof(span{})]byte // a span fits its record

// spanOf returns the span that holds addr, an address in a segment. Where no block
// can start, that is the segment's first record, whose class is 0.
func spanOf(addr uintptr) *span {
	return recordOf(recordOf(addr).spanStart())
}

// spanStart returns the address of the span that a unit is in.
func (s *span) spanStart() uintptr { return s.addr()&^(segmentSize-1) + uintptr(s.first) }

// find returns the tag and size of the live block that starts at addr, or nil and
// UnknownSize. It may take a lock.
func (s *span) find(addr uintptr) (*tag, int) {
	class := &classes[s.class]
	i, ok := class.index(addr - s.start())
	if !ok {
		return nil, UnknownSize
	}
	t := tagAt(addr, s.tag0+i*tagSize)
	live := settle(t, addr, s.class)
	if live < liveTag {
		return nil, UnknownSize
	}
	capacity := int(class.size)
	if s.class == wholeClass {
		capacity = int(s.units) * unitSize
	}
	return t, capacity - int(live-liveTag)
}

// newSpan returns a span whose blocks are all on its free list.
func newSpan(class uint8, units int, align uintptr) (*span, error) {
	s, fresh, err := takeRun(units, align)
	if err != nil {
		return nil, err
	}
	shape := &classes[class]
	s.out, s.free, s.tag0 = 0, 0, offsetOf(&s.tags[0])
	if shape.blocks > inlineTags {
		s.tag0 = uint32(s.start()%segmentSize) + uint32(shape.blocks)*shape.size
	}
	tags := unsafe.Slice(tagAt(s.addr(), s.tag0), shape.blocks) // the shape leaves room for them
	var flags tag
	if fresh {
		flags = freshTag
	}
	for i := range tags {
		tags[i] = flags | tag(i+1)
	}
	s.setClass(class)
	return s, nil
}

// setClass tells each unit of s in which a block can start what span it is in, or
// with class 0 that it is in none.
func (s *span) setClass(class uint8) {
	units := 1
	if classes[max(class, s.class)].blocks > 1 {
		units = int(s.units)
	}
	first := uint32(s.start() % segmentSize)
	if class == 0 {
		first = 0 // or a stale address would lead into whichever span comes to lie there
	}
	for i := range units {
		u := s.plus(i)
		u.class, u.first, u.tag0 = class, first, s.tag0
	}
}

// dissolve frees a span that has no block out.
func (s *span) dissolve() {
	s.setClass(0)
	freeRun(s)
}

// allocWhole makes a block that is a span to itself, and is never cached.
func allocWhole(size int, align uintptr) (p unsafe.Pointer, fresh bool, err error) {
	units := max((size+unitSize-1)/unitSize, 1)
	s, err := newSpan(wholeClass, units, align)
	if err != nil {
		return nil, false, memoryError(size, err)
	}
	fresh = s.tags[0]&freshTag != 0
	s.tags[0] = liveTag | tag(units*unitSize-size)
	countAnywhere(1, size)
	return pointer(s.start()), fresh, nil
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
func takeBlocks(class uint8, room []block) ([]block, error) {
	list, shape := &partial[class], &classes[class]
	list.Lock()
	defer list.Unlock()
	s := list.first
	if s == nil {
		var err error
		if s, err = newSpan(class, int(shape.units), unitSize); err != nil {
			return nil, err
		}
		list.push(s)
	}
	n := min(len(room), int(shape.blocks-s.out))
	room = room[len(room)-n:]
	start, size, tag0, free := s.start(), shape.size, s.tag0, uint32(s.free)
	for i := n - 1; i >= 0; i-- {
		b := block{addr: start + uintptr(free*size), tag: tag0 + free*tagSize}
		room[i], free = b, uint32(*tagAt(start, b.tag)&^freshTag)
	}
	s.free = uint16(free)
	if s.out += uint16(n); s.out == shape.blocks {
		list.remove(s)
	}
	return room, nil
}

// returnBlocks puts blocks of one class back on their spans' free lists.
func returnBlocks(class uint8, blocks []block) {
	list := &partial[class]
	list.Lock()
	defer list.Unlock()
	for len(blocks) > 0 {
		s := spanOf(blocks[0].addr)
		if s.out == classes[class].blocks {
			list.push(s)
		}
		blocks = blocks[s.takeBack(blocks):]
		if s.out == 0 {
			list.remove(s)
			s.dissolve()
		}
	}
}

// takeBack lists as free the leading blocks that are from s, and counts them.
func (s *span) takeBack(blocks []block) (n int) {
	start, length, tag0, free := s.start(), uintptr(s.units)*unitSize, s.tag0, s.free
	for ; n < len(blocks) && blocks[n].addr-start < length; n++ {
		offset := blocks[n].tag
		t := tagAt(start, offset)
		*t = *t&freshTag | tag(free)
		free = uint16((offset - tag0) / tagSize)
	}
	s.free, s.out = free, s.out-uint16(n)
	return n
}
