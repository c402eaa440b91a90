package stdlib

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// sequences holds what needs only to walk the elements once.
var sequences = family{
	"makeIterator()": func(c *call) value {
		switch s := shapeOf(c.Machine, c.Types[0]); {
		case c.Result == c.Types[0]:
			return c.Take(0)
		case c.Types[0].Library == "" || s.makeIterator == nil:
			return s.indexingIterator(c.Machine, c.Take(0))
		default:
			return s.makeIterator(c.Args[0])
		}
	},
	"next()":              func(c *call) value { return optional(nextOf(c.Machine, c.Types[0], c.Args[0].Address())) },
	"underestimatedCount": nothing,
	"enumerated()":        first,
	"forEach(_:)": func(c *call) value {
		for x := range walkSelf(c) {
			c.Invoke(c.Args[0], x)
		}
		return value{}
	},
	"map(_:)": transform(func(c *call, x value, out *list) { out.add(c.Invoke(c.Args[0], x)) }),
	"filter(_:)": transform(func(c *call, x value, out *list) {
		if passes(c, x) {
			out.add(c.Retain(x))
		}
	}),
	"compactMap(_:)": transform(func(c *call, x value, out *list) {
		if y := c.Invoke(c.Args[0], x); !y.IsNone() {
			out.add(y.Unwrap())
		}
	}),
	"flatMap(_:)": transform(func(c *call, x value, out *list) {
		segment, parts := c.Invoke(c.Args[0], x), c.Types[0].Arguments
		out.addAll(walk(c, segment, parts[len(parts)-1]))
		c.Release(segment)
	}),
	"joined()": transform(func(c *call, x value, out *list) { out.addAll(walk(c, x, elementType(c))) }),
	"joined(separator:)": func(c *call) value {
		if c.Result.Library != "String" {
			return c.Unsupported()
		}
		var parts []string
		for x := range walkSelf(c) {
			parts = append(parts, text(x))
		}
		return newText(strings.Join(parts, text(c.Args[0])))
	},
	"reduce(_:_:)": func(c *call) value {
		total := c.Hold(c.Take(0))
		for x := range walkSelf(c) {
			c.Assign(total, c.Invoke(c.Args[1], *total, x))
		}
		return vm.Move(total)
	},
	"reduce(into:_:)": func(c *call) value {
		total := c.Hold(c.Take(0))
		for x := range walkSelf(c) {
			c.Invoke(c.Args[1], value{P: total}, x)
		}
		return vm.Move(total)
	},
	"count(where:)": func(c *call) (count value) {
		for x := range walkSelf(c) {
			count.N += vm.Bool(passes(c, x)).N
		}
		return count
	},
	"contains(_:)": contains, "contains(where:)": contains,
	"~=": func(c *call) value { return vm.Bool(inRange(c, c.Args[0], c.Types[0], c.Args[1])) },
	"allSatisfy(_:)": func(c *call) value {
		for x := range walkSelf(c) {
			if !passes(c, x) {
				return vm.Bool(false)
			}
		}
		return vm.Bool(true)
	},
	"first": firstElement, "first(where:)": firstElement, "lazy": first,
	"min()": extreme(false), "min(by:)": extreme(false), "max()": extreme(true), "max(by:)": extreme(true),
	"sorted()": reordered(sort), "sorted(by:)": reordered(sort), "shuffled()": reordered(shuffle),
	"reversed()": func(c *call) value {
		if c.Result.Library == "ReversedCollection" {
			return c.Take(0)
		}
		return reordered(reverse)(c)
	},
	"elementsEqual(_:)": func(c *call) value { return vm.Bool(agree(c, true)) },
	"starts(with:)":     func(c *call) value { return vm.Bool(agree(c, false)) },
}

var closureIterators = family{
	"next()": func(c *call) value { self, _ := c.Self(); return c.Invoke(self) },
	"init(_:)": func(c *call) value {
		if c.Types[0].Kind != vm.FunctionKind {
			return c.Unsupported()
		}
		return c.Take(0)
	},
}

// passes reports whether x passes the first argument if that is a closure, or else equals it.
func passes(c *call, x value) bool {
	if c.Types[0].Kind == vm.FunctionKind {
		return c.Invoke(c.Args[0], x).N != 0
	}
	return equal(c, x, c.Args[0], c.Types[0])
}

// ordered reports whether x comes before y, by the first argument if there is one besides self.
func ordered(c *call, x, y value) bool {
	if len(c.Args) > 1 {
		return c.Invoke(c.Args[0], x, y).N != 0
	}
	return less(c, x, y, elementType(c))
}

// A list collects the elements of a native's result.
type list struct {
	c     *call
	array *value
	t     *vm.Type
}

