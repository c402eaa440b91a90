package inspect

import (
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// A reference is a handle that a walk has found.
type reference struct {
	target *object.Header
	kind   layout.Kind // strong, weak or unowned
	owner  uint32
	path   string
}

// A walker visits the handles in values.
type walker struct {
	found  func(reference)
	memory func([]byte)       // if set, it is shown each value
	paths  bool               // whether references need their paths
	skip   func(reflect.Type) // if set, it is given each map and interface, which are not read

	words  layout.Walker
	prefix string // of each path
}

func (w *walker) object(h *object.Header) {
	if h.Class().Fields == nil {
		w.walk(h.Class().Declared, h.Payload())
	} else if state := h.Snapshot().State; state == refcount.Live || state == refcount.Deiniting {
		for name, value := range h.Class().Fields(h.Payload()) {
			w.prefix = "." + name
			w.variable(reflect.ValueOf(&value))
		}
		w.prefix = ""
	}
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
	w.walk(layout.Reachable(p.Type().Elem()), p.UnsafePointer())
}

func (w *walker) walk(l *layout.Layout, p unsafe.Pointer) {
	if w.words.Visit == nil {
		w.words.Visit, w.words.Enter = w.word, w.enter
	}
	w.words.Value = w.memory
	_ = w.words.Values(l, p, 1) // a refused value is walked as far as it can be
}

// word may read a word of a static while a parallel test writes it. Either value will do.
//
//go:norace
func (w *walker) word(kind layout.Kind, p unsafe.Pointer) {
	ref := reference{kind: kind}
	switch kind {
	case layout.Strong:
		if s := *(*object.Strong)(p); s.IsValid() {
			ref.target, ref.owner = s.Header(), s.Owner()
		}
	case layout.Weak:
		ref.target = (*object.Weak)(p).Target()
	case layout.Unowned:
		ref.target = (*object.Unowned)(p).Target()
	}
	if ref.target == nil {
		return
	}
	if w.paths {
		ref.path = w.prefix + w.words.Path()
	}
	w.found(ref)
}

//go:norace
func (w *walker) enter(field *layout.Field, p unsafe.Pointer) bool {
	if w.skip == nil || field.Kind != layout.Map && field.Kind != layout.Interface {
		return true
	}
	if *(*uintptr)(p) != 0 { // the first word of either is zero if it is nil
		w.skip(field.Type)
	}
	return false
}
