package heapobject

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/trap"
	"github.com/swiftrt/swiftrt/metadata"
)

// plainHandles holds the types that are a Ref or an Any, and do not merely embed one.
var plainHandles class.Cache

// wordOf returns the word in h. A call of its method would be a third of a cast.
func wordOf[H Handle](h H) (s object.Strong) {
	inline.Part(func() {
		if plainHandles.Get(class.KeyOf((*H)(nil))) != nil {
			s = *(*object.Strong)(unsafe.Pointer(new(h)))
		} else {
			s = wordOfSlow(h)
		}
	})
	return s
}

func wordOfSlow[H Handle](h H) object.Strong {
	if layout.IsHandle(reflect.TypeFor[H]()) {
		plainHandles.Add(class.KeyOf((*H)(nil)), unsafe.Pointer(&plainHandles)) // any value will do
	}
	return h.word()
}

// header returns the header of a handle's object, and panics if it has none.
func header[H Handle](h H) *object.Header {
	s := wordOf(h)
	s.Get(object.Fault, (*H)(nil))
	return s.Header()
}

// ClassOf returns the class that the object was made as, like Swift's type(of:).
// h is borrowed. It is swift_getObjectType.
func ClassOf[H Handle](h H) *metadata.Class { return (*metadata.Class)(header(h).Class().Public) }

// Is reports whether the object's class is T or a subclass of T, like Swift's
// "is". It is false for nil. h is borrowed.
func Is[T any, H Handle](h H) bool {
	_, ok := BorrowAs[T](h)
	return ok
}

// As is Swift's "as?": it returns another reference to the object, owned, if
// [Is] holds. h is borrowed. It is swift_dynamicCastClass.
func As[T any, H Handle](h H) (Ref[T], bool) {
	r, ok := BorrowAs[T](h)
	return r.Retain(), ok
}

// BorrowAs is As with no retain, for "if let x = h as? T". The result is borrowed, as h is.
//
//arc:borrowed
func BorrowAs[T any, H Handle](h H) (r Ref[T], ok bool) {
	inline.Body(func() { // a call is half of Downcast
		target := (*class.Class)(casts.Get(class.KeyOf((*func(H) T)(nil))))
		var s object.Strong
		if target != nil {
			s = *(*object.Strong)(unsafe.Pointer(new(h)))
		} else {
			s, target = h.word(), castSlow[T, H]()
		}
		if !s.IsValid() {
			s.CheckOptional()
		} else if s.Header().Class().IsKindOf(target) {
			r.s, ok = s, true
		}
	})
	return r, ok
}

// casts holds the class of T under the type func(H) T, if H is one of plainHandles.
var casts class.Cache

func castSlow[T any, H Handle]() *class.Class {
	target := classOf[T]()
	if layout.IsHandle(reflect.TypeFor[H]()) {
		casts.Add(class.KeyOf((*func(H) T)(nil)), unsafe.Pointer(target))
	}
	return target
}

// MustAs is Swift's "as!": it is As, but panics with [ErrCast] or [ErrNil]. It is
// swift_dynamicCastClassUnconditional.
func MustAs[T any, H Handle](h H) Ref[T] {
	checkKind(header(h).Class(), classOf[T]())
	return Ref[T]{s: h.word()}.Retain()
}

// Upcast consumes r, and returns it as a reference to its superclass Base. Nil
// stays nil. It panics with [ErrCast] unless Base is T or a superclass of T.
//
//arc:consumes r
func Upcast[Base, T any](r Ref[T]) Ref[Base] {
	defer r.Release()
	checkKind(classOf[T](), classOf[Base]())
	return Ref[Base]{s: r.Move().s}
}

// Super is Swift's "super": it lends self as a reference to its superclass Base,
// to pass to that class's init or methods. The result is borrowed, as self is. It
// panics as Upcast does.
//
//arc:borrowed
func Super[Base, T any](self Ref[T]) Ref[Base] {
	inline.Body(func() { // a call is a tenth of ThrowingInit
		base := classOf[Base]()
		if c := classOf[T](); !c.IsKindOf(base) {
			panic(castFault(c, base.Type))
		}
		self.s.ContinueInit(base)
	})
	return Ref[Base]{s: self.s}
}

// Dynamic returns the object as the interface I, through its own class rather
// than the handle's. A call on the result reaches the most derived override,
// during Init and Deinit too. h is borrowed.
// Dynamic panics with [ErrCast] if the class does not implement I.
func Dynamic[I any, H Handle](h H) (value I) {
	inline.Body(func() { value = dynamic[I](wordOf(h), (*H)(nil)) }) // a call is half of OverrideCall
	return value
}

// dynamic is Dynamic for a word. static is a nil pointer to the type that a nil word lacks.
func dynamic[I any](s object.Strong, static any) (value I) {
	inline.Part(func() {
		payload := s.Get(object.Fault, static)
		if table := s.Header().Class().Conformance((*I)(nil)); table != nil {
			*(*[2]unsafe.Pointer)(unsafe.Pointer(&value)) = [2]unsafe.Pointer{table, payload} // I is an interface
		} else {
			value = dynamicSlow[I](s.Header())
		}
	})
	return value
}

// dynamicSlow asks Go whether the object is an I, and notes the answer in its class.
func dynamicSlow[I any](h *object.Header) I {
	value, ok := h.Pointer().(I)
	if !ok {
		panic(castFault(h.Class(), reflect.TypeFor[I]()))
	}
	if reflect.TypeFor[I]().Kind() == reflect.Interface {
		h.Class().AddConformance((*I)(nil), *(*unsafe.Pointer)(unsafe.Pointer(&value)))
	}
	return value
}

func checkKind(c, want *class.Class) {
	if !c.IsKindOf(want) {
		panic(castFault(c, want.Type))
	}
}

func castFault(c *class.Class, want reflect.Type) error {
	name, relation := names.Type(want), "embed"
	if want.Kind() == reflect.Interface {
		relation = "implement"
	}
	message := fmt.Sprintf("Could not cast value of type '%v' (%p) to '%s' (%p).", c, c, name, want)
	return trap.Swift(ErrCast, message, "%v does not %s %s", c, relation, name)
}
