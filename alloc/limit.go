package alloc

import (
	"math"
	"sync"
	"unsafe"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// NoLimit is the limit that a program starts with.
const NoLimit = math.MaxInt64

// While a limit is on, each allocation holds this lock. A free does not: it can only
// lower the bytes in use, so an allocation that misses it still keeps to the limit.
var limit struct {
	on atomic.Bool
	_  [percpu.CacheLine]byte

	sync.Mutex
	bytes int64
	room  int64 // at most what is left; counted afresh when it runs out
}

// SetLimit caps the Bytes of [Stats] for the whole program, and returns the
// previous limit. A request that would pass it fails with [ErrLimit]. Blocks that
// are already live count, and stay valid even if they exceed it. A negative limit
// refuses every request, and [NoLimit] none. Swift has no counterpart.
//
// While there is a limit, each [SlowAlloc] takes a lock.
func SetLimit(bytes int64) (previous int64) {
	limit.Lock()
	defer limit.Unlock()
	previous = NoLimit
	if limit.on.Swap(bytes != NoLimit) {
		previous = limit.bytes
	}
	limit.bytes, limit.room = bytes, -1
	return previous
}

func allocLimited(size, mask int, ownPages bool) (p unsafe.Pointer, fresh bool, err error) {
	limit.Lock()
	defer limit.Unlock()
	if int64(size) > limit.room {
		used := ReadStats().Bytes
		if limit.room = max(limit.bytes, -1) - used; int64(size) > limit.room {
			return nil, false, trap.New(ErrLimit, "cannot allocate %d bytes: %d are in use, and the limit is %d", size, used, limit.bytes)
		}
	}
	limit.room -= int64(size)
	return allocChecked(size, mask, ownPages)
}
