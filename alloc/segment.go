package alloc

import (
	"errors"
	"math/bits"
	"unsafe"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/osmem"
)

// A segment is an aligned mapping that is divided into units. The first few hold
// a span record for every unit, so an address leads to its record by arithmetic:
//
//	| records | span | span      | free run       | span | ...
//
// Segments are never unmapped, so even a stale address is safe to look up.
const (
	segmentSize  = 32 << 20
	unitSize     = 16 << 10
	segmentUnits = segmentSize / unitSize
	recordSize   = 64
	headerBytes  = segmentUnits * recordSize
	headerUnits  = headerBytes / unitSize

	addressBits = min(48, bits.UintSize)
)

// segments has a bit for each place where a segment could be. Only the pages of
// it that are written take up memory.
var segments [1 << addressBits / segmentSize / 32]atomic.Uint32

func inSegment(addr uintptr) bool {
	i := addr / segmentSize
	return i/32 < uintptr(len(segments)) && segments[i/32].Load()>>(i%32)&1 != 0
}

// mapSegment returns the record of a new segment's first usable unit. The caller
// holds the lock of runs.
func mapSegment() (*span, error) {
	region, err := osmem.Map(segmentSize, segmentSize)
	if err != nil {
		return nil, err
	}
	i := uintptr(region.Start) / segmentSize
	if i/32 >= uintptr(len(segments)) {
		region.Unmap()
		return nil, errors.New("the system gave an address of more than 48 bits")
	}
	region.KeepPagesSmall()
	// All but the records start as a clean run, which Windows should not be charged for.
	_ = osmem.Decommit(unsafe.Add(region.Start, headerBytes), segmentSize-headerBytes) // it holds zeros either way
	segments[i/32].Store(segments[i/32].Load() | 1<<(i%32))
	return recordOf(uintptr(region.Start)).plus(headerUnits), nil
}

// pointer converts an address in a segment. That is sound because the collector
// neither moves nor frees a segment.
func pointer(addr uintptr) unsafe.Pointer { return unsafe.Add(nil, addr) }

// recordOf returns the record of the unit that holds addr.
func recordOf(addr uintptr) *span {
	return (*span)(pointer(addr&^(segmentSize-1) + addr%segmentSize/unitSize*recordSize))
}

// addr returns the address of the record itself.
func (s *span) addr() uintptr { return uintptr(unsafe.Pointer(s)) }

// unit returns the index, in its segment, of the unit that s describes.
func (s *span) unit() int { return int(s.addr() % segmentSize / recordSize) }

// start returns the address of the unit that s describes.
func (s *span) start() uintptr {
	return s.addr()&^(segmentSize-1) + s.addr()%segmentSize*(unitSize/recordSize)
}

// plus returns the record n units on, which must be in the same segment.
func (s *span) plus(n int) *span { return (*span)(unsafe.Add(unsafe.Pointer(s), n*recordSize)) }

// offsetOf returns where a tag lies in its segment.
func offsetOf(t *tag) uint32 { return uint32(uintptr(unsafe.Pointer(t)) % segmentSize) }

// tagAt returns the tag at an offset in the segment that holds addr.
func tagAt(addr uintptr, offset uint32) *tag {
	return (*tag)(pointer(addr&^(segmentSize-1) + uintptr(offset)))
}
