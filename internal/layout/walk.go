package layout

import (
	"cmp"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// A Mode says what a walk does to the containers on its way.
type Mode uint8

const (
	Read      Mode = iota
	Update         // changed words are stored back into their maps and interfaces
	Duplicate      // each container is replaced by a copy, and the words there are visited
)

// A Walker visits the words in values, in order and without recursion. It goes on past a
// fault. It never changes an interface, or a map that it updates, that holds no word.
type Walker struct {
	Mode  Mode
	Visit func(kind Kind, word unsafe.Pointer)

	stack     []run
	seen      map[run]bool
	words     int   // visited so far
	refused   error // the type of a value in an interface
	ownedOnce error // a container that was to be duplicated twice
}

// A run is some values in a row.
type run struct {
	layout *Layout
	base   unsafe.Pointer
	left   int     // values, with the one at base
	index  int     // of that one
	next   int     // its next field
	finish *func() // if not nil, it is called after the last
}

// Values walks n values, and returns the first fault.
func (w *Walker) Values(l *Layout, base unsafe.Pointer, n int) error {
	w.stack = append(w.stack, run{layout: l, base: base, left: n})
	return w.drain()
}

// Field walks the one field at p, and returns the first fault.
func (w *Walker) Field(f *Field, p unsafe.Pointer) error {
	w.enter(f, p)
	return w.drain()
}

// Path spells the way from the first of Values to the word that is being visited. It
// stops growing after about 120 bytes.
func (w *Walker) Path() (path string) {
	for i := 0; i < len(w.stack) && len(path) < 120; i++ {
		f := &w.stack[i].layout.Fields[w.stack[i].next-1]
		switch path += f.Path; f.Kind {
		case Array, Slice, Storage:
			path += "[" + strconv.Itoa(w.stack[i+1].index) + "]"
		case Map:
			path += "[…]"
		}
	}
	return path
}

func (w *Walker) drain() error {
	for len(w.stack) > 0 {
		r := &w.stack[len(w.stack)-1]
		switch {
		case r.left > 0 && r.next < len(r.layout.Fields):
			f := &r.layout.Fields[r.next]
			r.next++
			w.enter(f, unsafe.Add(r.base, f.Offset))
		case r.left > 1:
			r.base, r.left, r.index, r.next = unsafe.Add(r.base, r.layout.Size), r.left-1, r.index+1, 0
		default:
			if r.finish != nil {
				(*r.finish)()
			}
			*r, w.stack = run{}, w.stack[:len(w.stack)-1]
		}
	}
	err := cmp.Or(w.refused, w.ownedOnce)
	w.seen, w.refused, w.ownedOnce = nil, nil, nil
	return err
}

func (w *Walker) enter(f *Field, p unsafe.Pointer) {
	if f.Kind <= Unowned {
		w.words++
		w.Visit(f.Kind, p)
		return
	}
	if f.Kind == Array {
		w.stack = append(w.stack, run{layout: f.Elem, base: p, left: f.Type.Len()})
		return
	}
	if isNil(p) {
		return
	}
	switch v := reflect.NewAt(f.Type, p).Elem(); {
	case f.Kind == Interface:
		w.enterInterface(f, v)
	case w.hasSeen(f, v):
		if w.Mode == Duplicate {
			v.SetZero()
			w.ownedOnce = trap.New(ErrLayout, `a %s that is tagged arc:"owned" has two owners, or leads back to itself`, names.Type(f.Type))
		}
	case f.Kind == Map:
		w.enterMap(f, v)
	case f.Kind == Pointer:
		if w.Mode == Duplicate {
			v.Set(addressOfCopy(v.Elem()))
		}
		w.stack = append(w.stack, run{layout: f.Elem, base: v.UnsafePointer(), left: 1})
	default:
		if w.Mode == Duplicate {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(f.Type, 0, v.Len()), v))
		}
		w.stack = append(w.stack, run{layout: f.Elem, base: v.UnsafePointer(), left: v.Len()})
	}
}

// isNil reports whether the word, slice, map, pointer or interface at p is nil. Each starts
// with a pointer that tells.
func isNil(p unsafe.Pointer) bool { return *(*unsafe.Pointer)(p) == nil }

// hasSeen notes a container that could lead back to itself, and reports whether it has.
func (w *Walker) hasSeen(f *Field, v reflect.Value) bool {
	key := run{layout: f.Elem, base: v.UnsafePointer(), left: 1}
	if f.Kind != Pointer {
		key.left = v.Len()
	}
	if f.Elem.Flat || key.left == 0 || w.seen[key] {
		return w.seen[key]
	}
	if w.seen == nil {
		w.seen = map[run]bool{}
	}
	w.seen[key] = true
	return false
}

