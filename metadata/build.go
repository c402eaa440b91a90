package metadata

import (
	"reflect"
	"regexp"
	"slices"
	"sync"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
)

var classes sync.Map // reflect.Type to *object.Class

var qualifier = regexp.MustCompile(`[\pL\pN_%]+\.`)

// classOf returns the one record of t. Racing callers may each build one, which
// has no side effect, and all get the first to be stored.
func classOf(t reflect.Type) (*object.Class, error) {
	if c, ok := classes.Load(t); ok {
		return c.(*object.Class), nil
	}
	var inherited object.Description
	if hasSuperclass(t) {
		super, err := classOf(t.Field(0).Type)
		if err != nil {
			return nil, err
		}
		inherited = super.Description
	}
	layout, err := object.LayoutOf(t)
	if err != nil {
		return nil, err
	}
	deinits, err := ownDeinit(t)
	if err != nil {
		return nil, err
	}

	c := new(object.Class)
	c.Description = object.Description{
		Name:      qualifier.ReplaceAllString(names.Type(t), ""),
		FullName:  names.Type(t),
		Type:      t,
		Nil:       reflect.Zero(reflect.PointerTo(t)).Interface(),
		Ancestors: append(slices.Clip(inherited.Ancestors), c),
		Deinits:   append(deinits, inherited.Deinits...),
		Declared:  layout,
		Teardown:  teardownOrder(t, layout, inherited.Teardown),
	}
	first, _ := classes.LoadOrStore(t, c)
	return first.(*object.Class), nil
}

func hasSuperclass(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		return false
	}
	f := t.Field(0)
	return f.Anonymous && f.Type.Kind() == reflect.Struct && !object.IsHandle(f.Type) && f.Tag.Get("arc") != "-"
}

// teardownOrder orders the fields as Swift releases them: the superclass's first,
// then the class's own as declared, except that an only link goes last.
func teardownOrder(t reflect.Type, declared *object.Layout, super []object.Field) []object.Field {
	fields := slices.Clone(declared.Fields)
	copy(fields, super)
	if links := linkOffsets(t); len(links) == 1 {
		i := slices.IndexFunc(fields, func(f object.Field) bool { return f.Offset == links[0] })
		link := fields[i]
		link.Kind = object.KindLink
		fields = append(slices.Delete(fields, i, i+1), link)
	}
	return fields
}

// linkOffsets finds the stored properties of t that are strong references to a t.
func linkOffsets(t reflect.Type) (offsets []uintptr) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for f := range t.Fields() {
		if offset, ok := linkIn(f, t); ok {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

// linkIn looks through the wrappers of package property for a Ref to class.
func linkIn(f reflect.StructField, class reflect.Type) (offset uintptr, ok bool) {
	if f.Type.Kind() != reflect.Struct || f.Tag.Get("arc") == "-" {
		return 0, false
	}
	if isRefTo(f.Type, class) {
		return f.Offset, true
	}
	for inner := range f.Type.Fields() {
		if inner.Tag.Get("arc") == "property" {
			offset, ok = linkIn(inner, class)
			return f.Offset + offset, ok
		}
	}
	return 0, false
}

// isRefTo reports whether t is heapobject.Ref[class], which this package cannot name.
func isRefTo(t, class reflect.Type) bool {
	return names.IsLibraryType(t, "heapobject", "Ref") &&
		t.Field(0).Type.Elem().In(0) == reflect.PointerTo(class) // the marker is [0]func(*T)
}
