package cow

import (
	"math"
	"math/bits"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/metadata"
)

// storage is the class of the object that arrays share. Its shape is the same for
// every T, so a storage with no elements can stand in for one of any type.
type storage[T any] struct {
	elements []T `arc:"storage"` // zero beyond its length, if T has pointers
	kind     *kind[T]
	index    *index // of a dictionary
	trivial  bool   // T holds no handles
	dynamic  bool   // each new element must be admitted
	lent     bool   // a user has had an address in elements, so they are never cleared or reused
}

// ClassRole implements class.Private.
func (*storage[T]) ClassRole() (class.Role, string) {
	if entry, ok := any((*T)(nil)).(class.Private); ok {
		return entry.ClassRole()
	}
	return class.ArrayStorage, "Array[" + names.Type(reflect.TypeFor[T]()) + "]"
}

var (
	// noStorage is read in place of the storage of a nil or stale array.
	noStorage = unsafe.Pointer(new(storage[byte]))
	// lent is what an array holds while Modify has its storage.
	lent = object.Unwrap(heapobject.NewImmortal(storage[byte]{}))
)

// Storage for up to maxPooledBytes has a capacity that is a power of two, and is
// recycled together with its elements' memory.
const (
	maxPooledShift = 16
	maxPooledBytes = 1 << maxPooledShift
	minBytes       = 64 // of elements, in storage that grows
)

const minGrownBytes = 128

// A kind is what all arrays of one element type share.
type kind[T any] struct {
	*object.Witnesses                                                 // of an element
	pooled            [maxPooledShift + 2]atomic.Pointer[class.Class] // by the log of the capacity; the last stays nil
}

var kinds class.Cache // each is the kind of its key's type

func kindOf[T any]() *kind[T] {
	key := class.KeyOf((*T)(nil))
	if k := kinds.Get(key); k != nil {
		return (*kind[T])(k)
	}
	k := &kind[T]{Witnesses: object.ElementWitnessesFor[T]()}
	return (*kind[T])(kinds.Add(key, unsafe.Pointer(k)))
}

// classFor returns the pooled class with room for n elements, n > 0, or nil if it
// has not been made or there is none.
func (k *kind[T]) classFor(n int) *class.Class {
	return k.pooled[min(bits.Len(uint(n-1)), maxPooledShift+1)].Load()
}

// allocateSlow returns storage with room for n elements, where classFor gave nil.
func (k *kind[T]) allocateSlow(n int) object.Strong {
	empty := func(capacity int) storage[T] {
		return storage[T]{elements: make([]T, 0, capacity), kind: k, trivial: k.Trivial, dynamic: k.Dynamic}
	}
	size, shift := unsafe.Sizeof(*new(T)), bits.Len(uint(n-1))
	if shift > maxPooledShift || uint64(size)<<shift > maxPooledBytes {
		return object.Unwrap(heapobject.New(empty(n)))
	}
	hasPointers := layout.HasPlainPointers(reflect.TypeFor[T]())
	k.pooled[shift].CompareAndSwap(nil, object.Variant((*class.Public)(metadata.Of[storage[T]]()).Record(), size<<shift,
		func(s *storage[T]) { *s = empty(1 << shift) },
		func(p unsafe.Pointer) (reusable bool) {
			s := (*storage[T])(p)
			if hasPointers && !s.lent {
				clear(s.elements)
			}
			return !s.lent
		}))
	return object.AllocObject(k.classFor(n))
}

func (a Array[T]) elements() []T { return (*storage[T])(readable(a.s, storageFault)).elements }

// readable returns the storage of s, which is empty if s is nil. fault is storageFault,
// as a parameter so that this inlines.
func readable(s object.Strong, fault func(object.Strong) error) unsafe.Pointer {
	p := s.PayloadOr(noStorage)
	if (*storage[byte])(p).kind == nil && !s.IsNil() {
		panic(fault(s))
	}
	return p
}

