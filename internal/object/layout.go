package object

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// A Kind says what a Field is.
type Kind uint8

// The words, then the containers that hold more.
const (
	KindStrong Kind = iota
	KindLink        // a class's one strong reference to its own type
	KindWeak
	KindUnowned
	KindArray
	KindSlice
	KindMap
	KindPointer
	KindInterface
)

// A Field is a place in a value that holds a handle, or a container of them.
type Field struct {
	Offset uintptr
	Kind   Kind
	Elem   *Layout      // of a container's elements; nil for an interface
	Type   reflect.Type // of the word or the container
	Path   string       // from the value, such as ".Desk.Lamp"
}

// A Layout lists the fields of a type that hold handles. It never changes.
type Layout struct {
	Fields []Field
	Size   uintptr

	scratch alloc.Pool[byte] // of zero values of the type
}

// Reordered returns a layout for the same type with other fields.
func (l *Layout) Reordered(fields []Field) *Layout { return &Layout{Fields: fields, Size: l.Size} }

var words = map[reflect.Type]Kind{
	reflect.TypeFor[Strong]():  KindStrong,
	reflect.TypeFor[Weak]():    KindWeak,
	reflect.TypeFor[Unowned](): KindUnowned,
}

// IsHandle reports whether t is a typed handle: an empty marker, then a word.
func IsHandle(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() != 2 || t.Field(0).Type.Size() != 0 {
		return false
	}
	_, ok := words[t.Field(1).Type]
	return ok
}

// A reach says how far a field's tag follows its containers.
type reach uint8

const (
	untagged reach = iota
	owned          // through every container, down to the next struct
	elements       // through one slice, whose elements count as untagged
	ignored
)

// The tags "elements" and "property" are for the library's own generic types.
var reaches = map[string]reach{"": untagged, "property": untagged, "owned": owned, "elements": elements, "-": ignored}

// inner returns the reach that applies to a container's elements.
func (r reach) inner() reach {
	if r == elements {
		return untagged
	}
	return r
}

type layoutKey struct {
	reflect.Type
	reach
}

var layouts sync.Map // layoutKey to *Layout

// LayoutOf returns the layout of t, or the reason why t cannot be used.
func LayoutOf(t reflect.Type) (*Layout, error) { return layoutOf(layoutKey{t, untagged}) }

// OwnedLayoutOf is LayoutOf for a value that is tagged as owned.
func OwnedLayoutOf(t reflect.Type) (*Layout, error) { return layoutOf(layoutKey{t, owned}) }

func layoutOf(key layoutKey) (*Layout, error) {
	if l, ok := layouts.Load(key); ok {
		return l.(*Layout), nil
	}
	b := builder{built: map[layoutKey]*Layout{}}
	l := b.layout(key, TypeName(key.Type))
	if b.err != nil {
		return nil, b.err
	}
	first, _ := layouts.LoadOrStore(key, l)
	return first.(*Layout), nil
}

// Holds reports whether a value of type t can hold handles when tagged as owned.
func Holds(t reflect.Type) bool { return holds(layoutKey{t, owned}, map[layoutKey]bool{}) }

func holds(key layoutKey, seen map[layoutKey]bool) bool {
	if _, ok := words[key.Type]; ok || seen[key] || key.reach == ignored {
		return ok && key.reach != ignored
	}
	seen[key] = true
	switch key.Kind() {
	case reflect.Struct:
		for f := range key.Fields() {
			if holds(layoutKey{f.Type, reaches[f.Tag.Get("arc")]}, seen) {
				return true
			}
		}
	case reflect.Array:
		return key.Len() > 0 && holds(layoutKey{key.Elem(), key.reach}, seen)
	case reflect.Slice, reflect.Map:
		return holds(layoutKey{key.Elem(), key.inner()}, seen)
	case reflect.Pointer, reflect.Chan:
		return key.reach == owned && holds(layoutKey{key.Elem(), owned}, seen)
	case reflect.Interface:
		return key.reach == owned
	}
	return false
}

