// Package once runs an initialiser exactly once, as Swift does for its static and
// global variables.
//
// It differs from sync.Once where an initialiser goes wrong. One that needs its
// own result, directly or through other initialisers on any goroutines, panics
// with [ErrRecursive] where sync.Once and Swift hang. One that panics or calls
// runtime.Goexit is never run again, and every later caller gets its failure.
//
// Only waits in this package and in a weak.Map are seen. An initialiser that waits
// on a channel or a lock, for a goroutine that needs its result, still deadlocks.
package once

import (
	"errors"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/swiftrt/swiftrt/internal/trap"
	"github.com/swiftrt/swiftrt/internal/waits"
)

// The package panics with errors that match these under errors.Is.
var (
	// ErrRecursive means that an initialiser needs its own result.
	ErrRecursive = errors.New("recursive initialisation")
	// ErrAbandoned means that the initialiser called runtime.Goexit.
	ErrAbandoned = errors.New("initialiser did not finish")
	// ErrNoInitialiser means that the initialiser is nil.
	ErrNoInitialiser = errors.New("no initialiser")
)

// A Token guards one initialisation. It is swift_once_t. The zero value is ready
// for use, and a Token must not be copied after first use.
type Token struct {
	// done is set only after success.
	// It is not an atomic type, whose Load stays a call in a Lazy that is
	// instantiated by a package that does not import sync/atomic.
	done    uint32
	start   sync.Once   // chooses the caller that runs the initialiser
	task    *waits.Task // that caller's, which the others wait for
	failure any         // what they panic with; written before task finishes
}

// Do calls f if no call of Do on t has done so before, and otherwise waits for
// that call to finish. The return from f happens before every return from Do.
//
// If f panics, this and every later call panic with the same value. If f calls
// runtime.Goexit, later calls panic with [ErrAbandoned].
//
// It is swift_once.
func (t *Token) Do(f func()) {
	if atomic.LoadUint32(&t.done) == 0 {
		t.doSlow(f)
	}
}

func (t *Token) doSlow(f func()) { t.run(f, name{code: codeOf(f)}) }

// codeOf returns the address of the function f's code, or 0 if f is nil.
func codeOf(f any) uintptr {
	// Pointer would make f escape, and so move its captured variables to the heap.
	return uintptr(reflect.ValueOf(f).UnsafePointer())
}

// run returns once t is done, and otherwise panics.
func (t *Token) run(f func(), n name) {
	if n.code == 0 {
		panic(trap.New(ErrNoInitialiser, "%v is nil", n))
	}
	first := false
	t.start.Do(func() { first, t.task = true, waits.Start(ErrRecursive, n) })
	if first {
		defer t.task.Finish()
		defer t.noteFailure(n)
		f()
		atomic.StoreUint32(&t.done, 1)
		return
	}
	t.task.Wait()
	if atomic.LoadUint32(&t.done) == 0 {
		panic(t.failure)
	}
}

// noteFailure is deferred. It panics again while the initialiser's frames are
// still on the stack, so that a crash shows them.
func (t *Token) noteFailure(n name) {
	if atomic.LoadUint32(&t.done) != 0 {
		return
	}
	if t.failure = recover(); t.failure != nil {
		panic(t.failure)
	}
	t.failure = trap.New(ErrAbandoned, "%v called runtime.Goexit, as t.Fatal and t.Skip do, so there is no result", n)
}
