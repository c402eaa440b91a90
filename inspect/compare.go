package inspect

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/refcount"
)

// ByPayload returns an option that makes go-cmp compare handles of every kind by
// the class and the fields of their objects. It ends on cycles, and takes lists of any
// length. A reference to an object that is not live compares as nil. Arrays,
// dictionaries, atomics, counted bytes, stored properties and values of Swift's Any
// compare by what they hold, and closures by identity. Other options apply to the fields
// as usual, and a class with unexported fields needs one, such as cmp.AllowUnexported.
func ByPayload() cmp.Option {
	return cmp.Options{
		cmp.FilterPath(
			func(p cmp.Path) bool { return opener(p.Last().Type()) != nil },
			cmp.Transformer("payload", func(value any) any { return open(reflect.ValueOf(value)) })),
		cmp.FilterPath(isSkipped, cmp.Ignore()),
	}
}

// open returns what v holds, which is one of the library's containers.
func open(v reflect.Value) any {
	addressable := reflect.New(v.Type()).Elem()
	addressable.Set(v)
	return opener(v.Type())(addressable)
}

// opener returns the function that opens an addressable value of type t, or nil if t is
// none of the library's containers.
func opener(t reflect.Type) func(reflect.Value) any {
	switch {
	case t == nil || t.Kind() != reflect.Struct || !names.IsLibraryPackage(t.PkgPath()):
	case t == reflect.TypeFor[heapobject.Bytes]():
		return func(v reflect.Value) any { return v.Addr().Interface().(*heapobject.Bytes).Data() }
	case layout.IsHandle(t):
		return referent
	default:
		if f, _, ok := layout.Wrapped(t); ok {
			return func(v reflect.Value) any { return expose(v.FieldByIndex(f.Index)).Interface() }
		}
	}
	return nil
}

// referent opens a handle.
func referent(handle reflect.Value) any {
	word := handle.Field(1)
	h := referenceAt(wordKinds[word.Type()], word.Addr().UnsafePointer()).target
	if h == nil || h.Snapshot().State != refcount.Live {
		return nil
	}
	o := &payload{Value: h.Pointer(), state: comparisonState{address: uintptr(h.Address())}}
	switch c := h.Class(); {
	case c.Role == class.Closure:
		return o.state.address
	case isStorage(c):
		elements := expose(reflect.ValueOf(o.Value).Elem().Field(0))
		if elements.Len() == 0 {
			return nil
		}
		if o.Value = elements.Interface(); c.Role == class.DictionaryStorage {
			o.Value = unordered(elements)
		}
	case c.Defined:
		o.Value = map[string]any{c.Name: o.Value}
	}
	return o
}

// expose lifts the ban on using an addressable, unexported field.
func expose(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// unordered returns a dictionary's entries as a Go map. If Go cannot compare the keys, as
// when they hold handles, it sorts the entries by what they hold.
func unordered(entries reflect.Value) any {
	byKey := make(map[any]any, entries.Len())
	for _, e := range entries.Seq2() {
		if key := e.Field(0); key.Comparable() && key.Equal(key) {
			byKey[key.Interface()] = e.Field(1).Interface()
		}
	}
	if len(byKey) == entries.Len() {
		return byKey
	}
	type entry struct{ Key, Value any }
	byOutline := map[string][]entry{}
	for _, e := range entries.Seq2() {
		key := outline(e.Field(0), outlineDepth)
		byOutline[key] = append(byOutline[key], entry{e.Field(0).Interface(), e.Field(1).Interface()})
	}
	for _, alike := range byOutline {
		slices.SortFunc(alike, func(a, b entry) int {
			return strings.Compare(outline(reflect.ValueOf(a.Value), outlineDepth), outline(reflect.ValueOf(b.Value), outlineDepth))
		})
	}
	return byOutline
}

// outlineDepth is how many handles and pointers an outline follows in a row.
const outlineDepth = 6

// outline spells v without addresses, so that values that compare equal are spelt alike.
func outline(v reflect.Value, depth int) string {
	if !v.IsValid() || depth == 0 {
		return "_"
	}
	var parts []string
	switch kind := v.Kind(); {
	case opener(v.Type()) != nil:
		opened := open(v)
		if o, ok := opened.(*payload); ok {
			opened = o.Value
		}
		return outline(reflect.ValueOf(opened), depth-1)
	case kind == reflect.Pointer || kind == reflect.Interface:
		return outline(v.Elem(), depth-1)
	case kind == reflect.Struct:
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		for _, field := range addressable.Fields() {
			parts = append(parts, outline(expose(field), depth))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, outline(element, depth-1))
		}
	case kind == reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, outline(key, depth-1)+":"+outline(value, depth-1))
		}
		slices.Sort(parts)
	case kind == reflect.Func:
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}
