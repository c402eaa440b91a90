// Package exclusivity enforces Swift's law of exclusivity on Go variables: reads
// of a variable may overlap, but nothing may overlap a modification of it.
//
// An access lasts from [Begin] to [Access.End], or for one call of [With]. Each
// goroutine keeps its open accesses in an [AccessSet] of its own, and a new
// access that conflicts with one of them panics with the lines of both.
//
// This is not a lock. As with Swift's threads, goroutines do not see each other's
// accesses, and beginning or ending one orders nothing in the memory model.
//
// An access covers all the bytes of its variable, so one to a struct or an array
// conflicts with one to a field or an element of it. Variables of size zero never
// conflict. The wrappers of package property are variables in their own right,
// which conflict only with themselves, wherever they lie.
//
// # Costs
//
// A variable that is passed to this package is moved to the heap. A set allocates
// only to grow, when more accesses are open than it has had lately. With more than
// a dozen or so open, it finds them by address: an access then takes a few times as
// long, and longer for a variable of many words, but no longer at any greater depth.
//
// On WebAssembly, with the purego build tag, and on any target that
// github.com/petermattis/goid has no assembly for, only a stack trace tells which
// goroutine is calling. That takes microseconds, longer the deeper the stack is,
// and may allocate. [BeginIn], [BeginAt] and [AccessSet.End] do not ask.
package exclusivity

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/inline"
)

// A Kind says what an access may do to its variable. Its zero value is Read.
type Kind bool

const (
	// Read accesses may overlap one another.
	Read Kind = false
	// Modify accesses may overlap nothing. They may read too.
	Modify Kind = true
)

// String returns Swift's word for the kind: "read" or "modification".
func (k Kind) String() string {
	if k == Modify {
		return "modification"
	}
	return "read"
}

// An Access stands for one open access. It may be copied, but is ended only
// once. The zero value was never begun, and cannot be ended.
type Access struct {
	entry  *entry
	serial uint64
}

// Begin opens an access to *p in the calling goroutine's set. If that conflicts
// with an open access, it panics with [ErrConflict] and opens nothing.
//
// It is swift_beginAccess, with tracking.
func Begin[T any](p *T, kind Kind) (a Access) {
	// Without inlining, the user's frame is the last that Record notes, which
	// leaves no room for a function shared with BeginIn.
	inline.Body(func() {
		here := goroutine.Here()
		a = setOf(here).open(p, unsafe.Sizeof(*p), spanOf(p), kind)
		here.Record(&a.entry.site)
	})
	return a
}

// A caller can inline package goroutine's functions only if they were inlined here,
// so this instantiates their users once. The linker drops the code.
var _ = []any{Begin[int], With[int], Check[int]}

// BeginIn is [Begin] on a given set, which saves a hot loop from finding it each
// time. The set must not be nil. End the access with [AccessSet.End].
func BeginIn[T any](set *AccessSet, p *T, kind Kind) (a Access) {
	inline.Body(func() {
		here := goroutine.Here()
		a = set.open(p, unsafe.Sizeof(*p), spanOf(p), kind)
		here.Record(&a.entry.site)
	})
	return a
}

// BeginAt is [BeginIn] for an interpreter, or for generated code: conflicts and
// [AccessSet.Open] cite at in place of the calling line. It copies *at. If at is
// nil, the position is unknown.
func BeginAt[T any](set *AccessSet, p *T, kind Kind, at *Position) Access {
	return set.openAt(p, unsafe.Sizeof(*p), spanOf(p), kind, at)
}

// End closes the access. Accesses may end in any order. It panics with
// [ErrNotOpen] if the access has already ended, and with [ErrWrongSet] if another
// goroutine began it.
//
// It is swift_endAccess.
func (a Access) End() {
	inline.Body(func() {
		if e := a.entry; e != nil && e.owner.IsCalling() && e.serial == a.serial {
			e.close()
		} else {
			a.endSlow()
		}
	})
}

func (a Access) endSlow() {
	if a.entry == nil {
		panic(neverBegun())
	}
	if owner := a.entry.owner.ID; owner != 0 && owner != goroutine.ID() {
		panic(wrongGoroutine(owner))
	}
	a.entry.set.endSlow(a)
}

// With calls f(p) during an access to *p, which it ends even if f panics or
// calls runtime.Goexit. With Modify it is Swift's inout argument. With Read, f
// must not write through p.
//
//go:noinline
func With[T any](p *T, kind Kind, f func(*T)) {
	here := goroutine.Here()
	a := setOf(here).open(p, unsafe.Sizeof(*p), spanOf(p), kind)
	here.Mark(&a.entry.site)
	defer func() {
		if a.entry.serial == a.serial {
			a.entry.close()
		} else {
			a.entry.set.endSlow(a)
		}
	}()
	f(p)
}

// Check panics as [Begin] would, but leaves no access open. It suits a plain load
// or store, during which no other code can run.
//
// It is swift_beginAccess, without tracking.
func Check[T any](p *T, kind Kind) {
	inline.Body(func() { setOf(goroutine.Here()).check(p, unsafe.Sizeof(*p), spanOf(p), kind) })
}

var sets goroutine.Local[AccessSet]

func newSet() *AccessSet { return &AccessSet{owner: goroutine.Self()} }

// Current returns the calling goroutine's set, which no other goroutine may use.
func Current() *AccessSet { return setOf(goroutine.Here()) }

// inlinePart is inline.Body for the parts of a body. The inliner takes one call of
// inline.Body within another for recursion, and stops.
func inlinePart(f func()) { f() }

// setOf returns the set of the goroutine that here describes.
func setOf(here goroutine.Caller) (s *AccessSet) {
	inlinePart(func() {
		if s = sets.Find(here); s == nil {
			s = setOfSlow(here)
		}
	})
	return s
}

//go:noinline
func setOfSlow(here goroutine.Caller) *AccessSet { return sets.Get(here, newSet) }
