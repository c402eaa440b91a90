// Package cow holds Array and Dictionary, counted collections with value semantics, like
// Swift's. A copy takes constant time, and shares its storage until one of the two is written.
package cow

import (
	"cmp"
	"iter"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/object"
)

// An Array is a sequence whose copies share their storage until one is written.
// It owns the handles in its elements, and releases them first to last.
//
// An Array owns a count as a [heapobject.Ref] does: Retain is Swift's assignment,
// and = only borrows. A borrowed Array must not be written, since it cannot tell
// that it is shared. Goroutines may each write an Array of their own that shares
// storage with the others. The zero value is empty, and owns nothing.
//
// An index out of range panics with [heapobject.ErrRange]. A call that panics releases
// the element that it was to consume.
type Array[T any] struct {
	_ [0]func(T)
	s object.Strong // to a storage[T]
}

// Of returns an owned array of the elements, which it consumes.
//
//arc:consumes elements
func Of[T any](elements ...T) (a Array[T]) {
	w := object.ElementWitnessesFor[T]()
	for i := 0; i < len(elements) && (w.Dynamic || w.Err != nil); i++ {
		if err := object.Refusal(w, &elements[i]); err != nil {
			for _, v := range elements {
				object.Discard(w, v)
			}
			panic(err)
		}
	}
	if len(elements) > 0 {
		s := a.writable(len(elements))
		s.elements = append(s.elements, elements...)
	}
	return a
}

// Len returns the number of elements.
func (a Array[T]) Len() int { return len(a.elements()) }

// At returns element i, borrowed until the array is next written or released. To
// keep it, pass it to [heapobject.Copy].
//
//arc:borrowed
func (a Array[T]) At(i int) T {
	return (*(*[]T)(element(a.s, i, (*T)(nil), indexFault)))[i]
}

// Set consumes v and makes it element i, then releases the old element.
//
//arc:consumes v
func (a *Array[T]) Set(i int, v T) {
	inline.Body(func() {
		if s := (*storage[T])(a.s.UniquePayload()); s != nil && s.trivial && uint(i) < uint(len(s.elements)) {
			s.elements[i] = v
		} else {
			a.setSlow(i, new(v))
		}
	})
}

// setSlow consumes *v. Passing a large value itself would stall on its copies.
func (a *Array[T]) setSlow(i int, v *T) {
	s := (*storage[T])(a.s.PayloadOr(noStorage))
	switch {
	case uint(i) >= uint(len(s.elements)):
		a.accept(v, 0, func() { a.At(i) }) // panics
	case a.s.UniquePayload() == nil:
		s = a.accept(v, 0, nil)
	case s.dynamic:
		object.Admit(s.kind.Witnesses, v)
	}
	old := s.elements[i]
	switch s.elements[i] = *v; {
	case s.trivial:
	case s.kind.Direct:
		object.ReleaseWords(&s.kind.Layout, unsafe.Pointer(&old))
	default:
		object.Destroy(s.kind.Witnesses, old)
	}
}

// Modify lends element i to f to change in place, like passing &a[i] as inout. If
// f uses the array, that use or the end of Modify panics with [ErrOverlap].
//
// f must not leave there what Set would refuse, such as a handle in a []any. Modify panics if
// it has, but looks only at values of up to 64 parts.
func (a *Array[T]) Modify(i int, f func(*T)) {
	s := a.writableAt(i)
	s.lent = true
	defer a.giveBack(a.take())
	if f(&s.elements[i]); s.dynamic {
		object.Recheck(s.kind.Witnesses, &s.elements[i])
	}
}

// Append consumes v and adds it at the end, in amortised constant time.
//
//arc:consumes v
func (a *Array[T]) Append(v T) {
	inline.Body(func() {
		if s := (*storage[T])(a.s.UniquePayload()); s != nil && !s.dynamic {
			if n := len(s.elements); n < cap(s.elements) {
				s.elements = s.elements[:n+1]
				s.elements[n] = v
				return
			}
		}
		a.appendSlow(v)
	})
}

//arc:consumes v
//go:noinline
func (a *Array[T]) appendSlow(v T) {
	s := a.accept(&v, 1, nil)
	s.elements = append(s.elements, v)
}

