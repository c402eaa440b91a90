package heapobject

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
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
// [AllocBox] does. An AnyValue is returned as it is.
//
//arc:consumes v
func ToAnyValue[T any](v T) AnyValue {
	if a, ok := any(v).(AnyValue); ok {
		return a
	}
	a := AnyValue{value: v}
	if !object.ElementWitnessesFor[T]().Trivial {
		object.Admit(object.WitnessesFor[AnyValue](), &a)
	}
	return a
}

// Cast is Swift's "as?" from Any. The result is borrowed, as a is. It is swift_dynamicCast.
//
// If a holds an object, T may be a [Ref] to its class or a superclass, an interface
// that its class implements, or an [Any] of one. Any other value is cast as by a Go
// type assertion.
//
//arc:borrowed
func Cast[T any](a AnyValue) (result T, ok bool) {
	if whole, ok := any(a).(T); ok && reflect.TypeFor[T]().Kind() != reflect.Interface {
		return whole, true
	}
	h, ok := a.value.(Handle)
	if !ok || !layout.IsHandle(reflect.TypeOf(h)) { // a struct may embed a handle
		result, ok = a.value.(T)
		return result, ok
	}
	if h.IsNil() {
		return result, false
	}
	if target, ok := any((*T)(nil)).(castTarget); ok && layout.IsHandle(reflect.TypeFor[T]()) {
		if !target.admits(header(h)) {
			return result, false
		}
		return object.Wrap[T](h.word()), true
	}
	result, ok = header(h).Pointer().(T)
	return result, ok
}

// MustCast is Swift's "as!" from Any: it is Cast, but panics with [ErrCast].
//
//arc:borrowed
func MustCast[T any](a AnyValue) T {
	result, ok := Cast[T](a)
	if !ok {
		have, want := reflect.TypeOf(&a.value).Elem(), reflect.TypeFor[T]()
		if a.value != nil {
			have = reflect.TypeOf(a.value)
		}
		message := fmt.Sprintf("Could not cast value of type '%s' (%p) to '%s' (%p).", names.Type(have), have, names.Type(want), want)
		panic(trap.Swift(ErrCast, message, "the AnyValue holds no %s", names.Type(want)))
	}
	return result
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
func (a AnyValue) MarshalJSON() ([]byte, error) { return json.Marshal(a.value) }

// UnmarshalJSON assigns to a what package json decodes into an interface.
func (a *AnyValue) UnmarshalJSON(text []byte) error {
	var decoded AnyValue
	err := json.Unmarshal(text, &decoded.value)
	if err == nil {
		a.Assign(decoded)
	}
	return err
}
