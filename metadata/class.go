// Package metadata keeps one record for each class: its name, size, superclass,
// deinit, and the fields that hold handles. Any Go type is a class, and its record
// is built at first use, with no registration.
//
// # Fields
//
// The runtime finds handles in struct fields and arrays, exported or not. Slices,
// maps, pointers and interfaces can alias, so it follows them only under the tag
// arc:"owned", which covers every container down to the next struct. Of a slice
// it sees the length, and of a map the values. The tag arc:"-" hides a field. A
// slice or map of handles with neither tag is refused.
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
// A struct whose first field is an embedded struct is a subclass of it. Go
// promotes embedded methods, so a superclass must use a form with self, which
// tells the levels apart. A Deinit that would be skipped or run twice is refused.
package metadata

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/object"
)

var (
	// ErrLayout matches the refusal of a type whose handles cannot be found safely.
	ErrLayout = object.ErrLayout
	// ErrDeinit matches the refusal of a type whose Deinit would not run exactly once.
	ErrDeinit = errors.New("misdeclared Deinit")
)

// A Class is the record of a class. Two classes are the same if their pointers
// are. It never changes, and is safe to use from many goroutines.
type Class struct {
	rt object.Class // the only field, so that pointers to the two can be converted
}

func wrap(c *object.Class) *Class { return (*Class)(unsafe.Pointer(c)) }

// Of returns the class whose instances are Ts, as swift_getGenericMetadata does.
// It panics with [ErrLayout] or [ErrDeinit] if T cannot be one.
func Of[T any]() *Class {
	key := object.KeyOf((*T)(nil))
	if c := object.Classes.Get(key); c != nil {
		return (*Class)(c)
	}
	c, err := classOf(reflect.TypeFor[T]())
	if err != nil {
		panic(err)
	}
	object.Bind[T](c)
	return (*Class)(object.Classes.Add(key, &c.Entry))
}

// Name returns the class's name without packages, such as Crate[int].
func (c *Class) Name() string { return c.rt.Name }

// String returns the class's name with packages, such as main.Crate[int].
func (c *Class) String() string { return c.rt.String() }

// Type returns the Go type of an instance's fields.
func (c *Class) Type() reflect.Type { return c.rt.Type }

// Size returns the bytes of an instance, with its header.
func (c *Class) Size() int { return int(object.HeaderSize + c.rt.Type.Size()) }

// Align returns the alignment of an instance.
func (c *Class) Align() int { return max(int(unsafe.Alignof(object.Header{})), c.rt.Type.Align()) }

// HasDeinit reports whether the class or one of its superclasses has a deinit.
func (c *Class) HasDeinit() bool { return len(c.rt.Deinits) > 0 }

// Superclass returns the class that c inherits from, or nil for a root class.
func (c *Class) Superclass() *Class {
	if depth := len(c.rt.Ancestors) - 1; depth > 0 {
		return wrap(c.rt.Ancestors[depth-1])
	}
	return nil
}

// IsKindOf reports whether c is other or inherits from it, in constant time.
func (c *Class) IsKindOf(other *Class) bool { return c.rt.IsKindOf(&other.rt) }

// Method returns the most derived method of that name among those given to
// heapobject.Define, for c and its superclasses.
func (c *Class) Method(name string) (method any, ok bool) {
	for _, class := range slices.Backward(c.rt.Ancestors) {
		if method, ok = class.Methods[name]; ok {
			break
		}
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
	kinds := [...]string{"strong", "strong", "weak", "unowned", "array", "slice", "map", "pointer", "interface"}
	var fields []Field
	for _, f := range c.rt.Teardown {
		fields = append(fields, Field{f.Path[min(len(f.Path), 1):], int(f.Offset), kinds[f.Kind]})
	}
	return fields
}
