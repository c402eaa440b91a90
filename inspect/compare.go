package inspect

import (
	"reflect"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/refcount"
)

// ByPayload returns an option that makes go-cmp compare handles of every kind by
// the class and the fields of their objects, and that ends on cycles. A reference
// to an object that is not live compares as nil. Arrays, atomics, counted bytes and
// stored properties compare by what they hold, and closures by identity.
func ByPayload() cmp.Option {
	return cmp.FilterPath(
		func(p cmp.Path) bool { _, ok := contents(p.Last().Type()); return ok },
		cmp.Transformer("payload", func(value any) any {
			v := reflect.New(reflect.TypeOf(value)).Elem()
			v.Set(reflect.ValueOf(value))
			open, _ := contents(v.Type())
			return open(v)
		}))
}

// contents returns the function that opens an addressable value of type t, if t is
// one of the library's containers.
func contents(t reflect.Type) (open func(reflect.Value) any, ok bool) {
	switch {
	case t == nil || t.Kind() != reflect.Struct || !names.IsLibraryPackage(t.PkgPath()):
	case t == reflect.TypeFor[heapobject.Bytes]():
		return func(v reflect.Value) any { return v.Addr().Interface().(*heapobject.Bytes).Data() }, true
	case layout.IsHandle(t):
		return referent, true
	default:
		if f, _, ok := layout.Wrapped(t); ok {
			return func(v reflect.Value) any { return expose(v.FieldByIndex(f.Index)) }, true
		}
	}
	return nil, false
}

// referent opens a value whose only handle is what it stands for.
func referent(v reflect.Value) (opened any) {
	w := walker{found: func(ref reference) {
		switch h := ref.target; {
		case h.Snapshot().State != refcount.Live:
		case h.Class().Role == class.Closure:
			opened = uintptr(h.Address())
		case h.Class().Role == class.ArrayStorage:
			if elements := reflect.ValueOf(h.Pointer()).Elem().Field(0); elements.Len() > 0 {
				opened = expose(elements)
			}
		case h.Class().Defined:
			opened = map[string]any{h.Class().Name: h.Pointer()}
		default:
			opened = h.Pointer()
		}
	}}
	w.variable(v.Addr())
	return opened
}

// expose returns the value of an addressable, unexported field.
func expose(field reflect.Value) any {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Interface()
}
