package interp

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/sil"
	"github.com/swiftrt/swiftrt/sil/vm"
)

func (o *Options) shows(e vm.Event) bool {
	switch {
	case o.Follow == "":
		return o.TraceAll || e.Object == nil || !e.Object.IsArguments()
	case e.Object == nil:
		return isStaticOf(e.Variable, o.Follow)
	}
	return e.Object.IsInstance() && slices.ContainsFunc(e.Object.Type.Ancestry(), func(t *vm.Type) bool {
		return isCalled(t.Path(), o.Follow) || t.String() == o.Follow
	})
}

// isCalled reports whether a path such as "Outer.Inner" ends with a name.
func isCalled(path, name string) bool { return strings.HasSuffix("."+path, "."+name) }

func isStaticOf(variable, name string) bool { return strings.Contains("."+variable, "."+name+".") }

// canFollow reports whether a name is that of one of the module's classes, or of a type with statics.
func canFollow(module *sil.Module, name string) bool {
	class, _, _ := strings.Cut(name, "<")
	return slices.ContainsFunc(module.VTables, func(t *sil.Table) bool { return isCalled(t.Type.Path(), class) }) ||
		slices.ContainsFunc(module.Globals, func(g *sil.Global) bool { return isStaticOf(strings.TrimPrefix(g.Demangled, "static "), name) })
}

// traceLine returns a line such as "  main.swift:9  swift_retain  Teacher#1  strong=2 unowned=1 weak=1".
func traceLine(at sil.Location, e vm.Event) string {
	subject, outcome := e.Variable, e.Result
	switch {
	case e.Object == nil && subject == "":
		subject = "nil"
	case e.Object != nil && subject != "":
		subject = e.Object.Name() + "." + subject
	case e.Object != nil:
		subject, outcome = e.Object.Name(), strings.TrimSuffix(counts(e)+", "+outcome, ", ")
	}
	at.File = path.Base(at.File)
	return strings.TrimRight(fmt.Sprintf("  %-16v %-26s %-16s %s", at, e.Entry, subject, outcome), " ") + "\n"
}

// counts gives the references that the program holds. The runtime adds one unowned
// count for all the strong references, and one weak count for all the unowned ones.
func counts(e vm.Event) string {
	strong, unowned, weak := e.Counts.Bits.Strong(), e.Counts.Bits.Unowned()-1, e.Counts.Weak-1
	state := ""
	switch e.Counts.State {
	case refcount.Live:
		if e.Last {
			strong = 0
		}
	case refcount.Deiniting:
		strong--
	case refcount.Deinited:
		strong, unowned, state = 0, unowned+1, ", deinited"
	case refcount.Freed:
		return fmt.Sprintf("freed, weak=%d", e.Counts.Weak)
	default:
		return "freed"
	}
	return fmt.Sprintf("strong=%d unowned=%d weak=%d%s", strong, unowned, max(weak, 0), state)
}
