package inspect

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
)

var wordKinds = map[reflect.Type]layout.Kind{
	reflect.TypeFor[object.Strong]():  layout.Strong,
	reflect.TypeFor[object.Weak]():    layout.Weak,
	reflect.TypeFor[object.Unowned](): layout.Unowned,
}

// A place is a type, and whether the interfaces there are looked into. They are not in a
// struct field with no tag, where they would lead to all of the program's memory.
type place struct {
	typ  reflect.Type
	open bool
}

func (p place) elem() place { return place{p.typ.Elem(), p.open} }

func placeOf(f reflect.StructField) place {
	return place{f.Type, f.Tag.Get("arc") != "" && !layout.IsIgnored(f)}
}

// A shape lists the parts of a type that may lead to an object or a block. Unlike a layout,
// it does not ask who owns them.
type shape struct {
	parts []part
	leads reach
}

// A part is a handle's word, an array, or anything else with an address in it.
type part struct {
	place
	offset uintptr
	path   string
	isWord bool
	word   layout.Kind
}

var shapes sync.Map // place to *shape

func (p place) shape() *shape {
	if s, ok := shapes.Load(p); ok {
		return s.(*shape)
	}
	s := &shape{parts: p.parts(), leads: reach{places: map[place]bool{}}}
	s.leads.add(p)
	shapes.Store(p, s)
	return s
}

func (p place) parts() (parts []part) {
	if kind, ok := wordKinds[p.typ]; ok {
		return []part{{place: p, isWord: true, word: kind}}
	}
	switch p.typ.Kind() {
	case reflect.Struct:
		for f := range p.typ.Fields() {
			for _, part := range placeOf(f).parts() {
				part.offset += f.Offset
				if !names.IsLibraryPackage(f.PkgPath) {
					part.path = "." + f.Name + part.path
				}
				parts = append(parts, part)
			}
		}
	case reflect.Array:
		if p.typ.Len() > 0 && len(p.elem().parts()) > 0 {
			return []part{{place: p}}
		}
	case reflect.Interface:
		if p.open {
			return []part{{place: p}}
		}
	case reflect.Pointer, reflect.UnsafePointer, reflect.Slice, reflect.Map, reflect.Chan:
		return []part{{place: p}}
	}
	return parts
}

// A reach says what the values of a type can lead to, through objects too.
type reach struct {
	places    map[place]bool
	protocols []reflect.Type // of its heapobject.Any handles
	handles   bool
	blocks    bool
	anything  bool // an interface may hold it
}

func (r *reach) add(p place) {
	if r.places[p] {
		return
	}
	r.places[p] = true
	switch t := p.typ; {
	case layout.IsHandle(t):
		r.handles = true
		target := t.Field(0).Type.Elem().In(0) // the marker names what it refers to
		switch {
		case wordKinds[t.Field(1).Type] != layout.Strong:
		case target.Kind() == reflect.Interface:
			r.protocols = append(r.protocols, target)
		default:
			r.add(place{target, true})
		}
	case t.Kind() == reflect.Interface && p.open:
		r.handles, r.anything = true, true
	case t == reflect.TypeFor[unsafe.Pointer]():
		r.blocks = true
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			r.add(placeOf(f))
		}
	case slices.Contains([]reflect.Kind{reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer, reflect.Chan}, t.Kind()):
		r.add(p.elem())
	}
}

func (r *reach) has(t reflect.Type) bool {
	return r.places[place{t, true}] || r.places[place{t, false}]
}

// admits reports whether an instance of c is within reach, or a block if c is nil.
func (r *reach) admits(c *class.Class) bool {
	switch {
	case r.anything:
		return true
	case c == nil:
		return r.blocks || r.has(reflect.TypeFor[heapobject.Bytes]())
	case isStorage(c):
		element := c.Type.Field(0).Type.Elem()
		return r.has(element) || slices.Contains(r.protocols, element)
	}
	return r.has(c.Type) || slices.ContainsFunc(r.protocols, reflect.PointerTo(c.Type).Implements) || c.Super != nil && r.admits(c.Super)
}

// isStorage reports whether c holds the elements of an array or a dictionary, in its first field.
func isStorage(c *class.Class) bool {
	return c.Role == class.ArrayStorage || c.Role == class.DictionaryStorage
}
