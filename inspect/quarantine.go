package inspect

import (
	"hash/maphash"
	"os"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/osmem"
)

// The limits on what all checks together keep of freed memory.
const (
	quarantineCount = 1 << 14
	quarantineBytes = 32 << 20
)

// A ring keeps what was freed last from being reused. A block with pages of its own is made
// inaccessible. Any other block, and an object of a recycled class, is poisoned, and must not
// have changed when it leaves. Of an ordinary object, which goroutines and timers may still
// use, only the history is kept.
type ring struct {
	slots        []*record // made at first use, or the collector would scan them in every program; nil where a check has ended
	oldest, used int
	bytes        int
}

var quarantine ring // tracker.mu guards it

var seed = maphash.MakeSeed()

// admit takes in a live record whose memory is being freed. Like the methods below, it
// returns the blocks that have left, to be passed to freeBlocks without the lock.
func (q *ring) admit(r *record) (evicted []*record) {
	if q.slots == nil {
		q.slots = make([]*record, quarantineCount)
	}
	r.scope.live.remove(r)
	r.scope.freed.push(r)
	tracker.countLive(r, -1)
	r.freed, r.owners, r.looseAt = true, nil, nil
	switch {
	case r.class == nil:
		if !r.ownPages || r.protect(false) != nil {
			r.poisoned = [][]byte{fill(r.block)}
		}
	case r.class.Recycled && r.class.Zero != nil && r.size() <= quarantineBytes:
		r.class.Zero(r.header.Payload())
		r.poisoned = poisonValue(r.header.Payload(), r.class.Type)
	case r.watchers.list == nil:
		r.header = nil
	}
	tracker.forget(r)
	r.sum = r.checksum()

	evicted = q.shrink(quarantineCount-1, quarantineBytes-r.size())
	r.slot = (q.oldest + q.used) % quarantineCount
	q.slots[r.slot] = r
	q.used++
	q.bytes += r.size()
	return evicted
}

// shrink evicts the oldest records, until the rest are within the limits.
func (q *ring) shrink(count, bytes int) (evicted []*record) {
	for q.used > count || q.used > 0 && q.bytes > bytes {
		if r := q.slots[q.oldest]; r != nil {
			evicted = q.evict(r, evicted)
		}
		q.oldest, q.used = (q.oldest+1)%quarantineCount, q.used-1
	}
	return evicted
}

func (q *ring) evict(r *record, evicted []*record) []*record {
	q.slots[r.slot] = nil
	q.bytes -= r.size()
	isWritten := r.checksum() != r.sum
	if isWritten {
		r.scope.written.add(groupKey{what: r.what(), made: r.made.at}, func() string { return r.history(0)[1:] + "\n" })
	}
	r.scope.freed.remove(r)
	r.scope, r.poisoned = nil, nil
	switch {
	case r.class == nil:
		tracker.forget(r)
		evicted = append(evicted, r)
	case r.watchers.list == nil && r.holder == nil && !isWritten:
		tracker.spare = r
	}
	return evicted
}

// find returns the record of a deinitialised object, or nil. It is the newest with that address,
// since the caller's pointer has kept any other object from getting it.
func (q *ring) find(h *object.Header) *record {
	for i := q.used - 1; i >= 0; i-- {
		if r := q.slots[(q.oldest+i)%quarantineCount]; r != nil && r.address == uintptr(h.Address()) && r.class == h.Class() {
			return r
		}
	}
	return nil
}

// size returns how much memory the record keeps.
func (r *record) size() int {
	size := 0
	switch {
	case r.ownPages:
		return int(osmem.RoundUp(uintptr(len(r.block)), uintptr(os.Getpagesize())))
	case r.class == nil:
		return len(r.block)
	case r.header != nil:
		size = int(object.HeaderSize + r.class.Type.Size())
	}
	for i := 1; i < len(r.poisoned); i++ { // the first is the payload
		size += len(r.poisoned[i])
	}
	return size
}

func (r *record) checksum() (sum uint64) {
	for _, memory := range r.poisoned {
		sum = sum*31 + maphash.Bytes(seed, memory)
	}
	return sum
}

func (r *record) protect(accessible bool) error {
	return osmem.Protect(unsafe.Pointer(unsafe.SliceData(r.block)), uintptr(r.size()), accessible)
}

// freeBlocks gives the allocator the blocks that have left quarantine.
func freeBlocks(records []*record) {
	for _, r := range records {
		// A block that stays inaccessible must stay allocated, as it may be on the Go heap.
		if !r.ownPages || r.protect(true) == nil {
			alloc.SlowDealloc(unsafe.Pointer(unsafe.SliceData(r.block)), len(r.block), alloc.DefaultAlignMask)
		}
	}
}
