package metadata

import (
	"reflect"
	"regexp"
	"slices"
	"sync"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
)

var classes sync.Map // reflect.Type to *class.Class

var qualifier = regexp.MustCompile(`[\pL\pN_%]+\.`)

// classOf returns the one record of t. Racing callers may each build one, which
// has no side effect, and all get the first to be stored.
func classOf(t reflect.Type) (*class.Class, error) {
	if c, ok := classes.Load(t); ok {
		return c.(*class.Class), nil
	}
	var super *class.Class
	if f, ok := layout.Superclass(t); ok {
		var err error
		if super, err = classOf(f.Type); err != nil {
			return nil, err
		}
	}
	c := class.New(super)
	deinit, err := ownDeinit(t)
	if err != nil {
		return nil, err
	}
	if deinit != nil {
		c.Deinit = &class.Deinit{Run: deinit, Next: c.Deinit}
	}
	if c.Declared = layout.Of(t); c.Declared.Err != nil {
		return nil, c.Declared.Err
	}
	c.Teardown = teardownOrder(t, c.Declared, c.Teardown)
	c.Type, c.Nil, c.FullName = t, reflect.Zero(reflect.PointerTo(t)).Interface(), names.Type(t)
	if private, ok := c.Nil.(class.Private); ok {
		c.Role, c.FullName = private.ClassRole()
	}
	c.Name = qualifier.ReplaceAllString(c.FullName, "")
	if c.Role == class.Closure {
		c.Recycled = asksToBeRecycled(t.Field(t.NumField() - 1).Type) // its captures
	} else {
		c.Recycled = c.Recycled || asksToBeRecycled(t) || hooks.RecycleEveryClass
	}
	first, _ := classes.LoadOrStore(t, c)
	return first.(*class.Class), nil
}

func asksToBeRecycled(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if layout.IsRecycledMark(t.Field(i).Type) {
			return true
		}
	}
	return false
}

// teardownOrder orders the fields as Swift releases them: the superclass's first,
// then the class's own as declared, except that an only link goes last.
func teardownOrder(t reflect.Type, declared, super *layout.Layout) *layout.Layout {
	fields := slices.Clone(declared.Fields)
	if super != nil {
		copy(fields, super.Fields)
	}
	if links := linkOffsets(t); len(links) == 1 {
		i := slices.IndexFunc(fields, func(f layout.Field) bool { return f.Offset == links[0] })
		link := fields[i]
		link.Kind = layout.Link
		fields = append(slices.Delete(fields, i, i+1), link)
	}
	return &layout.Layout{Fields: fields}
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

// linkIn looks for a Ref to the type node in f, or in the stored property that f is. A
// lazy property is no link, since Swift stores it as a different type.
func linkIn(f reflect.StructField, node reflect.Type) (offset uintptr, ok bool) {
	if layout.IsIgnored(f) {
		return 0, false
	}
	if inner, isStored, _ := layout.Wrapped(f.Type); isStored {
		offset, ok = linkIn(inner, node)
		return f.Offset + offset, ok
	}
	return f.Offset, layout.IsRefTo(f.Type, node)
}
