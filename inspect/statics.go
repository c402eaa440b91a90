package inspect

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/roots"
)

// leaked returns the live records that no static or immortal object holds. If busy
// is set, other tests are running, and the maps and interfaces in statics cannot be
// read. Records that those could hold, going by their types, are then unsure.
func leaked(live []*record, busy bool) (leaks, unsure []*record) {
	if len(live) == 0 {
		return nil, nil
	}
	held := map[unsafe.Pointer]bool{}
	var queue []*object.Header
	hold := func(h *object.Header) {
		if !held[h.Address()] {
			held[h.Address()], queue = true, append(queue, h)
		}
	}
	hidden := typeSet{}
	w := walker{
		found: func(ref reference) {
			if ref.kind == layout.Strong {
				hold(ref.target)
			}
		},
		memory: blockFinder(live, func(r *record) { held[r.address()] = true }),
	}
	if busy {
		w.skip = hidden.add
	}
	split := func(records []*record) (in, out []*record) {
		for ; len(queue) > 0; queue = queue[1:] {
			w.object(queue[0])
		}
		for _, r := range records {
			if held[r.address()] {
				in = append(in, r)
			} else {
				out = append(out, r)
			}
		}
		return in, out
	}

	for _, h := range object.Immortals() {
		hold(h)
	}
	for variable := range roots.All {
		w.variable(variable)
	}
	_, leaks = split(live)

	w.skip = nil // what follows is the test's own
	for _, r := range leaks {
		if r.header != nil && hidden.admits(r.header.Class()) {
			hold(r.header)
		}
	}
	unsure, leaks = split(leaks)
	return leaks, unsure
}

// A typeSet holds some types, and all that their values can lead to.
type typeSet map[reflect.Type]bool

var anyType = reflect.TypeFor[any]()

func (s typeSet) add(t reflect.Type) {
	if s[t] {
		return
	}
	switch s[t] = true; {
	case layout.IsHandle(t):
		s.add(t.Field(0).Type.Elem().In(0)) // the marker names what it refers to
	case t.Kind() == reflect.Interface:
		s[anyType] = true
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			if f.Type.Kind() != reflect.Interface || f.Tag.Get("arc") == "owned" {
				s.add(f.Type)
			}
		}
	case slices.Contains([]reflect.Kind{reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer}, t.Kind()):
		s.add(t.Elem())
	}
}

// admits reports whether values of the types could hold an instance of c.
func (s typeSet) admits(c *class.Class) bool {
	if c.Role == class.ArrayStorage {
		return s[anyType] || s[c.Type.Field(0).Type.Elem()]
	}
	return s[anyType] || s[c.Type] || c.Super != nil && s.admits(c.Super)
}

// blockFinder returns a function that looks in memory for the addresses of the
// blocks among records, or nil if there are none. A block has no handle, so any
// word that holds its address counts as one.
func blockFinder(records []*record, found func(*record)) func([]byte) {
	blocks := map[uintptr]*record{}
	for _, r := range records {
		if r.header == nil {
			blocks[uintptr(r.address())] = r
		}
	}
	if len(blocks) == 0 {
		return nil
	}
	return func(memory []byte) { scan(memory, blocks, found) }
}

//go:norace
func scan(memory []byte, blocks map[uintptr]*record, found func(*record)) {
	const size = unsafe.Sizeof(uintptr(0))
	base := unsafe.Pointer(unsafe.SliceData(memory))
	if uintptr(base)%size != 0 { // then it holds no pointers
		return
	}
	for _, word := range unsafe.Slice((*uintptr)(base), uintptr(len(memory))/size) {
		if r := blocks[word]; r != nil {
			found(r)
		}
	}
}
