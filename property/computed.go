package property

import (
	"reflect"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// A Computed is a computed property, static or instance: a getter and a setter, with
// no storage and so no access of its own. It may be copied. The zero value has
// neither accessor, and panics with [ErrNoAccessor].
//
// It can be a variable or a field. For an instance, a method that returns it takes
// no room in the object and no allocation:
//
//	func (r *Rect) Area() property.Computed[int] {
//		return property.MakeComputed(r.area, r.setArea)
//	}
type Computed[T any] struct {
	get func() T
	set func(T)
	// modify, if not nil, lends the value in place. f returns false where Swift's would throw.
	modify func(f func(*T) bool)
}

// MakeComputed returns a property with the given accessors. The result of get is
// owned, and set borrows its argument. A nil set makes the property read-only.
func MakeComputed[T any](get func() T, set func(newValue T)) Computed[T] {
	return Computed[T]{get: get, set: set}
}

// Get calls the getter. The result is owned.
func (c Computed[T]) Get() T {
	if c.get == nil {
		panic(noAccessor[T]("read", "getter"))
	}
	return c.get()
}

// Set lends v to the setter and then releases it, and so consumes it.
//
//arc:consumes v
func (c Computed[T]) Set(v T) {
	if admit(&v) {
		defer drop(&v)
	}
	c.needSetter()
	c.set(v)
}

// Modify is a Get, a call of f that borrows the copy, and a Set. No access is open
// meanwhile, so a write to the property from within f is lost, as in Swift. If f
// panics, the copy is dropped. The accessors of a stored property modify it as it would itself.
func (c Computed[T]) Modify(f func(*T)) {
	if c.needSetter(); c.modify == nil {
		writeBack(c.Get(), f, c.Set)
	} else {
		c.modify(func(p *T) bool { f(p); return true })
	}
}

// TryModify is Modify for a function that throws, as [Observed.TryModify] describes.
func (c Computed[T]) TryModify(f func(*T) error) (err error) {
	if c.needSetter(); c.modify == nil {
		c.Modify(func(p *T) { err = f(p) })
	} else {
		c.modify(func(p *T) bool { err = f(p); return err == nil })
	}
	return err
}

func (c Computed[T]) needSetter() {
	if c.set == nil {
		panic(noAccessor[T]("write", "setter"))
	}
}

func noAccessor[T any](use, accessor string) error {
	return trap.New(ErrNoAccessor, "%s of a computed %v that has no %s", use, names.Type(reflect.TypeFor[T]()), accessor)
}
