package layout

import (
	"reflect"

	"github.com/swiftrt/swiftrt/internal/names"
)

var words = map[string]Kind{"strong": Strong, "weak": Weak, "unowned": Unowned}

// wordKind recognises the untyped words of package object, by the tag of their first field.
func wordKind(t reflect.Type) (kind Kind, ok bool) {
	if t.Kind() == reflect.Struct && t.NumField() > 0 && names.IsLibraryPackage(t.Field(0).PkgPath) {
		kind, ok = words[t.Field(0).Tag.Get("arc")]
	}
	return kind, ok
}

func isWord(t reflect.Type) bool {
	_, ok := wordKind(t)
	return ok
}

// IsHandle reports whether t is a typed handle: an empty marker, then a word.
func IsHandle(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(0).Type.Size() == 0 && isWord(t.Field(1).Type)
}

// IsRefTo reports whether t is heapobject.Ref[class], whose marker is a [0]func(*T).
func IsRefTo(t, class reflect.Type) bool {
	return IsHandle(t) && t.Field(1).Tag.Get("arc") == "ref" && t.Field(0).Type.Elem().In(0) == reflect.PointerTo(class)
}

// Wrapped returns the field that holds the value, if t is one of the library's wrappers.
func Wrapped(t reflect.Type) (f reflect.StructField, isStoredProperty, ok bool) {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if tag := t.Field(i).Tag.Get("arc"); tag == "property" || tag == "wrapped" {
			return t.Field(i), tag == "property", true
		}
	}
	return f, false, false
}

// IsIgnored reports whether f is tagged arc:"-".
func IsIgnored(f reflect.StructField) bool { return rules[f.Tag.Get("arc")] == ignored }

// Recycled is the only field of heapobject.Recycled.
type Recycled struct{}

// IsRecycledMark reports whether t is heapobject.Recycled.
func IsRecycledMark(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Type == reflect.TypeFor[Recycled]()
}

// Superclass returns the embedded struct that t starts with, after any heapobject.Recycled.
func Superclass(t reflect.Type) (f reflect.StructField, ok bool) {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f = t.Field(i); !IsRecycledMark(f.Type) {
			return f, f.Anonymous && f.Type.Kind() == reflect.Struct && !IsHandle(f.Type) && !IsIgnored(f)
		}
	}
	return f, false
}

// HasPointers reports whether a t can refer to other memory.
func HasPointers(t reflect.Type) bool { return hasPointers(t, false) }

// HasPlainPointers reports whether a t can still do so once its handles are empty.
func HasPlainPointers(t reflect.Type) bool { return hasPointers(t, true) }

func hasPointers(t reflect.Type, emptied bool) bool {
	switch {
	case emptied && isWord(t):
		return false
	case t.Kind() == reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem(), emptied)
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			if hasPointers(f.Type, emptied && !IsIgnored(f)) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
