package heapobject

import (
	"fmt"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/object"
)

// An ID tells one object from all others, like Swift's ObjectIdentifier. IDs can be
// compared with ==, and used as map keys. Unlike Swift's, an ID is never that of another
// object, even after its own has died. For that it keeps the object's memory from the
// collector, as a pointer would, but it owns no count. The zero value is that of nil.
type ID struct {
	address    unsafe.Pointer
	generation uint32
}

func idOf(s object.Strong) ID { return ID{s.Header().Address(), s.Generation()} }

// ID returns the identity of the object, which need not be live.
func (r Ref[T]) ID() ID { return idOf(r.s) }

// ID is [Ref.ID].
func (a Any[I]) ID() ID { return idOf(a.s) }

// ID is [Ref.ID].
func (u Unmanaged[T]) ID() ID { return u.ref.ID() }

// String gives the object's address, and how many objects were there before it, if any.
func (id ID) String() string {
	if id.generation == 0 {
		return fmt.Sprintf("%p", id.address)
	}
	return fmt.Sprintf("%p#%d", id.address, id.generation)
}

// MarshalText makes encoders and loggers write what String does.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }
