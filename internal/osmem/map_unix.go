//go:build linux || darwin || freebsd || netbsd || openbsd

package osmem

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CanMap reports whether Map works on this system.
const CanMap = true

func mmap(at unsafe.Pointer, size uintptr, flags int) (unsafe.Pointer, error) {
	return unix.MmapPtr(-1, 0, at, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE|flags)
}

// Map returns at least size zeroed bytes at a multiple of align, a power of two.
// Size must be positive, and size+align must fit an int.
func Map(size, align uintptr) (Region, error) {
	page := uintptr(os.Getpagesize())
	size = RoundUp(size, page)
	spare := max(align, page) - page
	p, err := mmap(nil, size+spare, 0)
	if err != nil {
		return Region{}, os.NewSyscallError("mmap", err)
	}
	// Both offsets lie inside the mapping. An end that cannot be trimmed is never
	// touched, so it costs only addresses.
	before := RoundUp(uintptr(p), align) - uintptr(p)
	start := unsafe.Add(p, before)
	if before > 0 {
		_ = unix.MunmapPtr(p, before)
	}
	if before < spare {
		_ = unix.MunmapPtr(unsafe.Add(start, size), spare-before)
	}
	return Region{Start: start, Size: size, base: start}, nil
}

// Unmap ends r.
func (r Region) Unmap() {
	// Cutting a hole in a mapping fails once the process has too many of them.
	// The memory can still go back, though its addresses cannot.
	if unix.MunmapPtr(r.base, r.Size) != nil {
		_ = Discard(r.Start, r.Size) // there is nothing else to try
	}
}

// Decommit gives whole pages of a Region back to the system. Unless it fails, they
// need Commit before their next use, and then hold zeros.
func Decommit(p unsafe.Pointer, size uintptr) error { return Discard(p, size) }

// Commit is needed only on Windows.
func Commit(unsafe.Pointer, uintptr) error { return nil }

// Protect makes any use of whole pages fault, or lets them be read and written again.
func Protect(p unsafe.Pointer, size uintptr, accessible bool) error {
	protection := unix.PROT_NONE
	if accessible {
		protection = unix.PROT_READ | unix.PROT_WRITE
	}
	return os.NewSyscallError("mprotect", unix.Mprotect(unsafe.Slice((*byte)(p), size), protection))
}
