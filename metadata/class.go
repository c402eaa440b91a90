// Package metadata keeps one record for each class: its name, size, superclass,
// deinit, and the fields that hold handles. Any Go type is a class, and its record
// is built at first use, with no registration.
//
// # Fields
//
// The runtime finds handles in struct fields and arrays, exported or not. Slices, maps,
// pointers and interfaces can alias, so it follows them only under the tag arc:"owned",
// which covers every container down to the next struct. Of a slice it sees the length,
// and of a map the values. The tag arc:"-" hides a field. These are refused:
//
//   - a slice or map of handles with neither tag;
//   - arc:"owned" where it would have no effect on handles, as on a channel or a sync.Map;
//   - a slice, map, pointer or channel that leads to handles, where no tag can go: as a
//     whole object, a box's value, a closure's captures, an element or a property. An
//     interface there owns the value in it, which must follow this same rule;
//   - a plain value with a Deinit, unless it is hidden or behind a field that is not followed.
//
// # Deinit
//
// A class T may have one of these methods, on T or *T:
//
//	Deinit()
//	Deinit() error
//	Deinit(self heapobject.Ref[T])
//	Deinit(self heapobject.Ref[T]) error
//
// # Inheritance
//
// A struct whose first field, apart from a heapobject.Recycled, is an embedded struct
// is a subclass of it. Go promotes embedded methods, so a superclass must use a form with self, which
// tells the levels apart. A Deinit that would be skipped or run twice is refused.
package metadata

import (
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
)

var (
	// ErrLayout matches the refusal of a type whose handles cannot be found safely.
	ErrLayout = layout.ErrLayout
	// ErrDeinit matches the refusal of a type whose Deinit would not run exactly once.
	ErrDeinit = layout.ErrDeinit
)

// A Class is the record of a class. Two classes are the same if their pointers
// are. It never changes, and is safe to use from many goroutines.
type Class class.Public

func (c *Class) record() *class.Class { return (*class.Public)(c).Record() }

// Of returns the class whose instances are Ts, as swift_getGenericMetadata does.
// It panics with [ErrLayout] or [ErrDeinit] if T cannot be one.
func Of[T any]() *Class {
	if c := class.Lookup((*T)(nil)); c != nil {
		return (*Class)(c.Public)
	}
	c, err := classOf(reflect.TypeFor[T]())
	if err != nil {
		panic(err)
	}
	object.Bind[T](c)
	c.Publish((*T)(nil))
	return (*Class)(c.Public)
}

// Name returns the class's name without packages, such as Crate[int].
func (c *Class) Name() string { return c.record().Name }

// String returns the class's name with packages, such as main.Crate[int].
func (c *Class) String() string { return c.record().String() }

// Type returns the Go type of an instance's fields.
func (c *Class) Type() reflect.Type { return c.record().Type }

// Size returns the bytes of an instance, with its header.
func (c *Class) Size() int { return int(object.HeaderSize + c.record().Type.Size()) }

// Align returns the alignment of an instance.
func (c *Class) Align() int {
	return max(int(unsafe.Alignof(object.Header{})), c.record().Type.Align())
}

// HasDeinit reports whether the class or one of its superclasses has a deinit.
func (c *Class) HasDeinit() bool { return c.record().Deinit != nil }

// IsRecycled reports whether the memory of the class's instances is reused.
func (c *Class) IsRecycled() bool { return c.record().Recycled }

// Superclass returns the class that c inherits from, or nil for a root class.
func (c *Class) Superclass() *Class {
	if super := c.record().Super; super != nil {
		return (*Class)(super.Public)
	}
	return nil
}

// IsKindOf reports whether c is other or inherits from it, in constant time if other
// has fewer than eight superclasses, and otherwise in logarithmic time.
func (c *Class) IsKindOf(other *Class) bool { return c.record().IsKindOf(other.record()) }

// Method returns the most derived method of that name among those given to
// heapobject.Define, for c and its superclasses.
func (c *Class) Method(name string) (method any, ok bool) {
	for level := c.record(); level != nil && !ok; level = level.Super {
		method, ok = level.Methods[name]
	}
	return method, ok
}

// A Field is a place in an instance that holds a handle, or a container of them.
type Field struct {
	Path   string // such as "Desk" or "Lesson.Room"
	Offset int    // from the start of the instance's fields
	Kind   string // "strong", "weak", "unowned", "array", "slice", "map", "pointer" or "interface"
}

// Fields lists the fields that hold handles, in the order that they are released.
func (c *Class) Fields() []Field {
	kinds := [...]string{"strong", "strong", "weak", "unowned", "array", "slice", "map", "pointer", "interface", "slice"}
	var fields []Field
	for _, f := range c.record().Teardown.Fields {
		fields = append(fields, Field{f.Path[min(len(f.Path), 1):], int(f.Offset), kinds[f.Kind]})
	}
	return fields
}
