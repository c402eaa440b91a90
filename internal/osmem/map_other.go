//go:build !(linux || darwin || freebsd || netbsd || openbsd || windows)

package osmem

import (
	"errors"
	"unsafe"
)

// CanMap reports whether Map works on this system.
const CanMap = false

// Map fails with errors.ErrUnsupported.
func Map(size, align uintptr) (Region, error) { return Region{}, errors.ErrUnsupported }

// Unmap has nothing to do, as there are no regions.
func (Region) Unmap() {}

// Discard has nothing to do, as there are no regions.
func Discard(unsafe.Pointer, uintptr) error { return nil }

// Decommit has nothing to do, as there are no regions.
func Decommit(unsafe.Pointer, uintptr) error { return nil }

// Commit has nothing to do, as there are no regions.
func Commit(unsafe.Pointer, uintptr) error { return nil }

// KeepPagesSmall has nothing to do, as there are no regions.
func (Region) KeepPagesSmall() {}

// Protect fails with errors.ErrUnsupported.
func Protect(unsafe.Pointer, uintptr, bool) error { return errors.ErrUnsupported }
