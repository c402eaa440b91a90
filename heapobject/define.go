package heapobject

import (
	"iter"
	"maps"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/metadata"
)

// A Definition describes a class that is made at run time, as by an interpreter.
// Its instances keep their fields in a T.
type Definition[T any] struct {
	Name string
	// Superclass is the class of T if it is nil. Otherwise it must be a subclass of T.
	Superclass *metadata.Class
	// Deinit may be nil. It runs before that of the superclass, and borrows self.
	Deinit func(self Ref[T]) error
	// Methods are what [metadata.Class.Method] finds. They override the superclass's.
	Methods map[string]any
	// Fields, if not nil, yields an instance's stored properties by name, inherited ones too,
	// for package inspect to show in place of the fields of T. Each value is a handle, or
	// anything that holds some, and is borrowed. A subclass inherits it.
	Fields func(self *T) iter.Seq2[string, any]
}

// Define makes a new class, for [InitClass] and [AllocObject] to make instances
// of. The collector frees it when nothing uses it. Define panics with [ErrCast]
// if the superclass is not a kind of T. It is swift_initClassMetadata.
func Define[T any](d Definition[T]) *metadata.Class {
	storage := classOf[T]()
	super := storage
	if d.Superclass != nil {
		super = record(d.Superclass)
		checkKind(super, storage)
	}
	c := class.New(super)
	c.Name, c.FullName, c.Defined, c.Methods = d.Name, d.Name, true, maps.Clone(d.Methods)
	if deinit := d.Deinit; deinit != nil {
		c.Deinit = &class.Deinit{Next: c.Deinit, Run: func(_, self unsafe.Pointer, _ uint64) error {
			return deinit(Ref[T]{s: (*object.Header)(self).Borrow()})
		}}
	}
	if fields := d.Fields; fields != nil {
		c.Fields = func(payload unsafe.Pointer) iter.Seq2[string, any] { return fields((*T)(payload)) }
	}
	if c.Type == storage.Type {
		object.Bind[T](c)
	}
	return (*metadata.Class)(c.Public)
}
