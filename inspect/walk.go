package inspect

import (
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// There are two ways to read here. Memory that no other goroutine is writing is read in full.
// Of memory that may be shared, only single words are loaded, which hold a valid pointer or nil
// whatever a writer does. A slice, a map or an interface could be torn, and is left unread.

// A reference is a handle that a walk has found.
type reference struct {
	target *object.Header
	kind   layout.Kind // strong, weak or unowned
	owner  uint32
	path   string
}

// referenceAt reads the handle's word at p. The target is nil if the handle is nil or stale.
//
//go:norace
func referenceAt(kind layout.Kind, p unsafe.Pointer) reference {
	ref := reference{kind: kind}
	switch kind {
	case layout.Weak:
		ref.target = (*object.Weak)(p).Target()
	case layout.Unowned:
		ref.target = (*object.Unowned)(p).Target()
	default:
		if s := *(*object.Strong)(p); s.IsValid() {
			ref.kind, ref.target, ref.owner = layout.Strong, s.Header(), s.Owner()
		}
	}
	return ref
}

//go:norace
func pointerAt(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }

// storageAt reads a slice of the library's own. Its array is never replaced, so any length fits.
//
//go:norace
func storageAt(p unsafe.Pointer) (first unsafe.Pointer, n int) {
	s := *(*[]struct{})(p) // every slice has the same header
	return unsafe.Pointer(unsafe.SliceData(s)), len(s)
}

// isEmpty reports whether p is a slice, a map or a channel with nothing in it. A length is one
// word, in the same place whatever the elements are.
//
//go:norace
func isEmpty(kind reflect.Kind, p unsafe.Pointer) bool {
	switch kind {
	case reflect.Slice:
		return len(*(*[]struct{})(p)) == 0
	case reflect.Map:
		return len(*(*map[int]struct{})(p)) == 0
	case reflect.Chan:
		return len(*(*chan struct{})(p)) == 0
	}
	return false
}

// A walker visits the handles in values and objects.
type walker struct {
	found   func(reference)
	address func(unsafe.Pointer) // if set, it is given each pointer, which may be a block's
	// unread, if set, says that objects and all that lies behind a pointer may be shared.
	// It is given the type of each container there that is not empty.
	unread   func(reflect.Type)
	paths    bool // references need their paths
	backward bool // elements are visited from the last
	stopped  bool // set it to end the walk
	steps    int  // how much has been read

	seen map[visit]bool
}

type visit struct {
	place
	address unsafe.Pointer
	length  int
}

// value walks all that v leads to, up to the first handles.
func (w *walker) value(v any, path string) {
	w.variable(unsafe.Pointer(&v), reflect.TypeFor[any](), path)
}

// variable is value for the t at p.
func (w *walker) variable(p unsafe.Pointer, t reflect.Type, path string) {
	w.parts(place{t, true}.shape(), p, false, path)
}

func (w *walker) parts(s *shape, base unsafe.Pointer, shared bool, path string) {
	for i := 0; i < len(s.parts) && !w.stopped; i++ {
		part := &s.parts[i]
		p, path := unsafe.Add(base, part.offset), w.join(path, part.path)
		switch w.steps++; {
		case part.isWord:
			w.word(part.word, p, path)
		case part.typ.Kind() == reflect.Array:
			w.elements(part.elem(), p, part.typ.Len(), shared, path)
		case pointerAt(p) != nil: // the first word of any other part is nil if the part is
			w.container(part.place, p, shared, path)
		}
	}
}

func (w *walker) word(kind layout.Kind, p unsafe.Pointer, path string) {
	if ref := referenceAt(kind, p); ref.target != nil {
		ref.path = path
		w.found(ref)
	}
}

func (w *walker) container(at place, p unsafe.Pointer, shared bool, path string) {
	kind := at.typ.Kind()
	if w.address != nil && (kind == reflect.Pointer || kind == reflect.UnsafePointer || kind == reflect.Slice) {
		w.address(pointerAt(p))
	}
	leads := &at.shape().leads
	mayHoldBlocks := w.address != nil && (leads.blocks || !shared)
	switch v := reflect.NewAt(at.typ, p).Elem(); {
	case kind == reflect.UnsafePointer || !leads.handles && !mayHoldBlocks:
	case kind == reflect.Pointer:
		// Blocks are looked for behind one pointer only, since a block may point to freed ones.
		if target := pointerAt(p); target != nil && (leads.handles || !shared) && w.isNew(at, target, 1) {
			w.parts(at.elem().shape(), target, w.unread != nil, path)
		}
	case shared || kind == reflect.Chan:
		if w.unread != nil && !isEmpty(kind, p) {
			w.unread(at.typ)
		}
	case kind == reflect.Interface:
		value := reflect.New(v.Elem().Type())
		value.Elem().Set(v.Elem())
		w.variable(value.UnsafePointer(), v.Elem().Type(), path)
	case len(at.elem().shape().parts) == 0 || !w.isNew(at, v.UnsafePointer(), v.Len()):
	case kind == reflect.Slice:
		w.elements(at.elem(), v.UnsafePointer(), v.Len(), false, path)
	default:
		shape, value := at.elem().shape(), reflect.New(at.typ.Elem())
		for entries := v.MapRange(); !w.stopped && entries.Next(); {
			value.Elem().SetIterValue(entries)
			w.parts(shape, value.UnsafePointer(), false, w.join(path, "[…]"))
		}
	}
}

func (w *walker) isNew(at place, p unsafe.Pointer, length int) bool {
	if w.seen == nil {
		w.seen = map[visit]bool{}
	}
	before := len(w.seen)
	w.seen[visit{at, p, length}] = true
	return len(w.seen) > before
}

func (w *walker) elements(at place, first unsafe.Pointer, n int, shared bool, path string) {
	shape := at.shape()
	w.each(first, n, at.typ.Size(), path, func(p unsafe.Pointer, path string) { w.parts(shape, p, shared, path) })
}

func (w *walker) each(first unsafe.Pointer, n int, size uintptr, path string, f func(p unsafe.Pointer, path string)) {
	for step := 0; step < n && !w.stopped; step++ {
		i, index := step, ""
		if w.backward {
			i = n - 1 - step
		}
		if w.paths {
			index = "[" + strconv.Itoa(i) + "]"
		}
		f(unsafe.Add(first, uintptr(i)*size), w.join(path, index))
	}
}

// join adds a step to a path, if paths are wanted and this one is not yet too long to show.
func (w *walker) join(path, step string) string {
	if !w.paths || len(path) > 120 {
		return path
	}
	return path + step
}

// object visits the handles that an object owns, and the blocks that it points to.
func (w *walker) object(h *object.Header) {
	c := h.Class()
	if w.address != nil {
		blocks := walker{found: func(reference) {}, address: w.address, unread: func(reflect.Type) {}}
		if w.unread != nil {
			blocks.unread = func(t reflect.Type) {
				if leads := (place{t, false}).shape().leads; leads.blocks {
					w.unread(reflect.TypeFor[unsafe.Pointer]())
				}
			}
		}
		blocks.parts(place{c.Type, false}.shape(), h.Payload(), true, "")
	}
	switch state := h.Snapshot().State; {
	case w.unread != nil:
		if c.Fields != nil { // which is the user's code, and reads what it likes
			w.unread(reflect.TypeFor[any]())
		}
		w.fields(c.Declared, h.Payload(), "")
	case c.Fields == nil:
		var words layout.Walker
		words.Visit = func(kind layout.Kind, p unsafe.Pointer) { w.word(kind, p, words.Path()) }
		_ = words.Values(c.Declared, h.Payload(), 1) // a refused value is walked as far as it can be
	case state == refcount.Live || state == refcount.Deiniting:
		for name, value := range c.Fields(h.Payload()) {
			w.seen = nil
			w.value(value, "."+name)
		}
	}
}

// fields visits the handles in a value that may be shared.
func (w *walker) fields(l *layout.Layout, base unsafe.Pointer, path string) {
	for i := 0; i < len(l.Fields) && !w.stopped; i++ {
		f := &l.Fields[i]
		p, path := unsafe.Add(base, f.Offset), w.join(path, f.Path)
		element := func(p unsafe.Pointer, path string) { w.fields(f.Elem, p, path) }
		switch w.steps++; {
		case f.Kind <= layout.Unowned:
			w.word(f.Kind, p, path)
		case f.Kind == layout.Array:
			w.each(p, f.Type.Len(), f.Elem.Size, path, element)
		case f.Kind == layout.Storage:
			first, n := storageAt(p)
			w.each(first, n, f.Elem.Size, path, element)
		case pointerAt(p) != nil && !isEmpty(f.Type.Kind(), p):
			w.unread(f.Type)
		}
	}
}

// A searcher finds all that some values keep alive. The values are the caller's to read,
// but the objects may be shared.
type searcher struct {
	walker
	// reached is given the address of each object, once or more, and says whether to look
	// inside it. If blocks is set, which needs tracker.mu, it is also given each block.
	reached func(unsafe.Pointer) (enter bool)
	blocks  bool
	missed  []reflect.Type // the containers that could not be read, each once

	depth   int
	waiting []*object.Header
}

// start returns the walker, to be given the values.
func (s *searcher) start() *walker {
	if s.found != nil {
		return &s.walker
	}
	s.backward = true // what was added last is most often what is looked for
	s.found = func(ref reference) {
		if ref.kind == layout.Strong {
			s.object(ref.target)
		}
	}
	s.unread = func(t reflect.Type) {
		if !slices.Contains(s.missed, t) {
			s.missed = append(s.missed, t)
		}
	}
	if s.blocks {
		s.address = func(p unsafe.Pointer) {
			if r := tracker.records[uintptr(p)]; r != nil && r.class == nil {
				s.reached(p)
			}
		}
	}
	return &s.walker
}

// object searches from h. It recurses only so far, and leaves the rest to its outermost call.
func (s *searcher) object(h *object.Header) {
	const maxDepth = 64
	if !s.reached(h.Address()) {
		return
	}
	if s.depth == maxDepth {
		s.waiting = append(s.waiting, h)
		return
	}
	s.depth++
	s.start().object(h)
	for s.depth == 1 && len(s.waiting) > 0 {
		h, s.waiting = s.waiting[len(s.waiting)-1], s.waiting[:len(s.waiting)-1]
		s.walker.object(h)
	}
	s.depth--
}
