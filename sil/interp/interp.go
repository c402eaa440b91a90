// Package interp runs a Swift program from its SIL, with every object, count, weak
// reference, once and access in this runtime.
//
//	module, err := sil.Parse("program.sil", file)
//	...
//	leaks, err := interp.Run(module, interp.Options{Stdout: os.Stdout, Leaks: true})
//
// It joins the machine of package sil/vm to the library of package sil/stdlib, and
// adds the trace and the leak report. docs/sil.md lists what it supports.
package interp

import (
	"cmp"
	"fmt"
	"io"

	"github.com/swiftrt/swiftrt/sil"
	"github.com/swiftrt/swiftrt/sil/stdlib"
	"github.com/swiftrt/swiftrt/sil/vm"
)

// Options says what a run writes. The zero value writes nothing.
type Options struct {
	// Stdout takes the program's output.
	Stdout io.Writer

	// Trace adds a line to Stdout for each call to the runtime. It leaves out the
	// arrays that carry the arguments of print and the like, unless TraceAll is set.
	Trace, TraceAll bool
	// Follow, if it is set, limits the trace to one class with its subclasses and statics.
	// A name that the program lacks is an error.
	Follow string

	// Leaks makes Run look for objects that outlive the program.
	Leaks bool

	// Source returns the text of a Swift file that the module's locations name. It
	// may be nil. Only a dynamic call needs it, of a method that has an overload
	// with the same types and other labels.
	Source func(file string) ([]byte, error)
}

// A Trap is the end of a program by a fatal error, with its Swift call stack.
type Trap = vm.Trap

// Run runs a module to its end. It returns the leaks if it was asked to and there are any.
//
// The error is a *[Trap] if the program traps, a *[sil.Error] if it needs something
// that is not supported, or that of Stdout or of a bad Follow. Runs share nothing but
// the module, which they do not change.
func Run(module *sil.Module, options Options) (*Leaks, error) {
	if options.Follow != "" && !canFollow(module, options.Follow) {
		return nil, fmt.Errorf("cannot follow %q: %s has no class of that name, and no statics under it", options.Follow, module.File)
	}
	m := &vm.Machine{Module: module, Library: stdlib.New(), Stdout: cmp.Or(options.Stdout, io.Discard), Source: options.Source}
	if options.Trace || options.TraceAll || options.Follow != "" {
		m.Observe = func(e vm.Event) {
			if options.shows(e) {
				m.Print(traceLine(m.Location(), e))
			}
		}
	}
	var made objects
	if options.Leaks {
		m.Made = made.add
	}
	if err := m.Run(); err != nil {
		return nil, err
	}
	return made.leaks(m), nil
}
