package osmem

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Discard gives the memory of whole pages of a Region back to the system. They
// stay usable. After an error, some may keep their memory and their contents.
func Discard(p unsafe.Pointer, size uintptr) error { return advise(p, size, unix.MADV_DONTNEED) }

// KeepPagesSmall stops the system from backing r with huge pages, which would
// make discarded memory resident again.
func (r Region) KeepPagesSmall() {
	_ = advise(r.Start, r.Size, unix.MADV_NOHUGEPAGE) // fails on a kernel that has none
}

// advise relies on its caller to vouch for the range.
func advise(p unsafe.Pointer, size uintptr, advice int) error {
	return os.NewSyscallError("madvise", unix.Madvise(unsafe.Slice((*byte)(p), size), advice))
}
