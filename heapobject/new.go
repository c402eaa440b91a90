package heapobject

import (
	"errors"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/metadata"
)

// runtimeClass and publicClass are sound because a metadata.Class has one field,
// the runtime's record.
func runtimeClass(c *metadata.Class) *object.Class { return (*object.Class)(unsafe.Pointer(c)) }
func publicClass(c *object.Class) *metadata.Class  { return (*metadata.Class)(unsafe.Pointer(c)) }

func classOf[T any]() *object.Class { return runtimeClass(metadata.Of[T]()) }

// New makes an object whose fields are v, and returns the only reference to it.
// It consumes the handles in v.
//
// New is Swift's allocating init: it finds the class, calls AllocObject, which
// takes memory from the class's alloc.Pool and starts the header, and then sets
// the fields.
//
//arc:consumes v
func New[T any](v T) (r Ref[T]) {
	// The common case of those steps is spelled out, as each call costs a tenth of it.
	inline.Body(func() {
		key := object.KeyOf((*T)(nil))
		if class := (*object.Class)(object.Classes.Guess(key)); class != nil && class.IsFor(key) && !object.Adopting() {
			if row := class.Stacks().Row(); row != nil {
				pin := percpu.Pin()
				if row.Has(pin) && row.At(pin).CanPop() {
					h := (*object.Header)(row.At(pin).Pop())
					r.s = h.Start()
					*(*T)(h.Payload()) = v
					percpu.Unpin(pin)
					return
				}
				percpu.Unpin(pin)
			}
		}
		r.s = object.AllocObject(classOf[T]())
		*(*T)(r.s.Header().Payload()) = v
	})
	return r
}

// NewImmortal is New for an object that is never deinitialised, and that retains
// and releases do not change. It is swift_initStaticObject.
//
//arc:consumes v
//arc:borrowed
func NewImmortal[T any](v T) Ref[T] {
	return Ref[T]{s: object.AllocImmortal(classOf[T](), func(s object.Strong) {
		*(*T)(s.Header().Payload()) = v
	})}
}

// Init makes a zeroed object, lends it to f to set up in place, and returns it
// owned. Use it where the init needs self, or may fail.
//
// If f returns an error, panics or calls runtime.Goexit, the object is released.
// The fields that f has set are released with it, but no Deinit runs unless f has
// called [Initialized]. Errors from that teardown are joined to f's.
func Init[T any](f func(self Ref[T]) error) (Ref[T], error) {
	return initObject(Ref[T]{s: object.AllocObject(classOf[T]())}, f)
}

// InitClass is Init for a class that is chosen at run time. It panics with
// [ErrCast] unless class is T or a subclass of T.
func InitClass[T any](class *metadata.Class, f func(self Ref[T]) error) (Ref[T], error) {
	return initObject(AllocObject[T](class), f)
}

//arc:consumes self
func initObject[T any](self Ref[T], f func(Ref[T]) error) (_ Ref[T], err error) {
	self.s.SetPartial(true)
	defer func() {
		if err == nil { // f succeeded, and self is empty, or f did not return
			self.Release()
		} else if teardown := self.Close(); teardown != nil {
			err = errors.Join(err, teardown)
		}
	}()
	if err = f(self); err != nil {
		return Ref[T]{}, err
	}
	Initialized(self)
	return self.Move(), nil
}

// Initialized ends the first phase of the [Init] that is making self: every field
// is set, so from here on a failure runs every Deinit. In a hierarchy, the root
// class's init calls it. self is borrowed.
func Initialized[T any](self Ref[T]) {
	self.Get()
	self.s.SetPartial(false)
}

// AllocObject returns the only reference to a zeroed instance of class, with no
// init run. It panics with [ErrCast] unless class is T or a subclass of T. It is
// swift_allocObject.
func AllocObject[T any](class *metadata.Class) Ref[T] {
	c := runtimeClass(class)
	checkKind(c, classOf[T]())
	c.BindDynamic()
	return Ref[T]{s: object.AllocObject(c)}
}

// DeallocClassInstance releases an object from [AllocObject] whose init cannot
// finish, and empties r. Its fields are released, but no Deinit runs. It is
// swift_deallocClassInstance, which every other object reaches after its Deinit.
func DeallocClassInstance[T any](r *Ref[T]) {
	r.Get()
	r.s.SetPartial(true)
	r.Release()
}
