package alloc

import "sync/atomic"

// Stats describes the blocks of [SlowAlloc]. It is a plain value, free to copy.
type Stats struct {
	// Blocks is how many blocks are live.
	Blocks int64
	// Bytes is the sum of the sizes that the live blocks were asked for with.
	Bytes int64
	// Held is the memory taken from the system and not given back: the live
	// blocks with their padding, and free memory that is ready for reuse. Parts
	// that were never touched are not resident.
	Held int64
	// Mapped is the address space in use: Held, what has been given back, and the
	// allocator's records. Both leave out blocks on the Go heap.
	Mapped int64
}

// ReadStats returns the current figures, which are exact unless other goroutines
// allocate or free during the call. Swift has no counterpart.
func ReadStats() Stats {
	var blocks, bytes uintptr
	for _, c := range allCaches() {
		if c != nil {
			blocks += atomic.LoadUintptr(&c.blocks)
			bytes += atomic.LoadUintptr(&c.bytes)
		}
	}
	runs.Lock()
	mapped := int64(runs.segments) * segmentSize
	held := int64(runs.segments*(segmentUnits-headerUnits)-runs.sets[clean].units) * unitSize
	runs.Unlock()
	// A free can be seen without its allocation. The sums then wrap around, and so
	// pass what the segments could hold.
	if uint64(blocks) > uint64(mapped) {
		blocks = 0
	}
	if uint64(bytes) > uint64(mapped) {
		bytes = 0
	}
	direct.Lock()
	defer direct.Unlock()
	return Stats{
		Blocks: int64(blocks) + int64(len(direct.blocks)),
		Bytes:  int64(bytes) + direct.bytes,
		Held:   held + direct.mapped,
		Mapped: mapped + direct.mapped,
	}
}