// mustOwn panics if the runtime cannot own *v.
func mustOwn[T any](w *object.Witnesses, v *T) {
	if err := object.Refusal(w, v); err != nil {
		panic(err)
	}
}

// element returns the address of the slice of elements, once it has checked that i
// is within it. fault is indexFault, as a parameter so that this inlines.
func element(s object.Strong, i int, static any, fault func(object.Strong, int, any) error) unsafe.Pointer {
	p := s.PayloadOr(noStorage)
	if uint(i) >= uint(len(*(*[]byte)(p))) {
		panic(fault(s, i, static))
	}
	return p
}

// accept is writable for a call that consumes *v, which it releases if it panics.
// check, if not nil, panics if the call's index is out of range.
func (a *Array[T]) accept(v *T, extra int, check func()) (s *storage[T]) {
	if old := (*storage[T])(a.s.PayloadOr(noStorage)); !old.trivial {
		w := object.ElementWitnessesFor[T]()
		object.Admit(w, v)
		defer func() {
			if s == nil {
				object.Discard(w, *v)
			}
		}()
	}
	if check != nil {
		check()
	}
	return a.writable(extra)
}

// take takes a's storage away until giveBack, so that any use of a meanwhile panics.
func (a *Array[T]) take() (held object.Strong) {
	held, a.s = a.s, lent
	return held
}

func (a *Array[T]) giveBack(held object.Strong) {
	if a.s, held = held, a.s; held != lent {
		overwritten(held)
	}
}

// overwritten panics for an array that was released, or was assigned s, while it was lent.
func overwritten(s object.Strong) {
	s.Release(object.ReleaseSlow)
	panic(storageFault(lent))
}

// exclusively calls f, during which any use of a panics.
func (a *Array[T]) exclusively(f func()) {
	defer a.giveBack(a.take())
	f()
}

// writableAt is writable for a change to element i, which must exist.
func (a *Array[T]) writableAt(i int) (s *storage[T]) {
	inline.Part(func() {
		if s = (*storage[T])(a.s.UniquePayload()); s == nil || uint(i) >= uint(len(s.elements)) {
			a.At(i) // checks the index
			s = a.writable(0)
		}
	})
	return s
}

// writable returns storage that a alone holds, with room for extra more elements.
func (a *Array[T]) writable(extra int) *storage[T] {
	old := (*storage[T])(readable(a.s, storageFault))
	k := old.kind
	if k == nil {
		k = kindOf[T]()
	}
	n, capacity, unique := len(old.elements), cap(old.elements), a.s.IsUnique(object.IsUniqueSlow)
	switch {
	case extra > capacity-n:
		capacity = max(n+extra, capacity+min(capacity, math.MaxInt-capacity), minBytes/max(int(unsafe.Sizeof(*new(T))), 1))
		if n > 0 { // an array that has grown once is likely to grow again
			capacity = max(capacity, minGrownBytes/max(int(unsafe.Sizeof(*new(T))), 1))
		}
	case unique:
		return old
	default:
		capacity = max(n+extra, 1)
	}

	var fresh object.Strong
	if c := k.classFor(capacity); c != nil {
		fresh = object.AllocObject(c)
	} else {
		fresh = k.allocateSlow(capacity)
	}
	s := (*storage[T])(fresh.Header().Payload())
	s.elements = s.elements[:n]
	copy(s.elements, old.elements)
	if !s.trivial && n > 0 {
		s.adopt(Array[T]{s: fresh}, old, unique)
	}
	previous := a.s.Shared()
	a.s = fresh
	previous.Release(object.ReleaseSlow)
	return s
}

// adopt makes s, the storage of a, own the elements that were copied from old. If
// it cannot, it releases a and panics.
func (s *storage[T]) adopt(a Array[T], old *storage[T], move bool) {
	if move {
		if !old.lent {
			clear(old.elements)
		}
		old.elements = old.elements[:0]
		return
	}
	defer a.Release()
	object.RetainValues(&s.kind.Layout, unsafe.Pointer(unsafe.SliceData(s.elements)), len(s.elements))
	a.Move()
}
