package object

import (
	"sync/atomic"

	"github.com/swiftrt/swiftrt/internal/percpu"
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
	// The two common cases are spelled out, because a call costs a tenth of them.
	switch unusual := h.loadTag() ^ s.token&^first; {
	case after != 0:
		if !s.settle(&h.counts.Word, after) {
			return
		}
	case unusual == flagSideTable:
		word := &h.counts.SideTable().Word
		if after = word.Add(-one); after > 0 || !s.settle(word, after) {
			return
		}
	case unusual == 0 && h.counts.ReleaseOnly():
		c := h.class
		if !c.plain {
			break
		}
		c.zero(c.clear, h.Payload())
		if h.vacate() {
			pin := percpu.Pin()
			cached := c.stacks().At(pin).Push(h.Address())
			percpu.Unpin(pin)
			if !cached {
				c.pool.Put(h)
			}
		}
		return
	case !s.drop():
		return
	}
	if err := h.destroy(); err != nil {
		Report(err)
	}
}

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
	return after < 0 && s.settle(word, after)
}

// settle finishes a release whose add to word gave the negative result after.
func (s Strong) settle(word *refcount.Word, after int64) (shouldDeinit bool) {
	return word.Settle(-one, after) || s.dropSlow(1)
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
