package stdlib

import (
	"fmt"
	"strings"

	"github.com/swiftrt/swiftrt/sil/vm"
)

var failures = family{
	"_assertionFailure(_:_:file:line:flags:)":  assertionFailure,
	"_assertionFailure(_:_:flags:)":            assertionFailure,
	"_fatalErrorMessage(_:_:file:line:flags:)": assertionFailure,
	"swift_willThrowTypedImpl":                 nothing,
	"swift_unexpectedError": func(c *call) value {
		uncaught(c.Machine, c.Args[0], false)
		return value{}
	},
}

func fatal(c *call, message string) { c.Trap("Fatal error: %s", message) }

func assertionFailure(c *call) value {
	argument := func(i int) string { return staticText(c.Args[i], c.Types[i]) }
	message := strings.TrimSuffix(argument(0)+": "+argument(1), ": ")
	if len(c.Args) > 3 && argument(2) != "" {
		message = fmt.Sprintf("%s:%d: %s", argument(2), c.Args[3].N, message)
	}
	c.Trap("%s", message)
	return value{}
}

func uncaught(m *vm.Machine, err value, topLevel bool) {
	box := err.P.(*vm.Object)
	reason := describe(m, vm.Load(&box.Fields[0]), box.Type, true)
	if topLevel {
		m.Trap("Fatal error: Error raised at top level: %s", reason)
	}
	m.Trap("Fatal error: 'try!' expression unexpectedly raised an error: %s", reason)
}
