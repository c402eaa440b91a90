package object

import (
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/trap"
)

var valueLayouts Cache // of *Layout

// LayoutFor returns the layout of T. It panics if T has no usable one.
func LayoutFor[T any]() *Layout {
	if l := valueLayouts.Get(KeyOf((*T)(nil))); l != nil {
		return (*Layout)(l)
	}
	return (*Layout)(valueLayouts.Add(KeyOf((*T)(nil)), &must(LayoutOf(reflect.TypeFor[T]())).Entry))
}

// IsTrivial reports whether the type that static points to is known to hold no
// handles. Unlike LayoutFor, it inlines.
func IsTrivial(static any) bool {
	l := (*Layout)(valueLayouts.Guess(KeyOf(static)))
	return l != nil && l.key == KeyOf(static) && l.Fields == nil
}

// onlyStrong returns the strong word in the value at p, if that is its only
// handle. Such values need no walk, and so can stay on the caller's stack.
func (l *Layout) onlyStrong(p unsafe.Pointer) *Strong {
	if len(l.Fields) == 1 && l.Fields[0].Kind == KindStrong {
		return (*Strong)(unsafe.Add(p, l.Fields[0].Offset))
	}
	return nil
}

// Copy returns a copy of v, whose layout is l, that owns its handles.
func Copy[T any](l *Layout, v T) T {
	if len(l.Fields) == 0 {
		return v
	}
	if s := l.onlyStrong(unsafe.Pointer(&v)); s != nil {
		*s = s.Retain(RetainSlow)
		return v
	}
	scratch := l.scratch.Get()
	p := (*T)(unsafe.Pointer(scratch)) // the pool's values are Ts
	*p = v
	RetainValues(l, unsafe.Pointer(p), 1)
	v, *p = *p, *new(T)
	l.scratch.Put(scratch)
	return v
}

// Assign stores v at dst, then releases the handles of the old value. l is their layout.
func Assign[T any](l *Layout, dst *T, v T) {
	if len(l.Fields) == 0 {
		*dst = v
		return
	}
	old := *dst
	*dst = v
	if s := l.onlyStrong(unsafe.Pointer(&old)); s != nil {
		ReleaseSlow(*s, 0) // a value's handle is often the last
		return
	}
	scratch := l.scratch.Get()
	p := (*T)(unsafe.Pointer(scratch))
	*p = old
	DestroyValues(l, unsafe.Pointer(p), 1)
	*p = *new(T)
	l.scratch.Put(scratch)
}

// RetainValues turns n bitwise copies on the heap into copies that own their
// handles. If a handle cannot be retained, it empties them all and panics.
func RetainValues(l *Layout, base unsafe.Pointer, n int) {
	var c copier
	c.values(l, base, n)
	for len(c.pending) > 0 {
		next := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.values(next.layout, next.base, next.n)
	}
	for i := len(c.stores) - 1; i >= 0; i-- {
		c.stores[i]()
	}
	if c.err != nil {
		DestroyValues(l, base, n)
		panic(c.err)
	}
}

// A copier retains handles and duplicates the containers that own them. It goes
// on past a fault, leaving nil there, so that what it has made can be destroyed.
type copier struct {
	pending []values        // duplicated elements that are still bitwise copies
	stores  []func()        // put finished elements into their maps and interfaces, innermost last
	seen    map[values]bool // the containers that have been duplicated
	err     error
}

type values struct {
	layout *Layout
	base   unsafe.Pointer
	n      int
}

func (c *copier) values(l *Layout, base unsafe.Pointer, n int) {
	for v := range uintptr(n) {
		for i := range l.Fields {
			field := &l.Fields[i]
			if err := c.field(field, unsafe.Add(base, v*l.Size+field.Offset)); c.err == nil {
				c.err = err
			}
		}
	}
}

func (c *copier) field(field *Field, p unsafe.Pointer) (err error) {
	switch field.Kind {
	case KindStrong:
		if s := (*Strong)(p); s.h != nil {
			*s, err = s.retainOwned()
		}
	case KindWeak:
		*(*Weak)(p), err = (*Weak)(p).retainOwned()
	case KindUnowned:
		*(*Unowned)(p), err = (*Unowned)(p).retainOwned()
	case KindArray:
		c.values(field.Elem, p, field.Type.Len())
	default:
		if v := field.Value(p); !v.IsNil() {
			err = c.container(field, v)
		}
	}
	return err
}

// container replaces v with a duplicate, whose elements are retained later.
func (c *copier) container(field *Field, v reflect.Value) error {
	t, layout, n := field.Type, field.Elem, 1
	if field.Kind != KindInterface && (field.Kind != KindSlice || v.Len() > 0) {
		key := values{layout, v.UnsafePointer(), 0}
		if c.seen[key] {
			v.SetZero()
			return trap.New(ErrLayout, `a %s that is tagged arc:"owned" has two owners, or leads back to itself`, names.Type(t))
		}
		if c.seen == nil {
			c.seen = map[values]bool{}
		}
		c.seen[key] = true
	}
	var clone reflect.Value
	switch field.Kind {
	case KindSlice:
		n = v.Len()
		clone = reflect.MakeSlice(t, n, n)
		reflect.Copy(clone, v)
		v.Set(clone)
	case KindPointer:
		clone = reflect.New(t.Elem())
		clone.Elem().Set(v.Elem())
		v.Set(clone)
	case KindMap:
		var keys []reflect.Value
		n, clone = v.Len(), reflect.MakeSlice(reflect.SliceOf(t.Elem()), v.Len(), v.Len())
		for key, value := range v.Seq2() {
			clone.Index(len(keys)).Set(value)
			keys = append(keys, key)
		}
		v.Set(reflect.MakeMapWithSize(t, n))
		c.stores = append(c.stores, func() {
			for i, key := range keys {
				v.SetMapIndex(key, clone.Index(i))
			}
		})
	case KindInterface:
		var err error
		if layout, err = layoutOf(layoutKey{v.Elem().Type(), owned}); err != nil {
			v.SetZero()
			return err
		}
		clone = reflect.New(v.Elem().Type())
		clone.Elem().Set(v.Elem())
		c.stores = append(c.stores, func() { v.Set(clone.Elem()) })
	}
	c.pending = append(c.pending, values{layout, clone.UnsafePointer(), n})
	return nil
}
