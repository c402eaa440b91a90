package stdlib

import (
	"math/rand/v2"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// A view is a borrowed collection, with its bounds.
type view struct {
	*shape
	c          *call
	v          value
	t          *vm.Type
	start, end int64
}

func selfView(c *call) view {
	w := view{c: c}
	w.v, w.t = c.Self()
	if w.shape = shapeOf(c.Machine, w.t); w.bounds == nil {
		c.Unsupported()
	}
	w.start, w.end = w.bounds(w.v)
	return w
}

func onView(f func(c *call, w view) value) vm.Native {
	return func(c *call) value { return f(c, selfView(c)) }
}

// collections holds what needs indices.
var collections = family{
	"startIndex": onView(func(_ *call, w view) value { return value{N: w.start} }),
	"endIndex":   onView(func(_ *call, w view) value { return value{N: w.end} }),
	"isEmpty":    onView(func(_ *call, w view) value { return vm.Bool(w.start == w.end) }),
	"count":      onView(func(_ *call, w view) value { return value{N: w.distance(w.start, w.end)} }),
	"last":       onView(func(_ *call, w view) value { return w.find(w.end, -1, true, nil) }),

	"last(where:)":       onView(func(_ *call, w view) value { return w.find(w.end, -1, true, passes) }),
	"firstIndex(of:)":    onView(firstIndex),
	"firstIndex(where:)": onView(firstIndex),
	"lastIndex(of:)":     onView(lastIndex),
	"lastIndex(where:)":  onView(lastIndex),
	"randomElement()": onView(func(_ *call, w view) value {
		return w.find(w.offset(w.start, rand.Int64N(max(1, w.distance(w.start, w.end))), w.end), 1, true, nil)
	}),
	"indices": onView(func(c *call, w view) value {
		if c.Result.Library == "Range" {
			return vm.Tuple(value{N: w.start}, value{N: w.end})
		}
		out := newList(c)
		for i := w.start; i != w.end; i = w.move(w.v, i, 1) {
			out.add(value{N: i})
		}
		return out.result()
	}),
	"index(after:)":      onView(func(c *call, w view) value { return w.index(c.Args[0].N, 1) }),
	"index(before:)":     onView(func(c *call, w view) value { return w.index(c.Args[0].N, -1) }),
	"index(_:offsetBy:)": onView(func(c *call, w view) value { return w.index(c.Args[0].N, c.Args[1].N) }),
	"index(_:offsetBy:limitedBy:)": onView(func(c *call, w view) value {
		if room, n := w.distance(c.Args[0].N, c.Args[2].N), c.Args[1].N; 0 <= room && room < n || n < room && room <= 0 {
			return vm.None
		}
		return w.index(c.Args[0].N, c.Args[1].N)
	}),
	"distance(from:to:)": onView(func(c *call, w view) value { return value{N: w.distance(c.Args[0].N, c.Args[1].N)} }),
	"formIndex(after:)":  formIndex(1), "formIndex(before:)": formIndex(-1),
	"subscript": subscript, "subscript.read": subscript,

	"prefix(_:)": func(c *call) value {
		if c.Result.Library != "PrefixSequence" {
			w := selfView(c)
			return w.slice(w.start, w.offset(w.start, length(c), w.end))
		}
		out, n := newList(c), length(c)
		for x := range walkSelf(c) {
			if n > 0 {
				out.add(c.Retain(x))
			}
			if n--; n <= 0 {
				break
			}
		}
		return out.result()
	},
	"suffix(_:)": onView(func(c *call, w view) value { return w.slice(w.offset(w.end, -length(c), w.start), w.end) }),
	"dropFirst(_:)": func(c *call) value {
		if c.Result.Library == "DropFirstSequence" {
			return vm.Tuple(c.Take(1), value{N: length(c)})
		}
		w := selfView(c)
		return w.slice(w.offset(w.start, length(c), w.end), w.end)
	},
	"dropLast(_:)":   onView(func(c *call, w view) value { return w.slice(w.start, w.offset(w.end, -length(c), w.start)) }),
	"prefix(upTo:)":  onView(func(c *call, w view) value { return w.slice(w.start, c.Args[0].N) }),
	"suffix(from:)":  onView(func(c *call, w view) value { return w.slice(c.Args[0].N, w.end) }),
	"prefix(while:)": onView(func(_ *call, w view) value { return w.slice(w.start, w.firstFailure()) }),
	"drop(while:)":   onView(func(_ *call, w view) value { return w.slice(w.firstFailure(), w.end) }),

	"split(separator:maxSplits:omittingEmptySubsequences:)":      onView(func(c *call, w view) value { return w.split(0, 1) }),
	"split(maxSplits:omittingEmptySubsequences:whereSeparator:)": onView(func(c *call, w view) value { return w.split(2, 0) }),
}

func formIndex(by int64) vm.Native {
	return func(c *call) value {
		index := c.Args[0].Address()
		*index = selfView(c).index(index.N, by)
		return value{}
	}
}

func firstIndex(_ *call, w view) value { return w.find(w.start, 1, false, passes) }

func lastIndex(_ *call, w view) value { return w.find(w.end, -1, false, passes) }

func length(c *call) int64 {
	if c.Args[0].N < 0 {
		fatal(c, "Can't take or drop a negative number of elements")
	}
	return c.Args[0].N
}

// find returns the first element that passes a test, or its index, or nil. It
// searches forwards from an index, or backwards from before it.
func (w view) find(i, by int64, element bool, test func(*call, value) bool) value {
	current := w.c.Hold(value{})
	for by > 0 && i != w.end || by < 0 && i != w.start {
		next := w.move(w.v, i, by)
		index := i
		if by < 0 {
			index = next
		}
		switch w.c.Assign(current, w.at(w.v, index)); {
		case test != nil && !test(w.c, *current):
			i = next
		case element:
			return vm.Some(vm.Move(current))
		default:
			return value{N: index}
		}
	}
	return vm.None
}

func (w view) firstFailure() int64 {
	if i := w.find(w.start, 1, false, func(c *call, x value) bool { return !passes(c, x) }); !i.IsNone() {
		return i.N
	}
	return w.end
}

func (w view) distance(from, to int64) (n int64) {
	switch {
	case w.step == nil:
		return to - from
	case to < from:
		return -w.distance(to, from)
	}
	for ; from < to; from = w.step(w.v, from, 1) {
		n++
	}
	return n
}

// offset moves an index by n, but not past limit.
func (w view) offset(i, n, limit int64) int64 {
	if w.step == nil {
		return i + max(min(n, max(0, limit-i)), min(0, limit-i))
	}
	for by := n>>63 | 1; n != 0 && i != limit; n -= by {
		i = w.step(w.v, i, by)
	}
	return i
}

func (w view) index(i, n int64) value {
	if w.step == nil {
		return value{N: i + n}
	}
	limit := w.end
	if n < 0 {
		limit = w.start
	}
	j := w.offset(i, n, limit)
	if w.distance(i, j) != n {
		fatal(w.c, "String index is out of bounds")
	}
	return value{N: j}
}

// checked returns an index, after it traps unless there is an element there.
func (w view) checked(i int64) int64 {
	if i < w.start || i >= w.end {
		if isText(w.t) {
			fatal(w.c, "String index is out of bounds")
		}
		fatal(w.c, "Index out of range")
	}
	return i
}

// span returns the indices that a range of any kind covers.
func (w view) span(r value, t *vm.Type) (from, to int64) {
	switch from, to = w.start, w.end; t.Library {
	case "Range":
		from, to = r.Field(0).N, r.Field(1).N
	case "ClosedRange":
		from, to = r.Field(0).N, w.index(r.Field(1).N, 1).N
	case "PartialRangeFrom":
		from = r.Field(0).N
	case "PartialRangeUpTo":
		to = r.Field(0).N
	case "PartialRangeThrough":
		to = w.index(r.Field(0).N, 1).N
	default:
		if t.Kind != vm.FunctionKind { // as the "..." of all[...] is
			w.c.Unsupported()
		}
	}
	return from, to
}

func (w view) checkSpan(from, to int64) {
	if from < w.start || to > w.end || from > to {
		fatal(w.c, "Range out of bounds")
	}
}

// isSlice reports whether a type's values are tuples of a base collection and two of its indices.
func isSlice(t *vm.Type) bool {
	return t.Library == "ArraySlice" || t.Library == "Substring" || t.Library == "Slice"
}

// slice returns a part of the collection, owned, which shares its storage.
func (w view) slice(from, to int64) value {
	w.checkSpan(from, to)
	base := w.v
	switch {
	case w.t.Library == "Range":
		return vm.Tuple(w.at(w.v, from), w.at(w.v, to))
	case isSlice(w.t):
		base = base.Field(0)
	}
	if result := w.c.Result; result.Library == "Array" && result.Arguments[0] == w.element { // as a mere Sequence gives it
		out := newList(w.c)
		for i := from; i != to; i = w.move(w.v, i, 1) {
			out.add(w.at(w.v, i))
		}
		return out.result()
	}
	return vm.Tuple(w.c.Retain(base), value{N: from}, value{N: to})
}

func subscript(c *call) value {
	w := selfView(c)
	if c.Types[0].Library == "Int" || c.Types[0].Library == "String.Index" {
		return w.at(w.v, w.checked(c.Args[0].N))
	}
	return w.slice(w.span(c.Args[0], c.Types[0]))
}

// split takes the places of the separator and of the two options among the arguments.
func (w view) split(separator, options int) value {
	c, out := w.c, newList(w.c)
	splits, omitEmpty := c.Args[options].N, c.Args[options+1].N != 0
	isSeparator := func(c *call, x value) bool {
		if c.Types[separator].Kind == vm.FunctionKind {
			return c.Invoke(c.Args[separator], x).N != 0
		}
		return equal(c, x, c.Args[separator], w.element)
	}
	search := func(from int64) (to, next int64, ok bool) {
		if t := c.Types[separator]; t != w.element && t.Kind != vm.FunctionKind {
			if !isText(w.t) || !isText(t) || text(c.Args[separator]) == "" {
				c.Unsupported()
			}
			to, next = findText(c, w.v, from-w.start)
			return w.start + to, w.start + next, next >= 0
		}
		if found := w.find(from, 1, false, isSeparator); !found.IsNone() {
			return found.N, w.move(w.v, found.N, 1), true
		}
		return 0, 0, false
	}
	for from, more := w.start, true; more; {
		var to, next int64
		if more = splits > 0; more {
			to, next, more = search(from)
		}
		if !more {
			to = w.end
		}
		if from != to || !omitEmpty {
			out.add(w.slice(from, to))
			splits--
		}
		from = next
	}
	return out.result()
}
