package once

import (
	"reflect"
	"sync/atomic"

	"github.com/swiftrt/swiftrt/internal/hooks"
)

// A Lazy is a variable that gets its first value on first use, as a Swift static
// does. It owns the handles in its value and, like a static, never releases them.
//
// Make one with [NewLazy]: the zero value has no initialiser, and panics with
// [ErrNoInitialiser]. A Lazy must not be copied.
type Lazy[T any] struct {
	token   Token
	initial func() T // nil once it has run, to let go of what it captured
	code    uintptr  // initial's, to name it
	value   T
}

// NewLazy returns a variable that initial will initialise, and that takes over the
// handles in initial's result.
func NewLazy[T any](initial func() T) *Lazy[T] {
	return &Lazy[T]{initial: initial, code: codeOf(initial)}
}

// Addr returns the variable's address, which never changes, after running or
// waiting for the initialiser as [Token.Do] does. The value there is borrowed, and
// uses of it are neither checked nor synchronised.
//
// It is the unsafeMutableAddressor that Swift generates around swift_once.
func (l *Lazy[T]) Addr() *T {
	if atomic.LoadUint32(&l.token.done) == 0 {
		l.initSlow()
	}
	return &l.value
}

//go:noinline
func (l *Lazy[T]) initSlow() {
	l.token.run(func() {
		l.value, l.initial = l.initial(), nil
		if hooks.Statics != nil {
			hooks.Statics.Initialised(&l.value)
		}
	}, name{l.code, reflect.TypeFor[T]()})
}
