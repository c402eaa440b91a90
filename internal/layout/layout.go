// Package layout finds the handles in a Go type, and refuses a type in which a handle
// or a Deinit would be lost. It reads every arc tag.
//
// Structs and arrays are always searched. What happens at any other type depends on
// where it stands: in an untagged field, in one tagged arc:"owned", or where no tag can
// go, as a whole payload, box, capture, element or property.
//
//	                     untagged       owned      no tag can go
//	slice or map         refused        followed   refused
//	pointer              not followed   followed   refused
//	interface            not followed   followed   followed
//	channel              not followed   refused    refused
//
// Only a type that holds handles is refused. So is one that holds a value with a
// Deinit, anywhere but behind what is not followed. The value in an interface stands
// where the interface does. The tag arc:"owned" covers every container down to the next
// struct, and is refused if it finds no handle where some could hide.
//
// A slice, map or pointer whose type leads only to interfaces is plain data, unless it is
// tagged. Where no tag can go, [Layout.Check] refuses one that has handles in it.
package layout

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// Package metadata exports these errors, and describes them.
var (
	ErrLayout = errors.New("unusable layout")
	ErrDeinit = errors.New("misdeclared Deinit")
)

// A Kind says what a Field is.
type Kind uint8

// The words, then the containers that hold more.
const (
	Strong Kind = iota
	Link        // a class's one strong reference to its own type
	Weak
	Unowned
	Array
	Slice
	Map
	Pointer
	Interface
	Storage // a slice of the library's own, which no user's code can change
)

// A Field is a place in a value that holds a handle, or a container of them.
type Field struct {
	Offset uintptr
	Kind   Kind
	Elem   *Layout // of a container's elements; nil for an interface
	Path   string  // from the value, such as ".Desk.Lamp"
	place          // the word or the container
}

// A Layout lists the fields of a type that hold handles. It never changes.
type Layout struct {
	Fields  []Field
	Size    uintptr
	Flat    bool  // every field is a word
	Dynamic bool  // a value can hide more in interfaces, so [Layout.Check] must see it
	Err     error // why the type is refused; Fields then leaves out the part at fault
	place

	probed *Layout // of a whole value that is Dynamic: the layout that it would have if it were owned
}

var layouts sync.Map // place to *Layout

// Of returns the layout of a whole value, which may have a Deinit of its own.
func Of(t reflect.Type) *Layout { return place{Type: t, rule: whole}.layout() }

func (p place) layout() *Layout {
	if l, ok := layouts.Load(p); ok {
		return l.(*Layout)
	}
	b, where := builder{built: map[place]*Layout{}}, names.Type(p.Type)
	l := b.layout(p, where)
	l.Err, l.Dynamic = b.err, p.finds(place.isOpenInterface)
	if err := p.checkDeinits(where, map[place]bool{}); err != nil {
		l.Err = err
	}
	if l.Dynamic && p.rule == whole {
		l.probed = place{p.Type, owned, true}.layout()
	}
	first, _ := layouts.LoadOrStore(p, l)
	return first.(*Layout)
}

// A builder works out a layout and those that it refers to, which may include itself.
type builder struct {
	built map[place]*Layout
	err   error
}

func (b *builder) refuse(format string, args ...any) []Field {
	if b.err == nil {
		b.err = trap.New(ErrLayout, format, args...)
	}
	return nil
}

// layout returns the layout of p. where names a value there, for messages.
func (b *builder) layout(p place, where string) *Layout {
	l := b.built[p]
	if l == nil {
		l = &Layout{Size: p.Type.Size(), place: p}
		b.built[p] = l
		l.Fields = slices.Clip(b.fields(p, where))
		l.Flat = !slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Kind > Unowned })
	}
	return l
}

var containers = map[reflect.Kind]Kind{
	reflect.Array: Array, reflect.Slice: Slice, reflect.Map: Map, reflect.Pointer: Pointer, reflect.Interface: Interface,
}

