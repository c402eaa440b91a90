package refcount

import (
	"errors"
	"fmt"

	"github.com/swiftrt/swiftrt/internal/countword"
)

// Bits is the value of a count word, laid out as in Swift on 64-bit machines:
//
//	 63     62 ........ 33   32          31 ..... 1   0
//	| slow | strong extra   | deiniting | unowned    | pure Swift dealloc |
//
// The strong count is one more than the strong extra field. The slow bit marks
// a word that adds cannot be trusted on: that of an immortal object, whose low 32
// bits are all set, or one whose counts have moved to a side table.
type Bits uint64

const (
	// Initial is the word of a new object: one strong and one unowned count.
	Initial = pureDealloc | unownedOne
	// Immortal is the word of an object that is never deinitialised.
	Immortal = slow | 2*StrongOne | pureDealloc | unownedMask
	// StrongOne is what one strong reference adds to a word.
	StrongOne = countword.StrongOne
	// MaxStrong is the largest strong count.
	MaxStrong = 1 << 30
	// MaxUnowned is the largest unowned count. One more would read as immortal.
	MaxUnowned = 1<<31 - 2
)

const (
	pureDealloc Bits = countword.PureDealloc
	unownedOne  Bits = countword.UnownedOne
	unownedMask Bits = 1<<32 - unownedOne
	deiniting   Bits = countword.Deiniting
	slow        Bits = 1 << 63
	strongMask       = slow - StrongOne

	// forwarded has Swift's two marks for a word whose counts are in a side
	// table. Swift keeps the table's address below them, where the collector
	// could not see it. Adds move the word by far less than 1<<61, so it is never
	// mistaken for an overflow, which starts at slow, or for an underflow, which
	// starts at the top.
	forwarded = slow | 1<<62
)

var (
	// ErrOverflow matches a retain that would take a count past its maximum.
	ErrOverflow = errors.New("reference count overflow")
	// ErrOverRelease matches a release of more references than there are.
	ErrOverRelease = errors.New("released more often than retained")
	// ErrDeiniting matches a retain that came after the last release.
	ErrDeiniting = errors.New("retained after the last release")
)

// Strong returns the strong count, as swift_retainCount does. Like Swift, it
// gives 1 for a deiniting object that nothing has retained.
func (b Bits) Strong() int { return int(b&strongMask/StrongOne) + 1 }

// Unowned returns the unowned count, as swift_unownedRetainCount does. It
// includes the one that the strong references hold.
func (b Bits) Unowned() int { return int(b & unownedMask / unownedOne) }

// IsDeiniting reports whether the last strong reference has been released.
func (b Bits) IsDeiniting() bool { return b&deiniting != 0 }

// IsImmortal reports whether retains and releases leave the word as it is.
func (b Bits) IsImmortal() bool { return uint32(b) == uint32(pureDealloc|unownedMask) }

// IsUnique reports whether the word counts exactly one strong reference to a
// live object. Unowned references do not matter.
func (b Bits) IsUnique() bool { return b < deiniting }

// CanBeFreedNow reports whether the word is that of a deiniting object which
// nothing refers to.
func (b Bits) CanBeFreedNow() bool { return b == Initial|deiniting }

// String gives the word in hexadecimal, then its fields.
func (b Bits) String() string {
	fields := fmt.Sprintf("strong=%d unowned=%d", b.Strong(), b.Unowned())
	switch {
	case b.IsImmortal():
		fields = "immortal"
	case b.isForwarded():
		fields = "in side table"
	case b.IsDeiniting():
		fields = fmt.Sprintf("deiniting strong=%d unowned=%d", b.Strong()-1, b.Unowned())
	}
	return fmt.Sprintf("0x%016x [%s]", uint64(b), fields)
}

func (b Bits) isForwarded() bool { return b-(forwarded-1<<61) < 1<<62 }

// The functions below are the only transitions of a settled, mortal word.

func (b Bits) retain(n int) (Bits, error) {
	if n > MaxStrong-b.Strong() {
		return b, ErrOverflow
	}
	return b + Bits(n)*StrongOne, nil
}

func (b Bits) tryRetain(n int) (Bits, error) {
	if b.IsDeiniting() {
		return b, ErrDeiniting
	}
	return b.retain(n)
}

func (b Bits) release(n int) (Bits, error) {
	switch {
	case n < b.Strong():
		return b - Bits(n)*StrongOne, nil
	case n == b.Strong() && !b.IsDeiniting():
		return b&^strongMask | deiniting, nil // Live to Deiniting
	}
	return b, ErrOverRelease
}

func (b Bits) retainUnowned(n int) (Bits, error) {
	if n > MaxUnowned-b.Unowned() {
		return b, ErrOverflow
	}
	return b + Bits(n)*unownedOne, nil
}

func (b Bits) releaseUnowned(n int) (Bits, error) {
	if n > b.Unowned() {
		return b, ErrOverRelease
	}
	return b - Bits(n)*unownedOne, nil
}
