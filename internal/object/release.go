package object

import (
	"sync/atomic"

	"github.com/swiftrt/swiftrt/internal/countword"
	"github.com/swiftrt/swiftrt/internal/hooks"
)

// Release empties s and gives up its count. slow is ReleaseSlow. It is swift_release.
func (s *Strong) Release(slow func(Strong, int64)) {
	old := *s
	*s = Strong{}
	var after int64
	if old.h != nil && atomic.LoadUint32(&(*Header)(old.h).tag) == uint32(old.token) {
		if after = atomic.AddInt64((*int64)(old.h), -one); after > 0 {
			return
		}
	}
	slow(old, after)
}

// ReleaseNonatomic is Release for an object that no other goroutine is using. It is
// swift_nonatomic_release.
func (s *Strong) ReleaseNonatomic(slow func(Strong, int64)) {
	old := *s
	*s = Strong{}
	var after int64
	if old.h != nil && (*Header)(old.h).tag == uint32(old.token) {
		*(*int64)(old.h) -= one
		if after = *(*int64)(old.h); after > 0 {
			return
		}
	}
	slow(old, after)
}

// ReleaseSlow finishes a release. after is the result of its add, or 0 if it made none.
//
//go:noinline
func ReleaseSlow(s Strong, after int64) {
	h := s.Header()
	if h == nil || !s.releaseOnly(after) && !s.decrement(after) {
		return
	}
	if h.needsNoTeardown() {
		h.deallocClassInstance()
	} else {
		Report(h.destroy())
	}
}

// Close is Release, but returns the errors of the teardown.
func (s *Strong) Close() error {
	old := *s
	*s = Strong{}
	if old.h != nil && (old.releaseOnly(0) || old.decrement(0)) {
		return old.Header().destroy()
	}
	return nil
}

// ReleaseN gives up n counts that belong to no handle. It is swift_release_n.
func (s Strong) ReleaseN(n int) {
	if checkCount(n); s.h != nil && n > 0 && s.Anonymous().decrementSlow(n) {
		Report(s.Header().destroy())
	}
}

// releaseOnly marks the object as deiniting if s was its only reference of any kind. That
// needs no locked instruction, because nothing try-retains an object without holding some
// count. after is as for decrement.
func (s Strong) releaseOnly(after int64) (shouldDeinit bool) {
	h := (*Header)(s.h)
	if after == 0 && h.loadTag() == uint32(s.token)&^first && h.word().Load() == countword.Initial || after == countword.Initial-one {
		h.word().Bits = countword.Initial | countword.Deiniting // Live to Deiniting
		return true
	}
	return false
}

// decrement gives up the count of s. after is the result of the add that its caller has
// made to the inline word, or 0 if it has made none.
func (s Strong) decrement(after int64) (shouldDeinit bool) {
	h := s.Header()
	word := h.word()
	if after == 0 {
		switch h.loadTag() ^ uint32(s.token)&^first {
		case 0:
		case flagSideTable:
			word = h.sideTable().word()
		default:
			return s.decrementSlow(1)
		}
		after = word.Add(-one)
	}
	return after < 0 && (word.Settle(-one, after) || s.decrementSlow(1))
}

// decrementSlow gives up n counts by package refcount's exact rules.
func (s Strong) decrementSlow(n int) (shouldDeinit bool) {
	s.CheckOptional()
	h := s.Header()
	var released func()
	var err error
	if h.isTraced() {
		if released, err = hooks.Objects.Releasing(s.h, s.Owner(), n); err != nil {
			panic(err)
		}
	}
	if shouldDeinit, err = h.counts.Release(n); err != nil {
		panic(h.countFault(err, "strong"))
	}
	if released != nil {
		released()
	}
	return shouldDeinit
}
