package osmem

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// CanMap reports whether Map works on this system.
const CanMap = true

// Map returns at least size zeroed bytes at a multiple of align, a power of two.
// Size must be positive, and size+align must fit an int.
func Map(size, align uintptr) (Region, error) {
	size = RoundUp(size, uintptr(os.Getpagesize()))
	base, err := windows.VirtualAlloc(0, size+align, windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return Region{}, os.NewSyscallError("VirtualAlloc", err)
	}
	// The addresses are outside the Go heap, so they can be made from integers.
	r := Region{Start: unsafe.Add(nil, RoundUp(base, align)), Size: size, base: unsafe.Add(nil, base)}
	if err := Commit(r.Start, size); err != nil {
		r.Unmap()
		return Region{}, err
	}
	return r, nil
}

// Unmap ends r.
func (r Region) Unmap() {
	_ = windows.VirtualFree(uintptr(r.base), 0, windows.MEM_RELEASE) // fails only for a bad address
}

// Discard gives the memory of whole pages of a Region back to the system. They
// stay usable and committed, and hold zeros or their old contents.
func Discard(p unsafe.Pointer, size uintptr) error {
	_, err := windows.VirtualAlloc(uintptr(p), size, windows.MEM_RESET, windows.PAGE_READWRITE)
	// Unlocking pages that are not locked reports an error, and takes them out of
	// the working set.
	_ = windows.VirtualUnlock(uintptr(p), size)
	return os.NewSyscallError("VirtualAlloc", err)
}

// Decommit gives whole pages of a Region back to the system. Unless it fails, they
// need Commit before their next use, and then hold zeros.
func Decommit(p unsafe.Pointer, size uintptr) error {
	return os.NewSyscallError("VirtualFree", windows.VirtualFree(uintptr(p), size, windows.MEM_DECOMMIT))
}

// Commit makes whole pages of a Region usable.
func Commit(p unsafe.Pointer, size uintptr) error {
	_, err := windows.VirtualAlloc(uintptr(p), size, windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return os.NewSyscallError("VirtualAlloc", err)
}

// KeepPagesSmall is needed only on Linux.
func (Region) KeepPagesSmall() {}

// Protect makes any use of whole pages fault, or lets them be read and written again.
func Protect(p unsafe.Pointer, size uintptr, accessible bool) error {
	var protection, old uint32 = windows.PAGE_NOACCESS, 0
	if accessible {
		protection = windows.PAGE_READWRITE
	}
	return os.NewSyscallError("VirtualProtect", windows.VirtualProtect(uintptr(p), size, protection, &old))
}
