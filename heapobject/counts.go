package heapobject

import (
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// RetainN adds n counts that belong to no variable, for [ReleaseN] to take away.
// r is borrowed. It is swift_retain_n.
func RetainN[T any](r Ref[T], n int) { r.s.RetainN(n) }

// ReleaseN takes away n counts that belong to no variable, and tears the object
// down if they were the last. It does not empty r. It is swift_release_n.
func ReleaseN[T any](r Ref[T], n int) { r.s.ReleaseN(n) }

// RetainNonatomic is [Ref.Retain] for an object that no other goroutine is using.
// It is swift_nonatomic_retain.
func RetainNonatomic[T any](r Ref[T]) Ref[T] {
	return Ref[T]{s: r.s.RetainNonatomic(object.RetainSlow)}
}

// ReleaseNonatomic is [Ref.Release] for an object that no other goroutine is
// using. It is swift_nonatomic_release.
func ReleaseNonatomic[T any](r *Ref[T]) { r.s.ReleaseNonatomic(object.ReleaseSlow) }

// TryRetain is [Ref.Retain], but fails if r is nil or its object is deiniting. It
// is swift_tryRetain, and is for code that a Deinit may call. r is borrowed from
// an owner or from that Deinit: to reach an object that can die at any moment, use
// package weak.
func TryRetain[T any](r Ref[T]) (Ref[T], bool) {
	if r.IsNil() {
		return r, false
	}
	r.Get()
	s := r.s.Header().TryRetain()
	return Ref[T]{s: s}, !s.IsNil()
}

// IsDeallocating reports whether the last release of r's object has happened. r
// is borrowed. It is swift_isDeallocating.
func IsDeallocating[T any](r Ref[T]) bool {
	return !r.IsNil() && Snapshot(r).State != refcount.Live
}

// Snapshot returns the state and the counts of the object, and so stands for
// swift_retainCount, swift_unownedRetainCount and swift_weakRetainCount. h is
// borrowed. It may be stale, unless another goroutine is freeing the object. A freed
// object of a [Recycled] class is reported as dead, even while its side table remains.
func Snapshot[H Handle](h H) refcount.Snapshot { return h.word().Snapshot() }
