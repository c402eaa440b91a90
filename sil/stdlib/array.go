package stdlib

import (
	"slices"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// An array is a reference to its storage, which is a heap object. An empty one may have none.

func elements(array value) []value {
	if array.P == nil {
		return nil
	}
	return array.P.(*vm.Object).Fields
}

// unique returns storage that only the collection at an address refers to. It copies storage that is shared.
func unique(m *vm.Machine, address *value, t *vm.Type) *vm.Object {
	if address.P != nil && m.IsUnique(value{P: address}).N != 0 {
		return address.P.(*vm.Object)
	}
	storage := m.CopyStorage(t, elements(*address))
	m.Assign(address, value{P: storage})
	return storage
}

// maxCount bounds what one call may allocate, as Go cannot recover from a lack of memory.
const maxCount = 1 << 26

func count(c *call, n value) int {
	if n.N < 0 {
		fatal(c, "Can't construct Array with count < 0")
	}
	if n.N > maxCount {
		fatal(c, "failed to allocate: the count is above the interpreter's limit")
	}
	return int(n.N)
}

// arrays holds the ways to make an array, and to change its elements in place.
var arrays = family{
	"init()":                 func(c *call) value { return newList(c).result() },
	"init(_:)":               collect,
	"init(arrayLiteral:)":    collect,
	"init(repeating:count:)": repeated,
	"subscript.modify":       modifyElements,
	"subscript.setter": func(c *call) value {
		if c.Types[1].Library != "Int" {
			return replaceSubrange(c, 1, 0)
		}
		c.Assign(elementAddress(c, 1), c.Take(0))
		return value{}
	},
	"swapAt(_:_:)": func(c *call) value {
		a, b := elementAddress(c, 0), elementAddress(c, 1)
		*a, *b = *b, *a
		return value{}
	},
	"sort()": inPlace(sort), "sort(by:)": inPlace(sort), "reverse()": inPlace(reverse), "shuffle()": inPlace(shuffle),
}

// collect makes the result from the elements of the first argument.
func collect(c *call) value {
	if c.Types[0] == c.Result {
		return c.Take(0)
	}
	if shapeOf(c.Machine, c.Result).element != shapeOf(c.Machine, c.Types[0]).element {
		return c.Unsupported()
	}
	return newList(c).addAll(walk(c, c.Args[0], c.Types[0])).result()
}

func repeated(c *call) value {
	out := newList(c)
	for range count(c, c.Args[1]) {
		out.add(c.Retain(c.Args[0]))
	}
	return out.result()
}

func selfStorage(c *call) *vm.Object {
	address, t := c.Inout()
	if t.Library == "Array" {
		return unique(c.Machine, address, t)
	}
	if t.Library != "ArraySlice" {
		c.Unsupported()
	}
	slice := vm.Cells(address, 3)
	shared := slice[0].P
	storage := unique(c.Machine, &slice[0], c.LibraryType("Array", t.Arguments...))
	if storage != shared { // a copy keeps the indices, but owns only the slice's elements
		for i := range storage.Fields {
			if int64(i) < slice[1].N || int64(i) >= slice[2].N {
				c.Assign(&storage.Fields[i], value{})
			}
		}
	}
	return storage
}

// selfElements returns the elements of an array or of its slice, to be changed in place, and the index of the first.
func selfElements(c *call) (all []value, start int64) {
	all = selfStorage(c).Fields
	if address, t := c.Inout(); t.Library == "ArraySlice" {
		start = address.Field(1).N
		all = all[start:address.Field(2).N]
	}
	return all, start
}

// modifyElements lends an element, or a slice that replaces its range when the access ends.
func modifyElements(c *call) value {
	if c.Types[0].Library == "Int" {
		return value{P: elementAddress(c, 0)}
	}
	w := selfView(c)
	from, to := w.span(c.Args[0], c.Types[0])
	slice := c.Hold(w.slice(from, to))
	c.Finally = func() { selfView(c).replace(from, to, owned(c, vm.Load(slice), c.Result)...) }
	return value{P: slice}
}

// elementAddress returns the address of the element that an argument is the index of.
func elementAddress(c *call, argument int) *value {
	all, start := selfElements(c)
	i := c.Args[argument].N - start
	if i < 0 || i >= int64(len(all)) {
		fatal(c, "Index out of range")
	}
	return &all[i]
}

func inPlace(reorder func(*call, []value)) vm.Native {
	return func(c *call) value {
		all, _ := selfElements(c)
		reorder(c, all)
		return value{}
	}
}

// mutations holds what changes the length of an array or of a string.
var mutations = family{
	"reserveCapacity(_:)": nothing,
	"append(_:)":          onView(func(c *call, w view) value { return w.replace(w.end, w.end, c.Take(0)) }),
	"insert(_:at:)":       onView(func(c *call, w view) value { return w.replace(c.Args[1].N, c.Args[1].N, c.Take(0)) }),
	"append(contentsOf:)": onView(func(c *call, w view) value { return w.replace(w.end, w.end, contents(c, 0)...) }),
	"insert(contentsOf:at:)": onView(func(c *call, w view) value {
		return w.replace(c.Args[1].N, c.Args[1].N, contents(c, 0)...)
	}),
	"replaceSubrange(_:with:)":    func(c *call) value { return replaceSubrange(c, 0, 1) },
	"removeSubrange(_:)":          onView(func(c *call, w view) value { return w.replace(w.span(c.Args[0], c.Types[0])) }),
	"remove(at:)":                 onView(func(c *call, w view) value { return w.remove(w.checked(c.Args[0].N)) }),
	"removeFirst()":               onView(func(_ *call, w view) value { return w.nonEmpty("first").pop(1) }),
	"removeLast()":                onView(func(_ *call, w view) value { return w.nonEmpty("last").pop(-1) }),
	"removeFirst(_:)":             onView(func(c *call, w view) value { return w.keep(w.index(w.start, length(c)).N, w.end) }),
	"removeLast(_:)":              onView(func(c *call, w view) value { return w.keep(w.start, w.index(w.end, -length(c)).N) }),
	"popFirst()":                  onView(func(_ *call, w view) value { return optional(w.pop(1), w.start != w.end) }),
	"popLast()":                   onView(func(_ *call, w view) value { return optional(w.pop(-1), w.start != w.end) }),
	"removeAll(keepingCapacity:)": removeAll,
	"removeAll(where:)":           removeWhere,
	"+": func(c *call) value {
		return newList(c).addAll(walk(c, c.Args[0], c.Types[0])).addAll(walk(c, c.Args[1], c.Types[1])).result()
	},
	"+=": func(c *call) value {
		address, t, added := c.Args[0].Address(), c.Types[0], contents(c, 1)
		if isText(t) {
			_, end := shapeOf(c.Machine, t).bounds(*address)
			return replaceText(address, t, end, end, text(joinTexts(added)))
		}
		if t.Library != "Array" {
			return c.Unsupported()
		}
		storage := unique(c.Machine, address, t)
		storage.Fields = append(storage.Fields, added...)
		return value{}
	},
}

// contents returns the elements of an argument, owned.
func contents(c *call, argument int) []value {
	if isText(c.Types[argument]) && isText(c.Types[len(c.Types)-1]) {
		return []value{c.Args[argument]}
	}
	return owned(c, c.Args[argument], c.Types[argument])
}

func owned(c *call, sequence value, t *vm.Type) (all []value) {
	for x := range walk(c, sequence, t) {
		all = append(all, c.Retain(x))
	}
	return all
}

func replaceSubrange(c *call, span, with int) value {
	w := selfView(c)
	from, to := w.span(c.Args[span], c.Types[span])
	return w.replace(from, to, contents(c, with)...)
}

func (w view) nonEmpty(which string) view {
	if w.start == w.end {
		fatal(w.c, "Can't remove "+which+" element from an empty collection")
	}
	return w
}

// replace consumes some elements, and puts them in place of those between two indices of self.
func (w view) replace(from, to int64, with ...value) value {
	if from < w.start || to > w.end {
		fatal(w.c, "Array index is out of range")
	}
	address, _ := w.c.Inout()
	if isText(w.t) {
		return replaceText(address, w.t, from, to, text(joinTexts(with)))
	}
	storage := selfStorage(w.c)
	if isSlice(w.t) {
		vm.Cells(address, 3)[2].N += int64(len(with)) - (to - from)
	}
	removed := slices.Clone(storage.Fields[from:to])
	storage.Fields = slices.Replace(storage.Fields, int(from), int(to), with...)
	for _, x := range removed {
		w.c.Release(x)
	}
	return value{}
}

// keep drops the elements of self before one index or from another on. A slice only moves its bounds.
func (w view) keep(from, to int64) value {
	switch address, _ := w.c.Inout(); {
	case isSlice(w.t):
		w.checkSpan(from, to)
		vm.Cells(address, 3)[1].N, vm.Cells(address, 3)[2].N = from, to
		return value{}
	case from != w.start:
		return w.replace(w.start, from)
	}
	return w.replace(to, w.end)
}

// pop removes the first element if by is 1, and the last if it is -1. It returns it owned, if there is one.
func (w view) pop(by int64) value {
	if w.start == w.end {
		return value{}
	}
	i, from, to := w.start, w.move(w.v, w.start, 1), w.end
	if by < 0 {
		i = w.move(w.v, w.end, -1)
		from, to = w.start, i
	}
	if !isSlice(w.t) {
		return w.remove(i)
	}
	x := w.at(w.v, i)
	w.keep(from, to)
	return x
}

// remove returns the element at an index, owned, and closes the gap.
func (w view) remove(i int64) value {
	if w.t.Library != "Array" {
		x := w.at(w.v, i)
		w.replace(i, w.move(w.v, i, 1))
		return x
	}
	storage := selfStorage(w.c)
	x := vm.Move(&storage.Fields[i])
	if i == 0 { // a queue costs no copying
		storage.Fields = storage.Fields[1:]
	} else {
		storage.Fields = slices.Delete(storage.Fields, int(i), int(i)+1)
	}
	return x
}

func removeAll(c *call) value {
	address, t := c.Inout()
	if t.Library != "Array" && t.Library != "String" && t.Library != "Dictionary" && t.Library != "Set" {
		return c.Unsupported()
	}
	c.Assign(address, value{})
	return value{}
}

// removeWhere swaps the survivors to the front as Swift does, which decides the order of the deinits.
func removeWhere(c *call) value {
	if address, t := c.Inout(); t.Library == "String" {
		*address = joinTexts(slices.DeleteFunc(slices.Collect(walkSelf(c)), func(x value) bool { return passes(c, x) }))
		return value{}
	}
	all, start := selfElements(c)
	kept := 0
	for i := range all {
		if !passes(c, vm.Load(&all[i])) {
			all[kept], all[i] = all[i], all[kept]
			kept++
		}
	}
	return selfView(c).replace(start+int64(kept), start+int64(len(all)))
}

// globals holds the free functions about collections and variables.
var globals = family{
	"_allocateUninitializedArray(_:)": func(c *call) value {
		if c.Args[0].N == 0 {
			return vm.Tuple(value{}, value{P: &vm.Elements{Fields: make([]value, 1)}})
		}
		storage := c.NewStorage(c.Result.Arguments[0], make([]value, count(c, c.Args[0])))
		return vm.Tuple(value{P: storage}, value{P: (*vm.Elements)(storage)})
	},
	"_finalizeUninitializedArray(_:)": first,
	"_deallocateUninitializedArray(_:)": func(c *call) value {
		clear(elements(c.Args[0])) // the program has destroyed those that it set
		return value{}
	},
	"_arrayForceCast(_:)": forceCast, "_dictionaryUpCast(_:)": forceCast, "_dictionaryDownCast(_:)": forceCast,
	"_setUpCast(_:)": forceCast, "_setDownCast(_:)": forceCast, "_setDownCastConditional(_:)": conditionalCast,
	"_arrayConditionalCast(_:)": conditionalCast, "_dictionaryDownCastConditional(_:)": conditionalCast,
	"repeatElement(_:count:)": repeated,
	"zip(_:_:)":               func(c *call) value { return vm.Tuple(c.Take(0), c.Take(1)) },
	"stride(from:to:by:)":     stride, "stride(from:through:by:)": stride,
	"abs(_:)": magnitude,
	"swap(_:_:)": func(c *call) value {
		a, b := c.Args[0].Address(), c.Args[1].Address()
		old := vm.Load(a)
		vm.Store(a, vm.Load(b))
		vm.Store(b, old)
		return value{}
	},
	"_findStringSwitchCase(cases:string:)": func(c *call) value {
		return vm.Int(slices.IndexFunc(elements(c.Args[0]), func(s value) bool { return text(s.Field(0)) == text(c.Args[1]) }))
	},
	"_stdlib_squareRoot": numbers["squareRoot()"], "_stdlib_squareRootf": numbers["squareRoot()"],
}

func stride(c *call) value {
	if c.Args[2].N == 0 {
		fatal(c, "Stride size must not be zero")
	}
	return vm.Tuple(c.Take(0), c.Take(1), c.Take(2))
}

func forceCast(c *call) value {
	v, ok := c.Cast(c.Args[0], c.Types[0], c.Result)
	if !ok {
		c.FailCast(c.Args[0], c.Types[0], c.Result)
	}
	return v
}

func conditionalCast(c *call) value {
	return optional(c.Cast(c.Args[0], c.Types[0], c.Result.Arguments[0]))
}

// castCollection casts each element of an array or a set, or each value of a dictionary.
func castCollection(m *vm.Machine, v value, from, to *vm.Type) (result value, ok bool) {
	if from.Library != "Array" && from.Library != "Dictionary" && from.Library != "Set" {
		return value{}, false
	}
	for i, x := range elements(v) {
		kind := i % len(from.Arguments) // a dictionary's keys and values take turns
		if from.Library != "Set" || i%2 == 0 {
			x, ok = m.Cast(vm.Load(&x), from.Arguments[kind], to.Arguments[kind])
		}
		if !ok {
			m.Release(result)
			return value{}, false
		}
		storage := unique(m, &result, to)
		storage.Fields = append(storage.Fields, x)
	}
	return result, true
}