// A builder works out a layout and those that it refers to, which may include itself.
type builder struct {
	built map[layoutKey]*Layout
	err   error
}

// layout returns the layout of key. where names a value of that type, for messages.
func (b *builder) layout(key layoutKey, where string) *Layout {
	l := b.built[key]
	if l == nil {
		l = &Layout{Size: key.Size()}
		l.scratch.Size = l.Size
		l.scratch.New = func() *byte { return (*byte)(reflect.New(key.Type).UnsafePointer()) }
		b.built[key] = l
		l.Fields = slices.Clip(b.fields(key, where))
	}
	return l
}

var containers = map[reflect.Kind]Kind{
	reflect.Array: KindArray, reflect.Slice: KindSlice, reflect.Map: KindMap,
	reflect.Pointer: KindPointer, reflect.Interface: KindInterface,
}

func (b *builder) fields(key layoutKey, where string) []Field {
	if kind, ok := words[key.Type]; ok {
		return []Field{{Kind: kind, Type: key.Type}}
	}
	if key.Kind() == reflect.Struct {
		return b.structFields(key.Type, where)
	}
	if !holds(key, map[layoutKey]bool{}) {
		return nil
	}
	kind, ok := containers[key.Kind()]
	switch {
	case !ok:
		b.refuse(`%s is a channel, which cannot be arc:"owned": drain it in Deinit`, where)
		return nil
	case kind != KindArray && key.reach == untagged:
		b.refuse(`%s is a %s that holds handles. Make it a struct field tagged arc:"owned" to release them `+
			`with their holder, or arc:"-" if something else owns them, or use cow.Array`, where, key.Kind())
		return nil
	}
	field := Field{Kind: kind, Type: key.Type}
	if kind != KindInterface {
		field.Elem = b.layout(layoutKey{key.Elem(), key.inner()}, where+"[]")
	}
	return []Field{field}
}

func (b *builder) structFields(t reflect.Type, where string) (fields []Field) {
	for f := range t.Fields() {
		tag := f.Tag.Get("arc")
		reach, ok := reaches[tag]
		if !ok {
			b.refuse(`%s.%s has the tag arc:%q; the choices are arc:"owned" and arc:"-"`, where, f.Name, tag)
		}
		if !ok || reach == ignored {
			continue
		}
		name := "." + f.Name
		if f.Anonymous && !IsHandle(f.Type) && f.Type.Kind() == reflect.Struct || libraryField(f) {
			name = ""
		}
		for _, inner := range b.fields(layoutKey{f.Type, reach}, where+name) {
			inner.Offset += f.Offset
			inner.Path = name + inner.Path
			fields = append(fields, inner)
		}
	}
	return fields
}

// libraryField reports whether f is a private part of one of the library's types,
// whose name would mean nothing in a path.
func libraryField(f reflect.StructField) bool {
	module := strings.TrimSuffix(reflect.TypeFor[Strong]().PkgPath(), "internal/object")
	pkg, ok := strings.CutPrefix(f.PkgPath, module)
	return ok && slices.Contains([]string{"heapobject", "weak", "cow", "property", "once"}, pkg)
}

func (b *builder) refuse(format string, args ...any) {
	if b.err == nil {
		b.err = trap.New(ErrLayout, format, args...)
	}
}

// Elements returns the elements of the container at p, as a run of n values in
// memory. Those of a map or an interface are copies. An interface can hold a value
// that has no usable layout, which is an error.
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
	if l, err = OwnedLayoutOf(v.Elem().Type()); err != nil || len(l.Fields) == 0 {
		return nil, 0, nil, err
	}
	value := reflect.New(v.Elem().Type())
	value.Elem().Set(v.Elem())
	return value.UnsafePointer(), 1, l, nil
}

// Value returns the field at p, settable.
func (f *Field) Value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(f.Type, p).Elem() }
