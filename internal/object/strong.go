package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/countword"
	"github.com/swiftrt/swiftrt/refcount"
)

// Strong is an untyped strong handle. The zero value is nil.
type Strong struct {
	h     unsafe.Pointer `arc:"strong"` // a *Header, which reflect.DeepEqual must not follow
	token uint64
}

// Unwrap returns the word inside a typed strong handle. H must be such a type:
// a struct of an empty marker and a Strong.
func Unwrap[H any](handle H) Strong { return *(*Strong)(unsafe.Pointer(&handle)) }

// Wrap is the inverse of Unwrap. The object must be of the type that H stands for.
func Wrap[H any](s Strong) (handle H) {
	*(*Strong)(unsafe.Pointer(&handle)) = s
	return handle
}

// Header returns the header that s points at, unchecked.
func (s Strong) Header() *Header { return (*Header)(s.h) }

// IsNil reports whether s refers to nothing.
func (s Strong) IsNil() bool { return s.h == nil }

// IsValid reports whether s is neither nil nor stale.
func (s Strong) IsValid() bool {
	return s.h != nil && atomic.LoadUint32(&(*Header)(s.h).tag)^uint32(s.token) < generationOne
}

// CheckOptional panics if s is stale.
func (s Strong) CheckOptional() {
	if s.h != nil && !s.IsValid() {
		panic(s.staleFault())
	}
}

// isDeinited reports whether the memory is still that of the object of s, which is deinitialised.
func (s Strong) isDeinited() bool {
	tag := s.Header().loadTag()
	return tag&flagDeinited != 0 && tag/generationOne == s.Generation()+1
}

// Equal reports whether s and other refer to one object, or are both nil.
func (s Strong) Equal(other Strong) bool {
	return s.h == other.h && uint32(s.token^other.token) < generationOne
}

// Shared returns s without the hint that it may be the only reference.
func (s Strong) Shared() Strong { return Strong{s.h, s.token &^ first} }

// Anonymous returns s without that hint or the number of its owner.
func (s Strong) Anonymous() Strong { return Strong{s.h, uint64(uint32(s.token) &^ flagMask)} }

// Generation counts the objects that had this memory before that of s.
func (s Strong) Generation() uint32 { return uint32(s.token) / generationOne }

// Owner returns the number that the tracer gave to this handle, or 0.
func (s Strong) Owner() uint32 { return uint32(s.token >> ownerShift) }

// Get returns the payload's address. fault is Fault, and static is a nil pointer
// to the handle's type.
func (s Strong) Get(fault func(Strong, any) error, static any) unsafe.Pointer {
	if s.h == nil || atomic.LoadUint32(&(*Header)(s.h).tag)^uint32(s.token) >= generationOne {
		panic(fault(s, static))
	}
	return unsafe.Add(s.h, HeaderSize)
}

// PayloadOr returns the payload's address, or otherwise if s is nil or stale.
func (s Strong) PayloadOr(otherwise unsafe.Pointer) unsafe.Pointer {
	if s.h == nil || atomic.LoadUint32(&(*Header)(s.h).tag)^uint32(s.token) >= generationOne {
		return otherwise
	}
	return unsafe.Add(s.h, HeaderSize)
}

// IsUnique reports whether s is the only strong reference. slow is IsUniqueSlow. It is
// swift_isUniquelyReferenced.
func (s Strong) IsUnique(slow func(Strong) bool) bool {
	// One test asks whether the generations match, and the high half of the word is zero.
	return s.h != nil && ((atomic.LoadUint32(&(*Header)(s.h).tag)^uint32(s.token))/generationOne|uint32(atomic.LoadUint64((*uint64)(s.h))>>32) == 0 || slow(s))
}

// IsUniqueSlow is IsUnique for a stale handle, a shared object or a side table.
//
//go:noinline
func IsUniqueSlow(s Strong) bool {
	s.CheckOptional()
	return s.Header().counts.Bits().IsUnique()
}

// UniquePayload returns the payload's address if s is plainly the only strong
// reference. If it returns nil, IsUnique has the answer.
func (s Strong) UniquePayload() unsafe.Pointer {
	if s.h != nil {
		// One test asks both whether the tag matches, and whether the counts are those of a new object.
		if uint64(atomic.LoadUint32(&(*Header)(s.h).tag)^uint32(s.token)&^first)|(atomic.LoadUint64((*uint64)(s.h))^countword.Initial) == 0 {
			return unsafe.Add(s.h, HeaderSize)
		}
	}
	return nil
}

// Snapshot returns the counts of the object that s was made for. It is swift_retainCount.
func (s Strong) Snapshot() refcount.Snapshot {
	if s.h == nil || !s.IsValid() && !s.isDeinited() {
		return refcount.Snapshot{}
	}
	return s.Header().Snapshot()
}
