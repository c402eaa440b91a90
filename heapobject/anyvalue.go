package heapobject

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/printing"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// An AnyValue is Swift's Any: it holds a value of any type, and owns the handles in it.
// Unlike a Go interface, it does so wherever it stands, as in a field of a generic class.
// It is owned and borrowed as a [Ref] is. The zero value holds nothing.
type AnyValue struct {
	_     [0]func() // forbids ==, which would panic on a handle
	value any       `arc:"wrapped"`
}

// ToAnyValue consumes v, and returns an owned AnyValue that holds it. It refuses what
// [AllocBox] does. An AnyValue is returned as it is, and a nil handle gives the zero value.
//
//arc:consumes v
func ToAnyValue[T any](v T) AnyValue {
	a := AnyValue{value: v}
	switch t := valueTypeOf(a.value); {
	case t.isHandle && a.handle().IsNil():
		return AnyValue{}
	case t.isAnyValue:
		return a.value.(AnyValue)
	case !t.isAlwaysOwned:
		object.Admit(object.WitnessesFor[AnyValue](), &a)
	}
	return a
}

// A valueType is what ToAnyValue and Cast need to know about a type.
type valueType struct {
	isHandle      bool // a Ref or an Any itself, and not a struct that embeds one
	isAnyValue    bool
	isInterface   bool
	isAlwaysOwned bool // no value of it is refused
}

var valueTypes, targetTypes class.Cache // of *valueType, by the type and by a pointer to it

func valueTypeOf(v any) *valueType {
	if v == nil {
		return &noValue
	}
	if t := valueTypes.Get(class.KeyOf(v)); t != nil {
		return (*valueType)(t)
	}
	return addValueType(&valueTypes, class.KeyOf(v), reflect.TypeOf(v))
}

func addValueType(cache *class.Cache, key class.Key, t reflect.Type) *valueType {
	l := layout.Of(reflect.ArrayOf(1, t)) // as an element
	return (*valueType)(cache.Add(key, unsafe.Pointer(&valueType{
		isHandle:      layout.IsHandle(t) && t.Implements(reflect.TypeFor[Handle]()),
		isAnyValue:    t == reflect.TypeFor[AnyValue](),
		isInterface:   t.Kind() == reflect.Interface,
		isAlwaysOwned: l.Err == nil && !l.Dynamic,
	})))
}

var noValue = valueType{isAlwaysOwned: true}

// handle returns the handle that a holds. An interface is a type, then the address of the value.
func (a AnyValue) handle() object.Strong { return *(*[2]*object.Strong)(unsafe.Pointer(&a.value))[1] }

// Cast is Swift's "as?" from Any. The result is borrowed, as a is. It is swift_dynamicCast.
//
// If a holds an object, T may be a [Ref] to its class or a superclass, an interface
// that its class implements, or an [Any] of one. Any other value is cast as by a Go
// type assertion, which sees no method that has a pointer receiver.
//
// An object that is cast to an interface is its bare pointer, which holds no count.
// To keep the result, Retain a.
//
//arc:borrowed
func Cast[T any](a AnyValue) (result T, ok bool) {
	target := (*valueType)(targetTypes.Get(class.KeyOf((*T)(nil))))
	if target == nil {
		target = addValueType(&targetTypes, class.KeyOf((*T)(nil)), reflect.TypeFor[T]())
	}
	result, ok = a.value.(T)
	switch {
	case target.isAnyValue:
		return any(a).(T), true
	case ok && !target.isInterface, !target.isInterface && !target.isHandle, !valueTypeOf(a.value).isHandle:
		return result, ok
	}
	s := a.handle()
	s.CheckOptional()
	if target.isInterface {
		result, ok = s.Header().Pointer().(T)
	} else if ok = any((*T)(nil)).(castTarget).admits(s.Header()); ok {
		result = object.Wrap[T](s)
	}
	return result, ok
}

// MustCast is Swift's "as!" from Any: it is Cast, but panics with [ErrCast].
//
//arc:borrowed
func MustCast[T any](a AnyValue) T {
	result, ok := Cast[T](a)
	if !ok {
		panic(a.castFault(reflect.TypeFor[T]()))
	}
	return result
}

// castFault names an object by its own class, as Swift does, and not by its handle's type.
func (a AnyValue) castFault(want reflect.Type) error {
	have := reflect.TypeFor[any]()
	if a.value != nil {
		have = reflect.TypeOf(a.value)
	}
	name, address := names.Type(have), any(have)
	if valueTypeOf(a.value).isHandle {
		a.handle().CheckOptional()
		c := a.handle().Header().Class()
		name, address = c.String(), c
	}
	message := fmt.Sprintf("Could not cast value of type '%s' (%p) to '%s' (%p).", name, address, names.Type(want), want)
	return trap.Swift(ErrCast, message, "the AnyValue holds no %s", names.Type(want))
}

// A castTarget is a pointer to a strong handle. Its method is called on nil.
type castTarget interface{ admits(h *object.Header) bool }

func (*Ref[T]) admits(h *object.Header) bool { return h.Class().IsKindOf(classOf[T]()) }

func (*Any[I]) admits(h *object.Header) bool {
	_, ok := h.Pointer().(I)
	return ok
}

// Get returns the value, borrowed, for a type switch. An object is there as the handle
// that it was given as.
//
//arc:borrowed
func (a AnyValue) Get() any { return a.value }

// IsNil reports whether a holds nothing.
func (a AnyValue) IsNil() bool { return a.value == nil }

// Retain returns an owned copy of a.
func (a AnyValue) Retain() AnyValue { return object.Copy(object.WitnessesFor[AnyValue](), a) }

// Release empties a, and releases the handles in its value.
func (a *AnyValue) Release() { a.Assign(AnyValue{}) }

// Move empties a, and returns an AnyValue that owns its value.
func (a *AnyValue) Move() (moved AnyValue) {
	moved, *a = *a, AnyValue{}
	return moved
}

// Assign consumes v and stores it in a, then releases what a held.
//
//arc:consumes v
func (a *AnyValue) Assign(v AnyValue) {
	*a, v = v, *a
	object.Destroy(object.WitnessesFor[AnyValue](), v)
}

// String prints the value as fmt does.
func (a AnyValue) String() string { return fmt.Sprint(a.value) }

// LogValue makes package slog print what String does.
func (a AnyValue) LogValue() slog.Value { return slog.StringValue(a.String()) }

// MarshalJSON encodes the value. It returns an error if that holds a handle.
func (a AnyValue) MarshalJSON() ([]byte, error) { return printing.JSON(a.value) }

// UnmarshalJSON assigns to a what package json decodes into an interface.
func (a *AnyValue) UnmarshalJSON(text []byte) error {
	var decoded AnyValue
	err := json.Unmarshal(text, &decoded.value)
	if err == nil {
		a.Assign(decoded)
	}
	return err
}
