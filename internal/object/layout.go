package object

import (
	"reflect"
	"slices"
	"sync"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/names"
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

	// A teardown has these steps too.
	kindDeinit
	kindDealloc
	kindNextValue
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
	Entry
	Fields []Field
	Size   uintptr

	program *step            // destroys a run of values
	scratch alloc.Pool[byte] // of zero values of the type
}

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
	untagged  reach = iota
	owned           // through every container, down to the next struct
	elements        // through one slice, whose elements count as untagged
	held            // through everything but channels and interfaces, to see what a static reaches
	heldWhole       // as held, and through interfaces too down to the next struct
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

// field returns the reach that applies to f, in a struct that r applies to.
func (r reach) field(f reflect.StructField) reach {
	tagged := reaches[f.Tag.Get("arc")]
	if (r == held || r == heldWhole) && tagged != owned {
		return held
	}
	return tagged
}

type layoutKey struct {
	reflect.Type
	reach
}

var layouts sync.Map // layoutKey to *Layout

// LayoutOf returns the layout of t, or the reason why t cannot be used.
func LayoutOf(t reflect.Type) (*Layout, error) { return layoutOf(layoutKey{t, untagged}) }

// HeldLayoutOf lists every handle that a t reaches, owned or not. It is only for reading.
func HeldLayoutOf(t reflect.Type) (*Layout, error) { return layoutOf(layoutKey{t, heldWhole}) }

func layoutOf(key layoutKey) (*Layout, error) {
	if l, ok := layouts.Load(key); ok {
		return l.(*Layout), nil
	}
	b := builder{built: map[layoutKey]*Layout{}}
	l := b.layout(key, names.Type(key.Type))
	if b.err != nil {
		return nil, b.err
	}
	first, _ := layouts.LoadOrStore(key, l)
	return first.(*Layout), nil
}

// holds reports whether a value can hold handles.
func holds(key layoutKey, seen map[layoutKey]bool) bool {
	if _, ok := words[key.Type]; ok || seen[key] || key.reach == ignored {
		return ok && key.reach != ignored
	}
	seen[key] = true
	switch key.Kind() {
	case reflect.Struct:
		for f := range key.Fields() {
			if holds(layoutKey{f.Type, key.field(f)}, seen) {
				return true
			}
		}
	case reflect.Array:
		return key.Len() > 0 && holds(layoutKey{key.Elem(), key.reach}, seen)
	case reflect.Slice, reflect.Map:
		return holds(layoutKey{key.Elem(), key.inner()}, seen)
	case reflect.Pointer:
		return key.reach != untagged && key.reach != elements && holds(layoutKey{key.Elem(), key.reach}, seen)
	case reflect.Chan:
		return key.reach == owned && holds(layoutKey{key.Elem(), owned}, seen)
	case reflect.Interface:
		return key.reach == owned || key.reach == heldWhole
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
		l.program = valueProgram(l)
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
		return b.structFields(key, where)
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

func (b *builder) structFields(key layoutKey, where string) (fields []Field) {
	for f := range key.Fields() {
		tag, reach := f.Tag.Get("arc"), key.field(f)
		_, ok := reaches[tag]
		if !ok {
			b.refuse(`%s.%s has the tag arc:%q; the choices are arc:"owned" and arc:"-"`, where, f.Name, tag)
		}
		if !ok || reach == ignored {
			continue
		}
		name := "." + f.Name // unless it is a superclass, or private to the library
		if f.Anonymous && !IsHandle(f.Type) && f.Type.Kind() == reflect.Struct || names.IsLibraryPackage(f.PkgPath) {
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

func (b *builder) refuse(format string, args ...any) {
	if b.err == nil {
		b.err = trap.New(ErrLayout, format, args...)
	}
}
