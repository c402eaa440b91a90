package object

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/refcount"
)

// Describe prints a handle by its object's class, state and count. It reads no payload,
// so it cannot meet a cycle or another goroutine's write. static is a nil pointer to the
// handle's type.
func (s Strong) Describe(static any) string {
	if s.h == nil {
		return typeName(static) + "(nil)"
	}
	return describe(names.Printable(s.Header().class.FullName), s.Snapshot())
}

// Describe is [Strong.Describe]. A weak reference knows only its static type.
func (w Weak) Describe(static any) string {
	if w.side == nil {
		return Strong{}.Describe(static)
	}
	return describe(typeName(static), w.Snapshot())
}

func describe(class string, now refcount.Snapshot) string {
	switch {
	case now.State != refcount.Live:
		return fmt.Sprintf("%s(%v)", class, now.State)
	case now.Bits.IsImmortal():
		return class + "(immortal)"
	}
	return fmt.Sprintf("%s(live, strong=%d)", class, now.Bits.Strong())
}

func typeName(static any) string { return names.Type(reflect.TypeOf(static).Elem()) }

// ErrJSON is what every handle tells encoding/json.
var ErrJSON = fmt.Errorf(`swiftrt: a handle has no JSON form; use its object's fields, or tag it json:"-": %w`, errors.ErrUnsupported)
