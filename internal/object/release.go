package object

import (
	"sync/atomic"

	"github.com/swiftrt/swiftrt/refcount"
)

// Release empties s and gives up its count. slow is ReleaseSlow.
func (s *Strong) Release(slow func(Strong, int64)) {
	old := *s
	*s = Strong{}
	var after int64
	if old.h != nil && atomic.LoadUint64(&old.h.tag) == old.token {
		if after = old.h.counts.Add(-one); after > 0 {
			return
		}
	}
	slow(old, after)
}

// ReleaseNonatomic is Release for an object that no other goroutine is using.
func (s *Strong) ReleaseNonatomic(slow func(Strong, int64)) {
	old := *s
	*s = Strong{}
	var after int64
	if old.h != nil && old.h.tag == old.token {
		if after = old.h.counts.AddNonatomic(-one); after > 0 {
			return
		}
	}
	slow(old, after)
}

// ReleaseSlow finishes a release. after is the result of its add, or 0 if it made none.
//
//go:noinline
func ReleaseSlow(s Strong, after int64) {
	h := s.h
	if h == nil {
		return
	}
	// The common cases are spelled out, as each call costs a tenth of them.
	unusual := h.loadTag() ^ s.token&^first
	if c := h.class; unusual == 0 && c.plain && (after == 0 && h.counts.Load() == refcount.Initial || after == onlyReleased) {
		if !c.leftClean {
			c.zero(c.clear, h.Payload())
		}
		h.vacate()
		h.reuse()
		return
	}

	word := &h.counts.Word
	if unusual == flagSideTable && after == 0 {
		word = &h.counts.SideTable().Word
		if after = word.Add(-one); after > 0 {
			return
		}
	}
	s.finishRelease(word, after)
}

// finishRelease ends a release whose add to word gave after, or that made none.
func (s Strong) finishRelease(word *refcount.Word, after int64) {
	if after == 0 && (s.dropOnly() || s.drop()) || after != 0 && (word.Settle(-one, after) || s.dropSlow(1)) {
		Report(s.h.destroy())
	}
}

// onlyReleased is the result of the add that releases the only reference of any
// kind to an object. Nothing else can be using that word.
const onlyReleased = int64(refcount.Initial) - one

// Close is Release, but returns the errors of the teardown.
func (s *Strong) Close() error {
	old := *s
	*s = Strong{}
	if old.h != nil && (old.dropOnly() || old.drop()) {
		return old.h.destroy()
	}
	return nil
}

// ReleaseN gives up n counts that belong to no handle.
func (s Strong) ReleaseN(n int) {
	if checkCount(n); s.h != nil && n > 0 && s.Anonymous().dropSlow(n) {
		Report(s.h.destroy())
	}
}

// dropOnly gives up the count of s if it is the only reference of any kind.
func (s Strong) dropOnly() (shouldDeinit bool) {
	return atomic.LoadUint64(&s.h.tag) == s.token&^first && s.h.counts.ReleaseOnly()
}

// drop gives up the count of s.
func (s Strong) drop() (shouldDeinit bool) {
	word := &s.h.counts.Word
	switch s.h.loadTag() ^ s.token&^first {
	case 0:
	case flagSideTable:
		word = &s.h.counts.SideTable().Word
	default:
		return s.dropSlow(1)
	}
	after := word.Add(-one)
	return after < 0 && (word.Settle(-one, after) || s.dropSlow(1))
}

func (s Strong) dropSlow(n int) (shouldDeinit bool) {
	if !s.IsValid() {
		panic(s.staleFault())
	}
	var released func()
	if s.h.isTraced() {
		released = must(tracer.Releasing(s.h, s.Owner(), n))
	}
	shouldDeinit, err := s.h.counts.Release(n)
	if err != nil {
		panic(s.h.countFault(err, "strong"))
	}
	if released != nil {
		released()
	}
	return shouldDeinit
}
