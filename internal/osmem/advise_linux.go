package osmem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Discard gives the memory of whole pages of a Region back to the system. They
// stay usable, and hold zeros, or their old contents if the system declined.
func Discard(p unsafe.Pointer, size uintptr) { advise(p, size, unix.MADV_DONTNEED) }

// KeepPagesSmall stops the system from backing r with huge pages, which would
// make discarded memory resident again.
func (r Region) KeepPagesSmall() { advise(r.Start, r.Size, unix.MADV_NOHUGEPAGE) }

// advise drops the error, as memory that the advice missed is still sound. The
// caller vouches for the range.
func advise(p unsafe.Pointer, size uintptr, advice int) {
	_ = unix.Madvise(unsafe.Slice((*byte)(p), size), advice)
}
