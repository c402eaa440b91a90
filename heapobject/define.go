package heapobject

import (
	"maps"
	"unsafe"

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
}

// Define makes a new class, for [InitClass] and [AllocObject] to make instances
// of. The collector frees it when nothing uses it. Define panics with [ErrCast]
// if the superclass is not a kind of T. It is swift_initClassMetadata.
func Define[T any](d Definition[T]) *metadata.Class {
	storage := classOf[T]()
	super := storage
	if d.Superclass != nil {
		super = runtimeClass(d.Superclass)
		checkKind(super, storage)
	}
	var deinit object.Deinit
	if f := d.Deinit; f != nil {
		deinit = func(_ unsafe.Pointer, self object.Strong) error { return f(Ref[T]{s: self}) }
	}
	class := super.Subclass(d.Name, deinit, maps.Clone(d.Methods))
	if class.Type == storage.Type {
		object.Bind[T](class)
	}
	return publicClass(class)
}
