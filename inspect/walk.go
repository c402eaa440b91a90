package inspect

import (
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A reference is a handle that a walk has found.
type reference struct {
	target *object.Header
	kind   object.Kind // strong, weak or unowned
	owner  uint32
	path   string
}

// A walker visits the handles in values, without recursion.
type walker struct {
	found  func(reference)
	memory func([]byte)       // if set, it is shown each run of values
	paths  bool               // whether references need their paths
	skip   func(reflect.Type) // if set, it is given each map and interface, which are not read

	pending []run
	seen    map[pointee]bool
}

// A run is n values in a row.
type run struct {
	layout  *object.Layout
	base    unsafe.Pointer
	n       int
	path    string
	indexed bool
}

type pointee struct {
	address unsafe.Pointer
	layout  *object.Layout
	n       int
}

// maxPath keeps a long chain of owned pointers from making ever longer paths.
const maxPath = 120

func (w *walker) object(h *object.Header) {
	w.walk(run{layout: h.Class().Declared, base: h.Payload(), n: 1})
}

// variable walks everything that the variable at the pointer p reaches.
func (w *walker) variable(p reflect.Value) {
	if v := p.Elem(); v.Kind() == reflect.Interface && !v.IsNil() {
		p = reflect.New(v.Elem().Type())
		p.Elem().Set(v.Elem())
	}
	if v := p.Elem(); v.Kind() == reflect.Pointer && !v.IsNil() && w.memory != nil {
		w.memory(unsafe.Slice((*byte)(v.UnsafePointer()), v.Type().Elem().Size())) // it may hold blocks, and no handle
	}
	if layout, err := object.HeldLayoutOf(p.Type().Elem()); err == nil {
		w.walk(run{layout: layout, base: p.UnsafePointer(), n: 1})
	}
}

func (w *walker) walk(first run) {
	w.pending = append(w.pending[:0], first)
	for next := 0; next < len(w.pending); next++ {
		r := w.pending[next]
		if w.memory != nil {
			w.memory(unsafe.Slice((*byte)(r.base), uintptr(r.n)*r.layout.Size))
		}
		for i := range r.n {
			path := r.path
			if w.paths && r.indexed && len(path) < maxPath {
				path += "[" + strconv.Itoa(i) + "]"
			}
			for f := range r.layout.Fields {
				field := &r.layout.Fields[f]
				w.field(field, unsafe.Add(r.base, uintptr(i)*r.layout.Size+field.Offset), path)
			}
		}
	}
}

// field may read a word of a static while a parallel test writes it. Either value will do.
//
//go:norace
func (w *walker) field(field *object.Field, p unsafe.Pointer, path string) {
	if w.paths && len(path) < maxPath {
		path += field.Path
	}
	ref := reference{kind: field.Kind, path: path}
	switch field.Kind {
	case object.KindStrong:
		if s := *(*object.Strong)(p); s.IsValid() {
			ref.target, ref.owner = s.Header(), s.Owner()
		}
	case object.KindWeak:
		ref.target = (*object.Weak)(p).Target()
	case object.KindUnowned:
		ref.target = (*object.Unowned)(p).Target()
	default:
		w.container(field, p, path)
	}
	if ref.target != nil {
		w.found(ref)
	}
}

//go:norace
func (w *walker) container(field *object.Field, p unsafe.Pointer, path string) {
	if w.skip != nil && (field.Kind == object.KindMap || field.Kind == object.KindInterface) {
		if *(*uintptr)(p) != 0 { // the first word of either is zero if it is nil
			w.skip(field.Type)
		}
		return
	}
	base, n, layout, err := field.Elements(p)
	if err != nil || n == 0 {
		return
	}
	if field.Kind != object.KindArray { // the others can lead back to themselves
		key := pointee{base, layout, n}
		if field.Kind == object.KindMap {
			key.address, path = field.Value(p).UnsafePointer(), path+"[…]"
		}
		if w.seen[key] {
			return
		}
		if w.seen == nil {
			w.seen = map[pointee]bool{}
		}
		w.seen[key] = true
	}
	w.pending = append(w.pending, run{layout, base, n, path, field.Kind == object.KindArray || field.Kind == object.KindSlice})
}

func isArrayStorage(c *object.Class) bool { return names.IsLibraryType(c.Type, "cow", "storage") }
func isClosure(c *object.Class) bool      { return names.IsLibraryType(c.Type, "heapobject", "context") }

// describeClass returns name, which is that of c, unless c is one of the library's
// private classes.
func describeClass(c *object.Class, name string) string {
	switch {
	case isArrayStorage(c):
		return "Array" + name[strings.IndexByte(name, '['):]
	case isClosure(c):
		return "closure"
	}
	return name
}
