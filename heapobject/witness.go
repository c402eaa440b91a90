package heapobject

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/object"
)

// Copy returns a copy of v that owns its own count of each handle in it, and its
// own duplicate of each container of handles that is tagged arc:"owned". v is
// borrowed. Copy is the value witness initializeWithCopy.
//
// Copy, [Destroy] and [Assign] refuse the types that package metadata does, except
// that T itself may have a Deinit. They never call it.
func Copy[T any](v T) T {
	inline.Body(func() { // passing v to a call and back is a quarter of StructCopy
		switch w := object.KnownWitnesses((*T)(nil)); {
		case w == nil || !w.Direct:
			v = copySlow(v)
		case !w.Trivial:
			object.RetainWords(&w.Layout, unsafe.Pointer(&v), 1)
		}
	})
	return v
}

func copySlow[T any](v T) T {
	w := object.WitnessesFor[T]()
	if err := object.Refusal(w, &v); err != nil {
		panic(err)
	}
	return object.Copy(w, v)
}

// Destroy zeroes *p, then releases the handles that it held, in the order of
// their declarations. It is the value witness destroy.
func Destroy[T any](p *T) { Assign(p, *new(T)) }

// Assign consumes v and stores it in *dst, then releases the handles of the old
// value. It is the value witness assignWithTake.
//
//arc:consumes v
func Assign[T any](dst *T, v T) {
	w := object.KnownWitnesses((*T)(nil))
	if w == nil || !w.Direct {
		assignSlow(dst, v)
	} else if *dst, v = v, *dst; !w.Trivial {
		object.ReleaseWords(&w.Layout, unsafe.Pointer(&v))
	}
}

func assignSlow[T any](dst *T, v T) {
	w := object.WitnessesFor[T]()
	object.Admit(w, &v)
	*dst, v = v, *dst
	object.Destroy(w, v)
}
