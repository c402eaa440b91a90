//go:build darwin || freebsd || netbsd || openbsd

package osmem

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Discard gives the memory of whole pages of a Region back to the system. They
// stay usable. After an error, some may keep their memory and their contents.
func Discard(p unsafe.Pointer, size uintptr) error {
	// Here madvise leaves pages resident until memory runs short. Mapping fresh
	// ones over them does not.
	_, err := mmap(p, size, unix.MAP_FIXED)
	// POSIX lets a failed call remove the old mapping, and then msync fails too.
	if err != nil && errors.Is(unix.Msync(unsafe.Slice((*byte)(p), size), unix.MS_ASYNC), unix.ENOMEM) {
		panic("swiftrt: the system unmapped idle memory and could not map it again: " + err.Error())
	}
	return os.NewSyscallError("mmap", err)
}

// KeepPagesSmall is needed only on Linux.
func (Region) KeepPagesSmall() {}