func newList(c *call) *list {
	l := &list{c, c.Hold(value{}), c.Result}
	if element := shapeOf(c.Machine, c.Result).element; element == nil {
		c.Unsupported()
	} else if !isList(l.t) {
		l.t = c.LibraryType("Array", element)
	}
	return l
}

// add consumes x.
func (l *list) add(x value) {
	storage := unique(l.c.Machine, l.array, l.t)
	storage.Fields = append(storage.Fields, x)
}

// addAll borrows the elements.
func (l *list) addAll(all iter.Seq[value]) *list {
	for x := range all {
		l.add(l.c.Retain(x))
	}
	return l
}

// result returns the elements as the native's type of result, owned.
func (l *list) result() value {
	switch c, all := l.c, elements(*l.array); c.Result.Library {
	case "String":
		return joinTexts(all)
	case "Substring":
		s := joinTexts(all)
		return vm.Tuple(s, vm.Int(0), value{N: endOfText(s)})
	case "ArraySlice":
		return vm.Tuple(vm.Move(l.array), vm.Int(0), vm.Int(len(all)))
	case "Set":
		return vm.Move(newSet(c, c.Result, slices.Values(all)))
	case "Dictionary":
		return newDictionary(c, slices.Values(all), value{})
	}
	if !isList(l.c.Result) {
		return l.c.Unsupported()
	}
	return vm.Move(l.array)
}

func transform(step func(c *call, x value, out *list)) vm.Native {
	return func(c *call) value {
		out := newList(c)
		for x := range walkSelf(c) {
			step(c, x, out)
		}
		return out.result()
	}
}

func reordered(reorder func(c *call, all []value)) vm.Native {
	return func(c *call) value {
		out := newList(c).addAll(walkSelf(c))
		reorder(c, elements(*out.array))
		return out.result()
	}
}

// sort works on a copy, so that a comparison which throws loses no element.
func sort(c *call, all []value) {
	sorted := make([]value, len(all))
	for i := range all {
		sorted[i] = vm.Load(&all[i])
	}
	slices.SortStableFunc(sorted, func(x, y value) int { return -int(vm.Bool(ordered(c, x, y)).N) })
	copy(all, sorted)
}

func reverse(_ *call, all []value) { slices.Reverse(all) }

func shuffle(_ *call, all []value) {
	rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
}

func extreme(greatest bool) vm.Native {
	return func(c *call) value {
		best, found := c.Hold(value{}), false
		for x := range walkSelf(c) {
			if !found || greatest && ordered(c, *best, x) || !greatest && ordered(c, x, *best) {
				c.Assign(best, c.Retain(x))
			}
			found = true
		}
		return optional(vm.Move(best), found)
	}
}

func firstElement(c *call) value {
	for x := range walkSelf(c) {
		if len(c.Args) == 1 || passes(c, x) {
			return vm.Some(c.Retain(x))
		}
	}
	return vm.None
}

func contains(c *call) value {
	switch self, t := c.Self(); {
	case c.Types[0].Kind == vm.FunctionKind:
	case strings.Contains(t.Library, "Range") && c.Types[0] == t.Arguments[0]:
		return vm.Bool(inRange(c, self, t, c.Args[0]))
	case isText(t) && isText(c.Types[0]) && c.Types[0].Library != "Character":
		_, end := findText(c, self, 0)
		return vm.Bool(end >= 0)
	case c.Types[0] != elementType(c):
		return c.Unsupported()
	}
	for x := range walkSelf(c) {
		if passes(c, x) {
			return vm.Bool(true)
		}
	}
	return vm.Bool(false)
}

func inRange(c *call, r value, t *vm.Type, x value) bool {
	bound, last := t.Arguments[0], len(t.Members())-1
	if numberOf(bound).isNaN(x) || t.Members()[0].Name == "lowerBound" && less(c, x, r.Field(0), bound) {
		return false
	}
	switch t.Library {
	case "Range", "PartialRangeUpTo":
		return less(c, x, r.Field(last), bound)
	case "ClosedRange", "PartialRangeThrough":
		return !less(c, r.Field(last), x, bound)
	}
	return true
}

// agree reports whether self starts with the elements of the first argument, and has no more if whole is set.
func agree(c *call, whole bool) bool {
	s := shapeOf(c.Machine, c.Types[1])
	iterator := c.Hold(s.iterator(c.Machine, c.Args[1]))
	current := c.Hold(value{})
	next := func() bool {
		x, ok := s.advance(iterator)
		if ok {
			c.Assign(current, x)
		}
		return ok
	}
	for y := range walk(c, c.Args[0], c.Types[0]) {
		if !next() || !equal(c, *current, y, s.element) {
			return false
		}
	}
	return !whole || !next()
}
