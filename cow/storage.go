package cow

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/roots"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// ErrOverlap matches the use of an array from inside its own Modify.
var ErrOverlap = errors.New("array used during its Modify")

// storage is the class of the object that arrays share.
type storage[T any] struct {
	elements []T `arc:"elements"` // zero beyond its length, if T has pointers
	kind     *kind[T]
	trivial  bool // T holds no handles
	lent     bool // this is the stand-in that an array holds during Modify
}

// Storage for up to maxPooledBytes has a capacity that is a power of two, and is
// recycled together with its elements' memory.
const (
	maxPooledShift = 16
	maxPooledBytes = 1 << maxPooledShift
)

// A kind is what all arrays of one element type share.
type kind[T any] struct {
	object.Entry
	layout *object.Layout
	class  *object.Class
	pooled [maxPooledShift + 1]atomic.Pointer[object.Class] // by the log of the capacity
	lent   heapobject.Ref[storage[T]]
}

var kinds object.Cache // of *kind[T]

func kindOf[T any]() *kind[T] {
	key := object.KeyOf((*T)(nil))
	if k := kinds.Get(key); k != nil {
		return (*kind[T])(k)
	}
	k := &kind[T]{layout: object.LayoutFor[T](), lent: heapobject.NewImmortal(storage[T]{lent: true})}
	k.class = object.Unwrap(k.lent).Header().Class()
	return (*kind[T])(kinds.Add(key, &k.Entry))
}

// allocate returns empty storage with room for at least n elements, n > 0.
func (k *kind[T]) allocate(n int) heapobject.Ref[storage[T]] {
	if uintptr(n) > maxPooledBytes/max(unsafe.Sizeof(*new(T)), 1) {
		return heapobject.New(k.empty(n))
	}
	shift := bits.Len(uint(n - 1))
	class := k.pooled[shift].Load()
	if class == nil {
		class = k.variant(shift)
	}
	return object.Wrap[heapobject.Ref[storage[T]]](object.AllocObject(class))
}

func (k *kind[T]) empty(capacity int) storage[T] {
	return storage[T]{elements: make([]T, 0, capacity), kind: k, trivial: len(k.layout.Fields) == 0}
}

func (k *kind[T]) variant(shift int) *object.Class {
	reset := func(s *storage[T]) { s.elements = s.elements[:0] }
	if roots.HasPointers(reflect.TypeFor[T]()) {
		reset = func(s *storage[T]) {
			clear(s.elements)
			s.elements = s.elements[:0]
		}
	}
	attach := func(s *storage[T]) { *s = k.empty(1 << shift) }
	k.pooled[shift].CompareAndSwap(nil, object.Variant(k.class, unsafe.Sizeof(*new(T))<<shift, attach, reset))
	return k.pooled[shift].Load()
}

// writable returns storage that a alone holds, with room for extra more elements.
func (a *Array[T]) writable(extra int) *storage[T] {
	if a.ref.IsNil() {
		a.ref = kindOf[T]().allocate(max(extra, 1))
		return a.ref.Get()
	}
	old, unique := a.ref.Get(), a.ref.IsUnique()
	n, capacity := len(old.readable()), cap(old.elements)
	switch {
	case extra > capacity-n:
		capacity = max(n+extra, capacity+min(capacity, math.MaxInt-capacity))
	case unique:
		return old
	default:
		capacity = max(n+extra, 1)
	}

	fresh := old.kind.allocate(capacity)
	s := fresh.Get()
	s.elements = s.elements[:n]
	copy(s.elements, old.elements)
	if !s.trivial {
		s.adopt(fresh, old, unique)
	}
	a.ref.Assign(fresh)
	return s
}

// adopt makes s, whose handle is ref, own the elements that were copied from old.
// If it cannot, it releases ref and panics.
func (s *storage[T]) adopt(ref heapobject.Ref[storage[T]], old *storage[T], move bool) {
	if move {
		clear(old.elements)
		old.elements = old.elements[:0]
		return
	}
	defer ref.Release()
	object.RetainValues(s.kind.layout, unsafe.Pointer(unsafe.SliceData(s.elements)), len(s.elements))
	ref.Move()
}

func (s *storage[T]) readable() []T {
	if s.lent {
		panic(overlapFault{s})
	}
	return s.elements
}

// An overlapFault is made with no call, so that readable inlines.
type overlapFault struct{ storage any }

func (overlapFault) Unwrap() error { return ErrOverlap }

func (f overlapFault) Error() string {
	element := reflect.TypeOf(f.storage).Elem().Field(0).Type.Elem()
	message := fmt.Sprintf("Simultaneous accesses to %p, but modification requires exclusive access.", f.storage)
	return trap.Swift(ErrOverlap, message, "a cow.Array of %s was used from inside its own Modify", object.TypeName(element)).Error()
}

func (a Array[T]) checkRoom(extra int) error {
	size := unsafe.Sizeof(*new(T))
	if err := object.CheckSize(extra, size); err != nil {
		return err
	}
	return object.CheckSize(a.Len()+extra, size)
}

const indexOutOfRange = "Index out of range"

func (a Array[T]) rangeFault(message string, i int) error {
	return trap.Swift(heapobject.ErrRange, "Fatal error: "+message,
		"index %d in a cow.Array of %d %s", i, a.Len(), object.TypeName(reflect.TypeFor[T]()))
}