// Insert consumes v and puts it before element i, or at the end if i is Len.
//
//arc:consumes v
func (a *Array[T]) Insert(i int, v T) {
	s := a.accept(&v, 1, func() {
		if i < 0 {
			panic(rangeFault("Negative Array index is out of range", a.s, i, (*T)(nil)))
		}
		if i > a.Len() {
			panic(rangeFault("Array index is out of range", a.s, i, (*T)(nil)))
		}
	})
	s.elements = slices.Insert(s.elements, i, v)
}

// Remove takes element i out of the array, and returns it owned.
func (a *Array[T]) Remove(i int) T {
	s := a.writableAt(i)
	v, last := s.elements[i], len(s.elements)-1
	if i < last {
		copy(s.elements[i:], s.elements[i+1:])
	}
	s.elements[last], s.elements = *new(T), s.elements[:last]
	return v
}

// Reserve makes the storage unique, with room for n more elements. It returns
// alloc.ErrSize if n is negative or too large for any machine, and [alloc.ErrOutOfMemory],
// whose comment says what cannot be reported, if it is too large for this one.
func (a *Array[T]) Reserve(n int) error {
	if err := a.checkRoom(n); err != nil {
		return err
	}
	a.writable(n)
	return nil
}

func (a Array[T]) checkRoom(n int) error {
	size := unsafe.Sizeof(*new(T))
	return cmp.Or(object.CheckSize(n, size), object.CheckSize(a.Len()+n, size))
}

// All yields each index and its element, borrowed. The loop holds a count of its
// own, so as in Swift it does not see writes that are made during it.
func (a Array[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		held, elements, needsDefer := a.hold()
		if needsDefer {
			yieldAll(held, elements, yield)
			return
		}
		for i, v := range elements {
			if !yield(i, v) {
				break
			}
		}
		held.Release(object.ReleaseSlow)
	}
}

// Values is All without the indexes.
func (a Array[T]) Values() iter.Seq[T] {
	return func(yield func(T) bool) {
		held, elements, needsDefer := a.hold()
		if needsDefer {
			yieldValues(held, elements, yield)
			return
		}
		for _, v := range elements {
			if !yield(v) {
				break
			}
		}
		held.Release(object.ReleaseSlow)
	}
}

// hold retains the storage for a loop, and reports whether its release must be deferred.
//
// A defer keeps the compiler from inlining the loop's body, which is three quarters of
// ArraySum. Without one, a panic in the body leaves the count behind. That cannot be seen if
// the elements own nothing and package inspect is not looking: the next write copies, and
// the collector takes the storage.
func (a Array[T]) hold() (held object.Strong, elements []T, needsDefer bool) {
	s := (*storage[T])(readable(a.s, storageFault))
	return a.s.Retain(retainSlow), s.elements, !s.trivial || hooks.Adopting()
}

func yieldAll[T any](held object.Strong, elements []T, yield func(int, T) bool) {
	defer held.Release(object.ReleaseSlow)
	for i := 0; i < len(elements) && yield(i, elements[i]); i++ {
	}
}

func yieldValues[T any](held object.Strong, elements []T, yield func(T) bool) {
	defer held.Release(object.ReleaseSlow)
	for i := 0; i < len(elements) && yield(elements[i]); i++ {
	}
}

// Retain returns an owned copy of the array, in constant time.
func (a Array[T]) Retain() Array[T] { return Array[T]{s: a.s.Retain(retainSlow)} }

// Release empties a. If it was the last copy, the elements are released.
func (a *Array[T]) Release() { a.s.Release(object.ReleaseSlow) }

// Close is Release, but returns the errors of the Deinits that it runs.
func (a *Array[T]) Close() error { return a.s.Close() }

// Move empties a, and returns an array that owns its elements.
func (a *Array[T]) Move() (moved Array[T]) {
	moved, *a = *a, Array[T]{}
	return moved
}

// Assign consumes v and stores it in a, then releases what a held.
//
//arc:consumes v
func (a *Array[T]) Assign(v Array[T]) {
	*a, v = v, *a
	v.Release()
}
