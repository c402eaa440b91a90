package object

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/osmem"
)

// CheckSize refuses n elements of the given size that the Go heap could not hold,
// since running out there is fatal.
func CheckSize(n int, size uintptr) error {
	switch high, bytes := bits.Mul64(uint64(n), uint64(size)); {
	case n < 0 || high != 0 || bytes > math.MaxInt:
		return fmt.Errorf("%d elements of %d bytes: %w", n, size, alloc.ErrSize)
	case bytes > osmem.Total():
		return fmt.Errorf("%d elements of %d bytes: %w", n, size, alloc.ErrOutOfMemory)
	}
	return nil
}