func addressOfCopy(v reflect.Value) reflect.Value {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p
}

// IsInterface reports whether the type is, or wraps, one interface where no tag can go.
func (l *Layout) IsInterface() bool {
	return len(l.Fields) == 1 && l.Fields[0].Kind == Interface && l.Fields[0].rule != owned && l.Size == l.Fields[0].Type.Size()
}

// Inside returns the layout of the value in the interface f at p, which is not nil.
func (f *Field) Inside(p unsafe.Pointer) *Layout {
	return f.dynamic(reflect.NewAt(f.Type, p).Elem().Elem().Type()).layout()
}

// enterInterface walks a copy of the value in v, which cannot be changed in place.
func (w *Walker) enterInterface(f *Field, v reflect.Value) {
	l := f.Inside(v.Addr().UnsafePointer())
	if w.refused = cmp.Or(w.refused, l.Err); len(l.Fields) == 0 {
		return
	}
	value, words, ownedOnce := addressOfCopy(v.Elem()), w.words, w.ownedOnce
	finish := func() {
		if w.words == words {
			w.ownedOnce = ownedOnce // plain data may have any number of owners
		} else if w.Mode != Read {
			v.Set(value.Elem())
		}
	}
	w.stack = append(w.stack, run{layout: l, base: value.UnsafePointer(), left: 1, finish: &finish})
}

// enterMap walks copies of the values in v, which cannot be changed in place.
func (w *Walker) enterMap(f *Field, v reflect.Value) {
	keys, values := make([]reflect.Value, 0, v.Len()), reflect.MakeSlice(reflect.SliceOf(f.Type.Elem()), v.Len(), v.Len())
	for entries := v.MapRange(); entries.Next(); keys = append(keys, entries.Key()) {
		values.Index(len(keys)).SetIterValue(entries)
	}
	words := w.words
	finish := func() {
		if w.Mode == Duplicate {
			v.Set(reflect.MakeMapWithSize(f.Type, len(keys)))
		}
		for i, key := range keys {
			// A NaN key cannot be found again, and storing under it would add an entry.
			if w.Mode == Duplicate || w.Mode == Update && w.words > words && v.MapIndex(key).IsValid() {
				v.SetMapIndex(key, values.Index(i))
			}
		}
	}
	w.stack = append(w.stack, run{layout: f.Elem, base: values.UnsafePointer(), left: len(keys), finish: &finish})
}

// Check refuses the whole value at p if a handle or a Deinit in its interfaces would be
// lost. That covers an interface behind a slice, a map or a pointer where no tag can go,
// which is looked at only here, and never by a copy or a teardown: others may share it.
func (l *Layout) Check(p unsafe.Pointer) error {
	if l.Err != nil || !l.Dynamic || l.probed.isShallow(p) {
		return l.Err
	}
	lost := 0
	count := func(l *Layout, sign int) error {
		w := Walker{Visit: func(_ Kind, word unsafe.Pointer) {
			if !isNil(word) {
				lost += sign
			}
		}}
		return w.Values(l, p, 1)
	}
	if err := count(l, -1); err != nil {
		return err
	}
	if err := count(l.probed, +1); err != nil {
		return err
	}
	if lost > 0 {
		return trap.New(ErrLayout, `a value holds handles in an interface behind a slice, a map or a pointer. Make that a struct field `+
			`tagged arc:"owned" to release them with their holder, or arc:"-" if something else owns them`)
	}
	return nil
}

// isShallow reports whether each container in the value at p is nil, or an interface whose
// value has no container and nothing to refuse. That spares most values Check's two walks.
func (l *Layout) isShallow(p unsafe.Pointer) bool {
	for i := range l.Fields {
		f := &l.Fields[i]
		switch at := unsafe.Add(p, f.Offset); {
		case f.Kind == Array:
			for n := range uintptr(f.Type.Len()) {
				if !f.Elem.isShallow(unsafe.Add(at, n*f.Elem.Size)) {
					return false
				}
			}
		case f.Kind <= Unowned || isNil(at):
		case f.Kind != Interface:
			return false
		default:
			if inside := f.Inside(at); !inside.Flat || inside.Dynamic || inside.Err != nil {
				return false
			}
		}
	}
	return true
}
