package stdlib

import (
	"iter"
	"math"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// A shape is what the library knows about a type: how to walk it if it is a
// sequence, and which of the program's functions compare and describe it. Every
// index is an int64. Collections are borrowed, and elements are returned owned.
type shape struct {
	element *vm.Type
	bounds  func(v value) (start, end int64) // nil if it is only a sequence
	step    func(v value, i, by int64) int64 // by is 1 or -1; nil if it only adds
	at      func(v value, i int64) value

	// These are nil if the sequence is walked by its indices.
	makeIterator func(v value) value
	next         func(iterator *value) (value, bool)

	witnesses map[string]value
}

func shapeOf(m *vm.Machine, t *vm.Type) *shape {
	s, ok := t.Data.(*shape)
	if !ok {
		s = newShape(m, t)
		s.element, s.witnesses, t.Data = m.Associated(t, "Element"), map[string]value{}, s
	}
	return s
}

// witness is Machine.Witness, remembered.
func witness(m *vm.Machine, t *vm.Type, protocol, name string) (f value, ok bool) {
	witnesses := shapeOf(m, t).witnesses
	if f, ok = witnesses[name]; !ok {
		f, _ = m.Witness(t, protocol, name, "")
		witnesses[name] = f
	}
	return f, f.P != nil
}

// required is witness for a function that must be there.
func required(m *vm.Machine, t *vm.Type, protocol, name string) value {
	f, ok := witness(m, t, protocol, name)
	if !ok {
		m.Refuse("unknown function %s.%s for %v", protocol, name, t)
	}
	return f
}

// isList reports whether values of a type are arrays here. Swift computes most of these as they are read.
func isList(t *vm.Type) bool {
	switch t.Library {
	case "Array", "KeyValuePairs", "Repeated", "DefaultIndices", "PrefixSequence", "FlattenSequence", "String.UTF8View", "String.UTF16View", "String.UnicodeScalarView":
		return true
	}
	return false
}

func newShape(m *vm.Machine, t *vm.Type) *shape {
	switch t.Library {
	case "":
		return programShape(m, t)
	case "String":
		return &shape{
			bounds: func(v value) (int64, int64) { return 0, endOfText(v) },
			step:   stepCharacter,
			at: func(v value, i int64) value {
				return newText(text(v)[i>>indexShift : stepCharacter(v, i, 1)>>indexShift])
			},
		}
	case "Set", "Dictionary", "Dictionary.Keys", "Dictionary.Values":
		return dictionaryShape(m, t)
	case "Range", "ClosedRange", "PartialRangeFrom":
		return rangeShape(m, t)
	case "StrideTo", "StrideThrough":
		return strideShape(t)
	case "Substring":
		return sliceShape(shapeOf(m, m.LibraryType("String")))
	case "ArraySlice":
		return sliceShape(shapeOf(m, m.LibraryType("Array", t.Arguments...)))
	case "Slice":
		return sliceShape(shapeOf(m, t.Arguments[0]))
	case "ReversedCollection": // the base itself, with its indices negated
		base := shapeOf(m, t.Arguments[0])
		return &shape{
			bounds: func(v value) (int64, int64) { start, end := base.bounds(v); return -end, -start },
			step:   func(v value, i, by int64) int64 { return -base.move(v, -i, -by) },
			at:     func(v value, i int64) value { return base.at(v, base.move(v, -i, -1)) },
		}
	case "EnumeratedSequence": // the base itself, which is zipped with a count from 0
		s := zipShape(m, shapeOf(m, m.LibraryType("PartialRangeFrom", m.LibraryType("Int"))), shapeOf(m, t.Arguments[0]))
		zipped := s.makeIterator
		s.makeIterator = func(v value) value { return zipped(vm.Tuple(vm.Tuple(vm.Int(0)), v)) }
		return s
	case "AnyIterator": // the closure itself
		return &shape{makeIterator: m.Retain, next: func(closure *value) (value, bool) {
			v := m.Invoke(*closure)
			return v.Unwrap(), !v.IsNone()
		}}
	case "DropFirstSequence": // the base and a count
		base := shapeOf(m, t.Arguments[0])
		return &shape{next: base.advance, makeIterator: func(v value) value {
			iterator := base.iterator(m, v.Field(0))
			for range v.Field(1).N {
				x, ok := base.advance(&iterator)
				if !ok {
					break
				}
				m.Release(x)
			}
			return vm.Load(&iterator)
		}}
	case "LazySequence": // the base itself
		return new(*shapeOf(m, t.Arguments[0]))
	case "LazyMapSequence", "LazyFilterSequence":
		return lazyShape(m, shapeOf(m, t.Arguments[0]), t.Library == "LazyMapSequence")
	case "Zip2Sequence":
		return zipShape(m, shapeOf(m, t.Arguments[0]), shapeOf(m, t.Arguments[1]))
	}
	if !isList(t) {
		return &shape{}
	}
	return &shape{
		bounds: func(v value) (int64, int64) { return 0, int64(len(elements(v))) },
		at:     func(v value, i int64) value { return m.Retain(elements(v)[i]) },
	}
}

// programShape walks one of the program's own sequences through its witnesses.
func programShape(m *vm.Machine, t *vm.Type) *shape {
	s := &shape{
		makeIterator: func(v value) value { return m.Invoke(required(m, t, "Sequence", "makeIterator"), v) },
	}
	var iterator *vm.Type
	s.next = func(address *value) (value, bool) {
		if iterator == nil {
			iterator = m.Associated(t, "Iterator")
		}
		if iterator.Library != "" {
			return nextOf(m, iterator, address)
		}
		v := m.Invoke(required(m, iterator, "IteratorProtocol", "next"), value{P: address})
		return v.Unwrap(), !v.IsNone()
	}
	if index := m.Associated(t, "Index"); index == nil || index.Library != "Int" || !m.Conforms(t, "Collection") {
		return s
	}
	s.bounds = func(v value) (int64, int64) {
		return m.Invoke(required(m, t, "Collection", "startIndex!getter"), v).N, m.Invoke(required(m, t, "Collection", "endIndex!getter"), v).N
	}
	read, _ := m.Witness(t, "Collection", "subscript!read", "(Self.Index)")
	s.at = func(v value, i int64) value { return m.Invoke(read, value{N: i}, v) }
	if !m.Conforms(t, "RandomAccessCollection") {
		after, _ := m.Witness(t, "Collection", "index", "(Self.Index) ->")
		before, _ := m.Witness(t, "BidirectionalCollection", "index", "(Self.Index) ->")
		s.step = func(v value, i, by int64) int64 {
			if by < 0 {
				return m.Invoke(before, value{N: i}, v).N
			}
			return m.Invoke(after, value{N: i}, v).N
		}
	}
	return s
}

// rangeShape has a range's integers for its indices.
func rangeShape(m *vm.Machine, t *vm.Type) *shape {
	n, name := numberOf(t.Arguments[0]), t.Library
	if bound := t.Arguments[0]; bound.Library == "" && name != "PartialRangeFrom" { // walked as a mere sequence
		return &shape{makeIterator: m.Retain, next: func(iterator *value) (value, bool) {
			left := distance(m, iterator.Field(0), iterator.Field(1), bound).N - iterator.N
			if left < 0 || left == 0 && name == "Range" {
				return value{}, false
			}
			iterator.N++
			return m.Invoke(required(m, bound, "Strideable", "advanced"), value{N: iterator.N - 1}, iterator.Field(0)), true
		}}
	}
	if !n.integer {
		return &shape{}
	}
	return &shape{
		at: func(_ value, i int64) value { return n.wrap(i) },
		bounds: func(v value) (int64, int64) {
			switch start := n.int64(v.Field(0)); name {
			case "Range":
				return start, n.int64(v.Field(1))
			case "ClosedRange":
				return start, n.int64(v.Field(1)) + 1
			default:
				return start, math.MaxInt64
			}
		},
	}
}

// strideShape walks a tuple of a start, an end and a step.
func strideShape(t *vm.Type) *shape {
	n, through := numberOf(t.Arguments[0]), t.Library == "StrideThrough"
	if n.width == 0 {
		return &shape{}
	}
	return &shape{
		makeIterator: func(v value) value { return vm.Tuple(v, value{}) },
		next: func(iterator *value) (value, bool) {
			v, count := iterator.Field(0), &vm.Cells(iterator, 2)[1]
			start, end, by := v.Field(0), v.Field(1), v.Field(2)
			x := n.wrap(n.int64(start) + count.N*by.N)
			past := n.int64(x) != n.int64(start)+count.N*by.N
			if !n.integer {
				x, past = vm.RoundTo(math.FMA(float64(count.N), by.Float(), start.Float()), n.width), false
			}
			if by.N < 0 { // for a float too
				past = past || n.less(x, end)
			} else {
				past = past || n.less(end, x)
			}
			if past || !through && !n.less(x, end) && !n.less(end, x) {
				return value{}, false
			}
			count.N++
			return x, true
		},
	}
}

// sliceShape walks a tuple of a base collection and two of its indices.
func sliceShape(base *shape) *shape {
	s := &shape{
		bounds: func(v value) (int64, int64) { return v.Field(1).N, v.Field(2).N },
		at:     func(v value, i int64) value { return base.at(v.Field(0), i) },
	}
	if base.step != nil {
		s.step = func(v value, i, by int64) int64 { return base.step(v.Field(0), i, by) }
	}
	return s
}

func zipShape(m *vm.Machine, a, b *shape) *shape {
	return &shape{
		makeIterator: func(v value) value { return vm.Tuple(a.iterator(m, v.Field(0)), b.iterator(m, v.Field(1))) },
		next: func(iterator *value) (value, bool) {
			x, ok := a.advance(&vm.Cells(iterator, 2)[0])
			if !ok {
				return value{}, false
			}
			y, ok := b.advance(&vm.Cells(iterator, 2)[1])
			if !ok {
				m.Release(x)
			}
			return vm.Tuple(x, y), ok
		},
	}
}

// lazyShape walks a tuple of a base and a closure, which maps or filters it.
func lazyShape(m *vm.Machine, base *shape, maps bool) *shape {
	return &shape{
		makeIterator: func(v value) value { return vm.Tuple(base.iterator(m, v.Field(0)), m.Retain(v.Field(1))) },
		next: func(iterator *value) (value, bool) {
			for {
				x, ok := base.advance(&vm.Cells(iterator, 2)[0])
				if !ok {
					return x, false
				}
				y := m.Invoke(iterator.Field(1), x)
				if !maps && y.N != 0 {
					return x, true
				}
				if m.Release(x); maps {
					return y, true
				}
			}
		},
	}
}

func lazily(c *call) value { return vm.Tuple(c.Take(1), c.Take(0)) }

func (s *shape) move(v value, i, by int64) int64 {
	if s.step == nil {
		return i + by
	}
	return s.step(v, i, by)
}

// iterator returns an owned iterator over a borrowed sequence.
func (s *shape) iterator(m *vm.Machine, v value) value {
	if s.makeIterator != nil {
		return s.makeIterator(v)
	}
	return s.indexingIterator(m, m.Retain(v))
}

// indexingIterator consumes a collection, and returns a tuple of it and its end, with the position in N.
func (s *shape) indexingIterator(m *vm.Machine, v value) value {
	if s.bounds == nil {
		m.Refuse("unsupported sequence of %v", s.element)
	}
	start, end := s.bounds(v)
	return value{N: start, P: vm.Tuple(v, value{N: end}).P}
}

func (s *shape) advance(iterator *value) (value, bool) {
	if s.next != nil {
		return s.next(iterator)
	}
	return s.nextByIndex(iterator)
}

func (s *shape) nextByIndex(iterator *value) (value, bool) {
	v, i := iterator.Field(0), iterator.N
	if i == iterator.Field(1).N {
		return value{}, false
	}
	iterator.N = s.move(v, i, 1)
	return s.at(v, i), true
}

// nextOf advances an IndexingIterator, which here is nearly every library sequence's iterator.
func nextOf(m *vm.Machine, t *vm.Type, iterator *value) (value, bool) {
	if t.Library != "IndexingIterator" {
		return shapeOf(m, t).advance(iterator)
	}
	base := t.Arguments[0]
	if base.Library == "" {
		return shapeOf(m, base).nextByIndex(iterator)
	}
	return shapeOf(m, base).advance(iterator)
}

// walk lends each element of a borrowed sequence in turn.
func walk(c *call, v value, t *vm.Type) iter.Seq[value] {
	return func(yield func(value) bool) {
		s := shapeOf(c.Machine, t)
		iterator, current := c.Hold(s.iterator(c.Machine, v)), c.Hold(value{})
		for x, ok := s.advance(iterator); ok; x, ok = s.advance(iterator) {
			*current = x
			ok = yield(x)
			if c.Release(vm.Move(current)); !ok {
				break
			}
		}
		c.Release(vm.Move(iterator))
	}
}

func walkSelf(c *call) iter.Seq[value] {
	v, t := c.Self()
	return walk(c, v, t)
}

// elementType returns the type of self's elements.
func elementType(c *call) *vm.Type { return shapeOf(c.Machine, c.Types[len(c.Types)-1]).element }
