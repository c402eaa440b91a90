package stdlib

import (
	"iter"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// A Set is stored as a dictionary whose values are empty.

func newSet(c *call, t *vm.Type, members iter.Seq[value]) *value {
	set := c.Hold(value{})
	for x := range members {
		slot(c, set, t, x)
	}
	return set
}

// An operation says which members of self and of another set are in the result, with a bit for each.
type operation func(self, other int64) int64

func union(self, other int64) int64        { return self | other }
func intersection(self, other int64) int64 { return self & other }
func difference(self, other int64) int64   { return self &^ other }
func lacking(self, other int64) int64      { return other &^ self }
func either(self, other int64) int64       { return self ^ other }

// apply returns the result for self and the first argument, owned, and whether it is
// empty. Self is a Set, or one of the program's option sets.
func (op operation) apply(c *call) (result value, empty bool) {
	self, t := c.Self()
	if t.Library == "" {
		bits := op(optionBits(c, self, t), optionBits(c, c.Args[0], c.Types[0]))
		return newOptions(c, t, bits), bits == 0
	}
	other := *newSet(c, t, walk(c, c.Args[0], c.Types[0]))
	has := func(set, x value) int64 { return vm.Bool(lookUp(c, set, t, x) >= 0).N }
	for _, set := range []value{self, other} {
		for x := range walk(c, set, t) {
			if op(has(self, x), has(other, x)) != 0 {
				slot(c, &result, t, x)
			}
		}
	}
	return result, result.P == nil
}

func (op operation) result(c *call) value {
	result, _ := op.apply(c)
	return result
}

func (op operation) inPlace(c *call) value {
	address, _ := c.Inout()
	c.Assign(address, op.result(c))
	return value{}
}

func (op operation) isEmpty(c *call) value {
	result, empty := op.apply(c)
	c.Release(result)
	return vm.Bool(empty)
}

// algebra serves sets and option sets.
var algebra = family{
	"union(_:)": operation(union).result, "formUnion(_:)": operation(union).inPlace,
	"intersection(_:)": operation(intersection).result, "formIntersection(_:)": operation(intersection).inPlace,
	"subtracting(_:)": operation(difference).result, "subtract(_:)": operation(difference).inPlace,
	"symmetricDifference(_:)": operation(either).result, "formSymmetricDifference(_:)": operation(either).inPlace,
	"isSubset(of:)": operation(difference).isEmpty, "isStrictSubset(of:)": strictly(difference),
	"isSuperset(of:)": operation(lacking).isEmpty, "isStrictSuperset(of:)": strictly(lacking),
	"isDisjoint(with:)": operation(intersection).isEmpty,
}

func strictly(op operation) vm.Native {
	return func(c *call) value { return vm.Bool(op.isEmpty(c).N != 0 && operation(either).isEmpty(c).N == 0) }
}

// member returns self's member that equals the first argument, owned, or nil.
func member(c *call) value {
	self, t := c.Self()
	if place := lookUp(c, self, t, c.Args[0]); place >= 0 {
		return vm.Some(c.Retain(elements(self)[place]))
	}
	return vm.None
}

func removeMember(c *call) value {
	old := member(c)
	exchange(c, c.Args[0], vm.None)
	return old
}

var sets = family{
	"init()": nothing, "init(minimumCapacity:)": nothing, "reserveCapacity(_:)": nothing,
	"init(_:)": collect, "init(arrayLiteral:)": collect, "removeAll(keepingCapacity:)": removeAll, "remove(_:)": removeMember,
	"contains(_:)": func(c *call) value { return vm.Bool(!c.Hold(member(c)).IsNone()) },
	"insert(_:)": func(c *call) value {
		added := exchange(c, c.Args[0], value{}).IsNone()
		return vm.Tuple(vm.Bool(added), member(c).Unwrap())
	},
	"update(with:)": func(c *call) value {
		old := removeMember(c)
		exchange(c, c.Args[0], value{})
		return old
	},
}

func optionBits(c *call, v value, t *vm.Type) int64 {
	if !c.Conforms(t, "OptionSet") || !numberOf(c.Associated(t, "RawValue")).integer {
		c.Unsupported()
	}
	return c.Invoke(required(c.Machine, t, "RawRepresentable", "rawValue!getter"), v).N
}

func newOptions(c *call, t *vm.Type, bits int64) value {
	return c.Invoke(required(c.Machine, t, "OptionSet", "init!allocator"), value{N: bits}, value{P: t})
}

var optionSets = family{
	"init()": func(c *call) value { return newOptions(c, c.Result, 0) },
	"init(arrayLiteral:)": func(c *call) value {
		var bits int64
		for x := range walk(c, c.Args[0], c.Types[0]) {
			bits |= optionBits(c, x, c.Types[0].Arguments[0])
		}
		return newOptions(c, c.Result, bits)
	},
	"isEmpty": operation(union).isEmpty, "contains(_:)": operation(lacking).isEmpty,
	"insert(_:)": func(c *call) value {
		had := operation(lacking).isEmpty(c).N != 0
		operation(union).inPlace(c)
		return vm.Tuple(vm.Bool(!had), c.Take(0))
	},
	"remove(_:)": func(c *call) value {
		common, none := operation(intersection).apply(c)
		operation(difference).inPlace(c)
		return optional(common, !none)
	},
}