func (b *builder) fields(p place, where string) []Field {
	if kind, ok := wordKind(p.Type); ok {
		return []Field{{Kind: kind, place: p}}
	}
	if p.isClosedContainer() {
		return b.refuse(`arc:"owned" cannot find the handles in a %s. Use a slice, a map or package cow, `+
			`or drop the tag and release them in Deinit`, names.Type(p.Type))
	}
	if p.rule == owned && p.Type.Kind() == reflect.Map && p.at(p.Type.Key(), behind).holdsHandles() {
		b.refuse(`%s is a map whose keys lead to handles, which arc:"owned" does not cover. Keep them in its values`, where)
	}
	if p.Type.Kind() == reflect.Struct {
		return b.structFields(p, where)
	}
	if !p.holdsHandles() {
		return nil
	}
	kind, isContainer := containers[p.Type.Kind()]
	switch {
	case !isContainer:
		return b.refuse(`%s is a channel of handles, which the runtime cannot release. `+
			`Keep it in a struct field with no tag, and drain it in Deinit`, where)
	case kind == Interface:
		return []Field{{Kind: kind, place: p}}
	case kind != Array && (p.rule == untagged || p.rule == value || p.rule == whole):
		return b.refuse(`%s is a %s that can lead to handles. Make it a struct field tagged arc:"owned" to release them `+
			`with their holder, or arc:"-" if something else owns them, or use a heapobject.Ref or cow.Array`, where, p.kindName())
	case p.rule == storage:
		kind = Storage
	}
	return []Field{{Kind: kind, Elem: b.layout(p.elem(), where+"[]"), place: p}}
}

func (b *builder) structFields(p place, where string) (fields []Field) {
	for f := range p.Type.Fields() {
		tag, inner, name := f.Tag.Get("arc"), p.field(f), fieldName(f)
		if _, known := rules[tag]; !known || tag == "" && strings.Contains(" "+string(f.Tag), " arc:") {
			b.refuse(`%s.%s has the tag %s; the choices are arc:"owned" and arc:"-"`, where, f.Name, f.Tag)
			continue
		}
		if inner.rule == ignored {
			continue
		}
		for _, field := range b.fields(inner, inner.within(where, name)) {
			field.Offset += f.Offset
			field.Path = name + field.Path
			fields = append(fields, field)
		}
		// A generic container needs the tag for some type arguments, so it may be idle for others.
		if tag == "owned" && !inner.holdsHandles() && couldHideHandles(f.Type, !strings.Contains(p.Type.Name(), "[")) {
			b.refuse(`%s.%s is tagged arc:"owned", but the tag cannot reach the handles that a %s could hold. `+
				`Tag the fields that hold them too, use heapobject.NewClosure for a func, or drop the tag`, where, f.Name, names.Type(f.Type))
		}
	}
	return fields
}

// fieldName spells f in a path. An embedded struct, and a field that is private to the
// library, have no name there.
func fieldName(f reflect.StructField) string {
	if f.Anonymous && !IsHandle(f.Type) && f.Type.Kind() == reflect.Struct || names.IsLibraryPackage(f.PkgPath) {
		return ""
	}
	return "." + f.Name
}

// within names p for a message, as a part of where. The library's private types go unnamed.
func (p place) within(where, name string) string {
	if name == "" && (p.rule == value || p.rule == storage) {
		return names.Type(p.Type)
	}
	return where + name
}

// checkDeinits refuses a value with a Deinit anywhere in p, apart from a whole value
// and its superclasses.
func (p place) checkDeinits(where string, seen map[place]bool) error {
	if seen[p] {
		return nil
	}
	seen[p] = true
	// A constant name lets the linker drop other methods.
	if _, has := reflect.PointerTo(p.Type).MethodByName("Deinit"); has && p.rule != whole {
		if pointer, ok := strings.CutSuffix(where, "->"); ok {
			return trap.New(ErrDeinit, "%s is a pointer to a value with a Deinit, which the runtime would never run. Make the object "+
				"from the value, and hold its heapobject.Ref. To borrow the pointer, put it in a struct field with no tag", pointer)
		}
		if where != names.Type(p.Type) {
			where += ", a " + names.Type(p.Type) + ","
		}
		return trap.New(ErrDeinit, "%s is a plain value, whose Deinit would never run. Hold it in a heapobject.Ref, "+
			`or in a struct field tagged arc:"-" and call Deinit yourself`, strings.ReplaceAll(where, "->", ""))
	}
	for name, part := range p.parts {
		if err := part.checkDeinits(part.within(where, name), seen); err != nil {
			return err
		}
	}
	return nil
}
