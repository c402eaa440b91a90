package object

import (
	"reflect"
	"unsafe"
)

// Elements returns the elements of the container at p, as a run of n values in
// memory. Those of a map or an interface are copies. An interface can hold a value
// that has no usable layout, which is an error.
//
//go:norace
func (f *Field) Elements(p unsafe.Pointer) (base unsafe.Pointer, n int, l *Layout, err error) {
	switch f.Kind {
	case KindArray:
		return p, f.Type.Len(), f.Elem, nil
	case KindSlice:
		s := *(*[]struct{})(p) // every slice has the same header
		return unsafe.Pointer(unsafe.SliceData(s)), len(s), f.Elem, nil
	}
	v := f.Value(p)
	switch {
	case v.IsNil():
		return nil, 0, nil, nil
	case f.Kind == KindPointer:
		return v.UnsafePointer(), 1, f.Elem, nil
	case f.Kind == KindMap:
		values := reflect.MakeSlice(reflect.SliceOf(f.Type.Elem()), 0, v.Len())
		for _, value := range v.Seq2() {
			values = reflect.Append(values, value)
		}
		return values.UnsafePointer(), values.Len(), f.Elem, nil
	}
	if l, err = layoutOf(layoutKey{v.Elem().Type(), owned}); err != nil || len(l.Fields) == 0 {
		return nil, 0, nil, err
	}
	value := reflect.New(v.Elem().Type())
	value.Elem().Set(v.Elem())
	return value.UnsafePointer(), 1, l, nil
}

// Value returns the field at p, settable.
func (f *Field) Value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(f.Type, p).Elem() }
