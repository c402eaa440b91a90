package stdlib

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil/vm"
)

var comparing = family{
	"==": func(c *call) value { return vm.Bool(operandsEqual(c)) },
	"!=": func(c *call) value { return vm.Bool(!operandsEqual(c)) },
	"<":  ordering(false, false), ">": ordering(true, false), "<=": ordering(true, true), ">=": ordering(false, true),
	"min(_:_:)": pick(false), "min(_:_:_:_:)": pick(false), "max(_:_:)": pick(true), "max(_:_:_:_:)": pick(true),
	"description": description, "debugDescription": debugDescription,

	// A Hasher is the hash so far.
	"init()": nothing, "finalize()": first,
	"combine(_:)": func(c *call) value { return combine(c, c.Args[1].Address(), 0) },
	"hash(into:)": func(c *call) value { return combine(c, c.Args[0].Address(), 1) },
	"hashValue":   hashValue, "_hashValue(for:)": hashValue,
	"_rawHashValue(seed:)": hashValue,
}

// strideables holds the comparisons that Strideable gives a type, by its distance(to:).
var strideables = family{"<": byDistance(less), "==": byDistance(equal)}

func byDistance(compare func(c *call, x, y value, t *vm.Type) bool) vm.Native {
	return func(c *call) value {
		x, y, t := sides(c)
		if t.Library == "" {
			x, y, t = value{}, distance(c.Machine, x, y, t), c.Associated(t, "Stride")
		}
		return vm.Bool(compare(c, x, y, t))
	}
}

// distance is distance(to:) of one of the program's types, whose Stride must be a number of the library.
func distance(m *vm.Machine, from, to value, t *vm.Type) value {
	if numberOf(m.Associated(t, "Stride")).width == 0 {
		m.Refuse("unsupported Stride of %v", t)
	}
	return m.Invoke(required(m, t, "Strideable", "distance"), to, from)
}

// rawValue returns the raw value of v and its type, if the running function is RawRepresentable's
// default for one of the program's types. Otherwise it returns v.
func rawValue(c *call, v value, t *vm.Type) (value, *vm.Type) {
	if getter, ok := witness(c.Machine, t, "RawRepresentable", "rawValue!getter"); ok && strings.Contains(c.Name(), "8RawValue") {
		return *c.Hold(c.Invoke(getter, v)), c.Associated(t, "RawValue")
	}
	return v, t
}

// sides returns the operands of a comparison. SIL passes tuples as their elements.
func sides(c *call) (x, y value, t *vm.Type) {
	n := len(c.Args) / 2
	if n > 1 {
		return vm.Tuple(c.Args[:n]...), vm.Tuple(c.Args[n : 2*n]...), c.TupleType(nil, c.Types[:n]...)
	}
	x, y, t = c.Args[0], c.Args[1], c.Types[0]
	if a, b := numberOf(t), numberOf(c.Types[1]); a != b && a.integer && b.integer {
		return vm.Int(a.big(x).Cmp(b.big(y))), vm.Int(0), c.LibraryType("Int")
	}
	if t != c.Types[1] && !isText(t) && !numberOf(t).integer {
		c.Unsupported()
	}
	return x, y, t
}

func operandsEqual(c *call) bool {
	x, y, t := sides(c)
	if t.Library == "" && t.Kind != vm.TupleKind {
		y, _ = rawValue(c, y, t)
		x, t = rawValue(c, x, t)
	}
	return equal(c, x, y, t)
}

// ordering makes each of the four comparisons from "<".
func ordering(swapped, negated bool) vm.Native {
	return func(c *call) value {
		x, y, t := sides(c)
		if swapped {
			x, y = y, x
		}
		return vm.Bool(less(c, x, y, t) != negated && !numberOf(t).isNaN(x) && !numberOf(t).isNaN(y))
	}
}

func pick(greatest bool) vm.Native {
	return func(c *call) value {
		best, others := c.Args[0], c.Args[1:]
		if len(others) > 1 {
			others = slices.Concat(others[:2], elements(others[2]))
		}
		for _, x := range others {
			if x = vm.Load(&x); less(c, x, best, c.Result) != greatest {
				best = x
			}
		}
		return c.Retain(best)
	}
}

