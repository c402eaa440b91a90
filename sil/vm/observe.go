package vm

import (
	"iter"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/sil"
)

// An Event is one call to the runtime, or the start of a deinit.
type Event struct {
	Entry    string  // such as "swift_retain"
	Object   *Object // nil for a nil weak reference, and for a variable outside any object
	Variable string  // what an access or a once is about
	Result   string  // a few words on the outcome, or nothing
	Counts   refcount.Snapshot
	Last     bool // it is a release that starts the deinit, and Counts are from before it
}

func (m *Machine) report(entry string, o *Object) {
	if m.Observe != nil {
		m.reportResult(entry, o, "")
	}
}

func (m *Machine) reportResult(entry string, o *Object, result string) {
	if m.Observe == nil {
		return
	}
	e := Event{Entry: entry, Object: o, Result: result}
	if o != nil {
		e.Counts = heapobject.Snapshot(o.self)
	}
	m.Observe(e)
}

// releaseObserved reports a last release before it happens, as the deinit runs inside it.
func (m *Machine) releaseObserved(o *Object) {
	last := o.IsUnique()
	if last {
		m.Observe(Event{Entry: "swift_release", Object: o, Counts: heapobject.Snapshot(o.self), Last: true})
	}
	heapobject.ReleaseN(o.self, 1)
	switch {
	case m.failure != nil:
	case !last:
		m.report("swift_release", o)
	case o.class.deinit != nil:
		m.report("swift_deallocClassInstance", o)
	default:
		m.report("swift_deallocObject", o)
	}
}

// argumentsClass names the arrays that carry variadic arguments to the library.
const argumentsClass = "arguments"

// IsArguments reports whether the object is such an array as print's arguments.
func (o *Object) IsArguments() bool { return o.class.name == argumentsClass }

// IsInstance reports whether the object is an instance of one of the program's classes.
func (o *Object) IsInstance() bool { return o.class.deinit != nil }

// makingArguments reports whether the running native allocates an array literal
// that goes straight to a variadic function of the library.
func (m *Machine) makingArguments() bool {
	caller := m.top.caller
	if caller == nil || !strings.Contains(m.top.function.source.Name, "_allocateUninitializedArray") {
		return false
	}
	values := slices.Clone(caller.instruction().Results)
	for _, in := range caller.function.instructions[caller.at+1:] {
		if !slices.ContainsFunc(in.Operands, func(o sil.Operand) bool { return slices.Contains(values, o.Value) }) {
			continue
		}
		switch callee := caller.function.calleeName(in); {
		case in.Name == "tuple_extract" && in.Literal == "0", strings.Contains(callee, "_finalizeUninitializedArray"):
			values = append(values, in.Results...)
		case in.Name != "tuple_extract" && in.Name != "mark_dependence":
			return strings.Contains(callee, "ypd_") || strings.Contains(callee, "Literal") || strings.Contains(callee, "_findStringSwitchCase")
		}
	}
	return false
}

// References calls f for each object that v refers to directly, with the runtime's
// handle for that reference, borrowed.
func (v Value) References(f func(o *Object, handle any, strong bool)) {
	switch p := v.P.(type) {
	case *Object:
		f(p, p.self, true)
	case *weakReference:
		f(p.object, p.ref, false)
	case *unownedReference:
		f(p.object, p.ref, false)
	}
	if r := v.record(); r != nil {
		for _, field := range r.fields {
			field.References(f)
		}
	}
}

// namedFields tells package inspect the references that an object holds.
func (m *Machine) namedFields(o *Object) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		more := true
		for i, field := range o.Fields {
			name := o.class.fields[i%len(o.class.fields)]
			field.References(func(target *Object, handle any, _ bool) {
				if m.Shows == nil || m.Shows(target) {
					more = more && yield(name, handle)
				}
			})
		}
	}
}
