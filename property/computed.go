package property

import (
	"reflect"

	"github.com/swiftrt/swiftrt/heapobject"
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
}

// MakeComputed returns a property with the given accessors. The result of get is
// owned, and set borrows its argument. A nil set makes the property read-only.
func MakeComputed[T any](get func() T, set func(newValue T)) Computed[T] {
	return Computed[T]{get, set}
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
	defer heapobject.Destroy(&v)
	c.needSetter()
	c.set(v)
}

// Modify is a Get, a call of f that borrows the copy, and a Set. No access is open
// meanwhile, so a write to the property from within f is lost, as in Swift. If f
// panics, the copy is dropped.
func (c Computed[T]) Modify(f func(*T)) {
	c.needSetter()
	writeBack(c.Get(), f, c.Set)
}

func (c Computed[T]) needSetter() {
	if c.set == nil {
		panic(noAccessor[T]("write", "setter"))
	}
}

func noAccessor[T any](use, accessor string) error {
	return trap.New(ErrNoAccessor, "%s of a computed %v that has no %s", use, names.Type(reflect.TypeFor[T]()), accessor)
}
