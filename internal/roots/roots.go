// Package roots lists the static variables that can hold handles or blocks, so that a
// leak check can tell what they keep alive from what has leaked.
package roots

import (
	"reflect"
	"runtime"
	"sync"
	"weak"

	"github.com/swiftrt/swiftrt/internal/layout"
)

// variables maps a weak.Pointer[T] to a func() reflect.Value that loads it.
var variables sync.Map

var holding struct {
	sync.Mutex
	users     int
	variables []any
}

// Hold changes the number of users who need the variables that are added meanwhile
// to stay listed, whenever the collector runs.
func Hold(delta int) {
	holding.Lock()
	defer holding.Unlock()
	if holding.users += delta; holding.users == 0 {
		holding.variables = nil
	}
}

// Add lists the variable at p, for as long as the program can reach it.
func Add[T any](p *T) {
	if !layout.HasPointers(reflect.TypeFor[T]()) {
		return
	}
	holding.Lock()
	if holding.users > 0 {
		holding.variables = append(holding.variables, p)
	}
	holding.Unlock()
	key := weak.Make(p)
	load := func() reflect.Value { return reflect.ValueOf(key.Value()) }
	if _, listed := variables.LoadOrStore(key, load); !listed {
		runtime.AddCleanup(p, variables.Delete, any(key))
	}
}

// All yields a pointer to each listed variable.
func All(yield func(reflect.Value) bool) {
	variables.Range(func(_, load any) bool {
		p := load.(func() reflect.Value)()
		return p.IsNil() || yield(p)
	})
}
