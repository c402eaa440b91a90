package heapobject

import (
	"errors"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/metadata"
)

func record(c *metadata.Class) *class.Class { return (*class.Public)(c).Record() }

func classOf[T any]() (c *class.Class) {
	inline.Part(func() {
		if c = class.Lookup((*T)(nil)); c == nil {
			c = record(metadata.Of[T]())
		}
	})
	return c
}

// New makes an object whose fields are v, and returns the only reference to it.
// It consumes the handles in v. It panics as [metadata.Of] does if T cannot be a class.
//
// New is Swift's allocating init: it finds the class, calls AllocObject, which takes
// memory from [alloc.SlowAllocTyped] and starts the header, and then sets the fields.
//
//arc:consumes v
func New[T any](v T) (r Ref[T]) {
	inline.Body(func() { // a call is a fifth of AllocRelease
		c := class.Lookup((*T)(nil))
		if c == nil || c.Declared.Dynamic {
			c = admit(new(v))
		}
		r.s = object.AllocObject(c)
		*(*T)(r.s.Header().Payload()) = v
	})
	return r
}

// admit returns the class of T. If the runtime cannot own *v, it releases what it can
// of it, and panics.
func admit[T any](v *T) (c *class.Class) {
	defer func() {
		if c == nil {
			object.Discard(object.WitnessesFor[T](), *v)
		}
	}()
	found := classOf[T]()
	if found.Declared.Dynamic {
		if err := object.Refusal(object.WitnessesFor[T](), v); err != nil {
			panic(err)
		}
	}
	return found
}

// NewImmortal is New for an object that is never deinitialised, and that retains
// and releases do not change. It is swift_initStaticObject.
//
//arc:consumes v
//arc:borrowed
func NewImmortal[T any](v T) Ref[T] {
	return Ref[T]{s: object.AllocImmortal(admit(&v), func(s object.Strong) {
		*(*T)(s.Header().Payload()) = v
	})}
}

// Init makes a zeroed object, lends it to f to set up in place, and returns it
// owned. Use it where the init needs self, or may fail.
//
// If f returns an error, panics or calls runtime.Goexit, the object is released.
// The fields that f has set are released with it, but no Deinit runs unless f has
// called [Initialized]. Errors from that teardown are joined to f's. As in Swift, the
// fields of the class whose init failed go first, which is T or the last class given
// to [Super], and then the others from the leaf class up.
func Init[T any](f func(self Ref[T]) error) (r Ref[T], err error) {
	inline.Body(func() {
		c := classOf[T]()
		r, err = initObject(c, c, f)
	})
	return r, err
}

// InitClass is Init for a class that is chosen at run time. It panics with
// [ErrCast] unless class is T or a subclass of T.
func InitClass[T any](class *metadata.Class, f func(self Ref[T]) error) (Ref[T], error) {
	return initObject(subclass[T](class), classOf[T](), f)
}

// initObject makes an instance of c, and runs on it the init of static, the class of T.
func initObject[T any](c, static *class.Class, f func(Ref[T]) error) (_ Ref[T], err error) {
	s := object.AllocZeroed(c)
	s.Header().BeginInit(static)
	initialized := false
	defer func() {
		if !initialized {
			err = abandon(s, err)
		}
	}()
	if err = f(Ref[T]{s: s}); err != nil {
		return Ref[T]{}, err
	}
	Initialized(Ref[T]{s: s})
	initialized = true
	return Ref[T]{s: s}, nil
}

// abandon releases an object whose init has failed with err, or has not returned.
func abandon(s object.Strong, err error) error {
	if err == nil {
		s.Release(object.ReleaseSlow)
	} else if teardown := s.Close(); teardown != nil {
		return errors.Join(err, teardown)
	}
	return err
}

// Initialized ends the first phase of the [Init] that is making self: every field
// is set, so from here on a failure runs every Deinit. In a hierarchy, the root
// class's init calls it. self is borrowed.
func Initialized[T any](self Ref[T]) {
	self.s.Get(object.Fault, (*T)(nil))
	self.s.Header().EndInit()
}

// AllocObject returns the only reference to a zeroed instance of class, with no
// init run. It panics with [ErrCast] unless class is T or a subclass of T. It is
// swift_allocObject.
func AllocObject[T any](class *metadata.Class) Ref[T] {
	return Ref[T]{s: object.AllocZeroed(subclass[T](class))}
}

// subclass returns the record of a kind of T, ready to make instances.
func subclass[T any](public *metadata.Class) *class.Class {
	c := record(public)
	checkKind(c, classOf[T]())
	object.BindDynamic(c)
	return c
}

// DeallocClassInstance releases an object from [AllocObject] whose init, that of T, cannot
// finish, and empties r. Its fields are released, but no Deinit runs. It is
// swift_deallocClassInstance, which every other object reaches after its Deinit.
func DeallocClassInstance[T any](r *Ref[T]) {
	r.Get()
	r.s.Header().BeginInit(classOf[T]())
	r.Release()
}
