// Package vm is the machine that runs SIL on this runtime. Most programs want
// package sil/interp, which joins it to the library functions of sil/stdlib.
//
// The machine compiles a function when it is first called, once for each list of
// generic arguments. Every instruction becomes a Go closure that knows its types and
// the registers of its operands, so that running it needs no lookup. Start reading
// at value.go for the data, heap.go for the calls to the runtime, and compile.go for
// the instructions.
//
// Counts belong to the SIL and not to Go variables: a [Value] is a bit copy, and
// only [Machine.Retain] and [Machine.Release] count it.
package vm

import (
	"errors"
	"fmt"
	"io"
	"math/bits"
	"runtime"
	"strings"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/sil"
)

// MaxDepth limits how deep calls and deinits nest, so that endless recursion is a
// trap long before Go's stack is full. That stack is smaller on 32-bit machines.
const MaxDepth = 50_000 + 200_000*(bits.UintSize/64)

// A Library supplies what a SIL file uses and does not define.
type Library struct {
	// Declarations are the library's types, in Swift.
	Declarations string
	// Function returns the native for a function, or nil. A native beats a body.
	Function func(f *sil.Function) Native
	// Requirement returns the native by which a library type meets a protocol's requirement, or nil.
	Requirement func(self *Type, requirement sil.Member) Native
	// Cast is Machine.Cast between two instances of one generic library type.
	Cast func(m *Machine, v Value, from, to *Type) (Value, bool)
	// Uncaught traps for an error that leaves the top level, or else a "try!".
	Uncaught func(m *Machine, err Value, topLevel bool)
}

// A Machine runs one module once, on one goroutine. Set its fields, then call Run.
type Machine struct {
	Module  *sil.Module
	Library Library
	Stdout  io.Writer
	// Observe, if it is set, is called for each call to the runtime.
	Observe func(Event)
	// Made, if it is set, is called for each new object.
	Made func(*Object)
	// Source, if it is set, returns the text of a Swift file that the module names.
	Source func(file string) ([]byte, error)
	// Shows, if it is set, picks the objects whose references package inspect sees.
	Shows func(*Object) bool

	typeTable
	functions map[functionKey]*Function
	globals   map[string]*global
	accesses  exclusivity.AccessSet
	top       *frame // the running call
	hasLines  bool   // the SIL was made with -g
	depth     int
	failure   error // what stopped the program, once something has
}

type global struct {
	source *sil.Global
	value  Value
}

// A Trap is the end of a program by a fatal error.
type Trap struct {
	Message string
	Stack   []Caller // the innermost call first
}

// Error returns Swift's message.
func (t *Trap) Error() string { return t.Message }

// Report returns the message and the call stack, without the middle of a long one.
func (t *Trap) Report() string {
	const head, tail = 16, 4
	report := t.Message + "\nSwift call stack:\n"
	for i, call := range t.Stack {
		switch {
		case i == head && len(t.Stack) > head+tail:
			report += fmt.Sprintf("  (%d more calls)\n", len(t.Stack)-head-tail)
		case i > head && i < len(t.Stack)-tail:
		case call.Location.Line == 0:
			report += fmt.Sprintf("  %s\n", call.Function)
		default:
			report += fmt.Sprintf("  %s at %v\n", call.Function, call.Location)
		}
	}
	return report
}

// A Caller is one call in a Swift call stack.
type Caller struct {
	Function string
	Location sil.Location // zero in code that the compiler wrote
}

// Run runs the module's main function. It returns a *[Trap] if the program traps,
// and a *[sil.Error] if it needs something that the machine does not have.
func (m *Machine) Run() error {
	m.guard(func() {
		main := m.Module.Function("main")
		if main == nil || main.Blocks == nil {
			m.Refuse("there is no main function: the file is truncated, or is not a program")
		}
		m.checkInstructions()
		m.loadTypes()
		m.functions = map[functionKey]*Function{}
		m.loadGlobals()
		m.run(m.function(main, nil).newFrame())
	})
	return m.failure
}

func (m *Machine) loadGlobals() {
	m.globals = map[string]*global{}
	for _, source := range m.Module.Globals {
		g := &global{source: source}
		m.globals[source.Name] = g
		if source.Initializer != nil {
			g.value = m.constant(source)
		}
	}
}

