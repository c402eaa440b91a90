package alloc

import (
	"errors"
	"fmt"
	"math"

	"github.com/swiftrt/swiftrt/internal/osmem"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// The errors of a refused allocation match one of these under errors.Is.
var (
	// ErrSize is a size that is negative, or overflows once it is aligned.
	ErrSize = errors.New("invalid size")
	// ErrAlignment is a mask that is neither 2^n - 1 nor [DefaultAlignMask].
	// [SlowDealloc] panics with it.
	ErrAlignment = errors.New("invalid alignment mask")
	// ErrLimit is a request that would pass the limit given to [SetLimit].
	ErrLimit = errors.New("allocation limit reached")
	// ErrOutOfMemory is a request that is larger than the machine's memory, or
	// that the system refused.
	//
	// Two shortages end the process with no error. A system that overcommits may
	// grant a block and run out, or meet a container's limit, when it is written
	// to. And the Go heap cannot refuse a request: under a limit on the process, one
	// that fits the machine can still be fatal. The Go heap holds objects, arrays and
	// buffers, and also the blocks of [SlowAlloc] under the race detector and on
	// systems that cannot map memory. [SetLimit] guards blocks against both.
	ErrOutOfMemory = errors.New("out of memory")
)

// The panics of [SlowDealloc] match one of these, or [ErrAlignment].
var (
	// ErrNotAllocated is a pointer that is not the start of a live block: it was
	// freed already, points inside a block, or never came from [SlowAlloc].
	ErrNotAllocated = errors.New("pointer being freed is not allocated")
	// ErrWrongSize is a size other than the one that the block was made with.
	ErrWrongSize = errors.New("block freed with the wrong size")
)

// validMask relies on -1, the default, being all ones too.
func validMask(mask int) bool { return mask >= DefaultAlignMask && mask&(mask+1) == 0 }

func checkRequest(size, mask int) error {
	switch padding := max(mask, minAlign-1); {
	case !validMask(mask):
		return maskError(mask)
	case size < 0:
		return trap.New(ErrSize, "cannot allocate %d bytes: the size is negative", size)
	case size > math.MaxInt-padding:
		return trap.New(ErrSize, "cannot allocate %d bytes: the size overflows when aligned with mask %#x", size, mask)
	case uint64(size+padding) > osmem.Total():
		return memoryError(size, fmt.Errorf("with alignment mask %#x that is more than the machine's %d", padding, osmem.Total()))
	}
	return nil
}

func maskError(mask int) error {
	return trap.New(ErrAlignment, "alignment mask %d is not 2^n - 1: pass the alignment minus one", mask)
}

func memoryError(size int, cause error) error {
	return trap.Swift(ErrOutOfMemory, "Could not allocate memory.", "cannot allocate %d bytes: %v", size, cause)
}

// checkFree compares a caller's size with the actual one of the block at addr.
func checkFree(addr uintptr, size, actual int, live bool) error {
	switch {
	case !live:
		return trap.New(ErrNotAllocated, "SlowDealloc of %#x, which is not a live block: "+
			"it is a double free, an interior pointer, or memory that is not from SlowAlloc", addr)
	case size != actual && size != UnknownSize:
		return trap.New(ErrWrongSize, "SlowDealloc of %#x with size %d, but the block was allocated with size %d", addr, size, actual)
	}
	return nil
}
