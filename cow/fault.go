package cow

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/trap"
)

var (
	// ErrOverlap matches the use of a collection from inside a function that it has called
	// while it is being changed, as by Modify.
	ErrOverlap = errors.New("collection used during its Modify")
	// ErrKey matches a key of a [Dictionary] that cannot be hashed or compared.
	ErrKey = errors.New("key is not hashable")
)

// storageFault explains why an array that is not nil has no storage.
func storageFault(s object.Strong) error {
	if !s.Equal(lent) {
		return object.Fault(s, nil) // s is stale, and its header names the class
	}
	message := fmt.Sprintf("Simultaneous accesses to %p, but modification requires exclusive access.", s.Header())
	return trap.Swift(ErrOverlap, message, "a cow.Array or Dictionary was used from inside its own Modify, SortFunc or RemoveFunc")
}

//go:noinline
func retainSlow(s object.Strong, after int64) object.Strong {
	if s.Equal(lent) {
		panic(storageFault(s))
	}
	return object.RetainSlow(s, after)
}

//go:noinline
func indexFault(s object.Strong, i int, static any) error {
	return rangeFault("Index out of range", s, i, static)
}

// rangeFault explains a bad index. static is a nil pointer to the type of the elements.
func rangeFault(message string, s object.Strong, i int, static any) error {
	elements := (*storage[byte])(s.PayloadOr(noStorage))
	if !s.IsNil() && elements.kind == nil {
		return storageFault(s)
	}
	return trap.Swift(heapobject.ErrRange, "Fatal error: "+message,
		"index %d in a cow.Array of %d %s", i, len(elements.elements), names.Type(reflect.TypeOf(static).Elem()))
}