// Globals returns the values of the global and static variables, borrowed.
func (m *Machine) Globals() (values []Value) {
	for _, g := range m.globals {
		values = append(values, g.value)
	}
	return values
}

// guard calls f, and records why if it stops the program.
func (m *Machine) guard(f func()) {
	defer func() {
		if p := recover(); p != nil && m.failure == nil {
			m.failure = m.explain(p)
		}
	}()
	f()
}

// An outputError is a failure of Stdout.
type outputError struct{ error }

func (m *Machine) explain(p any) error {
	var mistake runtime.Error
	switch err := p.(type) {
	case *Trap:
		return err
	case *sil.Error:
		return err
	case outputError:
		return err.error
	case error:
		if errors.Is(err, once.ErrRecursive) {
			return m.trap("Fatal error: the initializer of a static needs that static, on which Swift would hang")
		}
		if !errors.As(err, &mistake) { // a trap of the runtime, whose advice is for Go programs
			message, _, _ := strings.Cut(err.Error(), "\nswiftrt: ")
			return m.trap(message)
		}
	}
	// The machine does not check types, so ill-typed SIL ends in a failed assertion.
	return m.refusal("the SIL is malformed, or uses a value in a way that is not supported (%v)", p)
}

// Print writes the program's output.
func (m *Machine) Print(text string) {
	if _, err := io.WriteString(m.Stdout, text); err != nil {
		panic(outputError{err})
	}
}

// Trap stops the program with a fatal error. It does not return.
func (m *Machine) Trap(format string, args ...any) { panic(m.trap(fmt.Sprintf(format, args...))) }

func (m *Machine) trap(message string) *Trap {
	t := &Trap{Message: message}
	for f := m.top; f != nil; f = f.caller {
		name := f.function.source.Demangled
		if strings.HasSuffix(name, " in") { // a closure at the top level
			name += " main"
		}
		t.Stack = append(t.Stack, Caller{name, f.instruction().Location})
	}
	return t
}

// Refuse stops a program that needs what the machine lacks. It does not return.
func (m *Machine) Refuse(format string, args ...any) { panic(m.refusal(format, args...)) }

func (m *Machine) refusal(format string, args ...any) *sil.Error {
	err := &sil.Error{File: m.Module.File, Message: fmt.Sprintf(format, args...)}
	for f := m.top; f != nil && err.Line == 0; f = f.caller {
		err.Line = f.instruction().Line
	}
	if at := m.Location(); at.Line != 0 && at.File != m.Module.File {
		err.Message += fmt.Sprintf(", at %v", at)
	}
	return err
}

// Location returns the line of Swift that is running. Code that the compiler wrote
// has its caller's line, and SIL with no debug information has its own.
func (m *Machine) Location() sil.Location {
	f := m.top
	for f != nil && f.caller != nil && f.servesCaller(f == m.top) {
		f = f.caller
	}
	for ; f != nil; f = f.caller {
		in := f.instruction()
		if in.Location.Line != 0 {
			return in.Location
		}
		if !m.hasLines && m.Module.Defines(f.function.source) {
			return sil.Location{File: m.Module.File, Line: in.Line}
		}
		for i := f.at; f.caller == nil && i >= 0 && i < len(f.function.instructions); i-- {
			if earlier := f.function.instructions[i].Location; earlier.Line != 0 {
				return earlier
			}
		}
	}
	return sil.Location{File: m.Module.File}
}

// servesCaller reports whether f is allocating an object or reaching a static for
// its caller, whose line says more than that of the declaration.
func (f *frame) servesCaller(innermost bool) bool {
	name := f.function.source.Demangled
	if innermost {
		return f.instruction().Name == "alloc_ref" || f.instruction().Literal == "once" && f.instruction().Name == "builtin"
	}
	return strings.Contains(name, "__allocating_init")
}

// Descend counts one level of recursion against MaxDepth, until Ascend.
func (m *Machine) Descend() {
	m.depth++
	if m.depth > MaxDepth {
		m.Trap("Fatal error: stack overflow: calls and deinits are nested more than %d deep", MaxDepth)
	}
}

// Ascend undoes Descend.
func (m *Machine) Ascend() { m.depth-- }
