package stdlib

import (
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/sil/vm"
)

// references holds what looks at the identity of an object, or at its counts.
var references = family{
	"===":      func(c *call) value { return vm.Bool(c.Args[0].P == c.Args[1].P) },
	"!==":      func(c *call) value { return vm.Bool(c.Args[0].P != c.Args[1].P) },
	"init(_:)": func(c *call) value { return vm.Unmanaged(c.Args[0]) }, // of ObjectIdentifier
	"id":       func(c *call) value { return vm.Unmanaged(c.Args[0]) }, // the default of Identifiable

	"isKnownUniquelyReferenced(_:)": func(c *call) value { return c.IsUnique(c.Args[0]) },
	"swift_retainCount":             func(c *call) value { return vm.Int(counts(c).Bits.Strong()) },
	"swift_unownedRetainCount":      func(c *call) value { return vm.Int(counts(c).Bits.Unowned()) },
	"swift_weakRetainCount":         func(c *call) value { return value{N: counts(c).Weak} },
}

func counts(c *call) refcount.Snapshot {
	return heapobject.Snapshot(vm.Managed(c.Args[0]).P.(*vm.Object).Ref())
}