func equal(c *call, x, y value, t *vm.Type) bool {
	switch n := numberOf(t); {
	case n.integer || t.Library == "Bool" || t.Library == "String.Index" || t.Library == "FloatingPointSign":
		return x.N == y.N
	case n.width != 0:
		return x.Float() == y.Float()
	case isText(t):
		return equalTexts(c.Machine, x, y)
	case t.Library == "ObjectIdentifier" || t.Kind == vm.MetatypeKind:
		return x.P == y.P
	case t.IsOptional() && (x.IsNone() || y.IsNone()):
		return x.IsNone() == y.IsNone()
	case t.IsOptional():
		return equal(c, x.Unwrap(), y.Unwrap(), t.Arguments[0])
	case t.Library == "Result":
		return x.N == y.N && equal(c, x.Field(0), y.Field(0), t.Arguments[x.N])
	case t.Library == "Range" || t.Library == "ClosedRange":
		return equal(c, x.Field(0), y.Field(0), t.Arguments[0]) && equal(c, x.Field(1), y.Field(1), t.Arguments[0])
	case t.Library == "Array" || t.Library == "ArraySlice":
		element := t.Arguments[0]
		return slices.EqualFunc(slices.Collect(walk(c, x, t)), slices.Collect(walk(c, y, t)), func(x, y value) bool { return equal(c, x, y, element) })
	case t.Library == "Set":
		for member := range walk(c, x, t) {
			if lookUp(c, y, t, member) < 0 {
				return false
			}
		}
		return len(elements(x)) == len(elements(y))
	case t.Library == "Dictionary":
		for pair := range walk(c, x, t) {
			if place := lookUp(c, y, t, pair.Field(0)); place < 0 || !equal(c, pair.Field(1), vm.Load(&elements(y)[place+1]), t.Arguments[1]) {
				return false
			}
		}
		return len(elements(x)) == len(elements(y))
	case t.Kind == vm.TupleKind:
		return firstDifference(c, x, y, t) < 0
	}
	return c.Invoke(required(c.Machine, t, "Equatable", "=="), x, y, value{P: t}).N != 0
}

func firstDifference(c *call, x, y value, tuple *vm.Type) int {
	for i, element := range tuple.Arguments {
		if !equal(c, x.Field(i), y.Field(i), element) {
			return i
		}
	}
	return -1
}

func less(c *call, x, y value, t *vm.Type) bool {
	switch n := numberOf(t); {
	case n.width != 0:
		return n.less(x, y)
	case t.Library == "String.Index":
		return x.N < y.N
	case isText(t):
		return compareTexts(c.Machine, x, y) < 0
	case t.Kind == vm.TupleKind:
		i := firstDifference(c, x, y, t)
		return i >= 0 && less(c, x.Field(i), y.Field(i), t.Arguments[i])
	}
	return c.Invoke(required(c.Machine, t, "Comparable", "<"), x, y, value{P: t}).N != 0
}

var seed = maphash.MakeSeed()

func mix(hasher, h int64) int64 { return int64(maphash.Comparable(seed, [2]int64{hasher, h})) }

func combine(c *call, hasher *value, argument int) value {
	v, t := rawValue(c, c.Args[argument], c.Types[argument])
	hasher.N = mix(hasher.N, hash(c, v, t))
	return value{}
}

func hashValue(c *call) value {
	self, t := c.Self()
	return value{N: hash(c, self, t)}
}

// hash returns a number that equal values share.
func hash(c *call, v value, t *vm.Type) (h int64) {
	switch n := numberOf(t); {
	case n.integer || t.Library == "Bool":
		return v.N
	case n.width != 0:
		return vm.Float(v.Float() + 0).N // minus zero is zero
	case isText(t):
		return int64(maphash.String(seed, normalised(c.Machine, v)))
	case t.Library == "ObjectIdentifier":
		return int64(maphash.Comparable(seed, v.P))
	case t.IsOptional() && !v.IsNone():
		return hash(c, v.Unwrap(), t.Arguments[0])
	case t.Library == "Array":
		for x := range walk(c, v, t) {
			h = mix(h, hash(c, x, t.Arguments[0]))
		}
		return h
	case t.Library == "Set":
		for x := range walk(c, v, t) {
			h += mix(0, hash(c, x, t.Arguments[0])) // in any order
		}
		return h
	case t.Library != "":
		return 0
	}
	var hasher value
	c.Invoke(required(c.Machine, t, "Hashable", "hash"), value{P: &hasher}, v)
	return hasher.N
}
