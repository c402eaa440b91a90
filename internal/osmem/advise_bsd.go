//go:build darwin || freebsd || netbsd || openbsd

package osmem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Discard gives the memory of whole pages of a Region back to the system. They
// stay usable, and hold zeros, or their old contents if the system declined.
func Discard(p unsafe.Pointer, size uintptr) {
	// Here madvise leaves pages resident until memory runs short. Mapping fresh
	// ones over them does not.
	_, _ = mmap(p, size, unix.MAP_FIXED)
}

// KeepPagesSmall is needed only on Linux.
func (Region) KeepPagesSmall() {}
