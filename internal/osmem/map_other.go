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
func Discard(unsafe.Pointer, uintptr) {}

// KeepPagesSmall has nothing to do, as there are no regions.
func (Region) KeepPagesSmall() {}
