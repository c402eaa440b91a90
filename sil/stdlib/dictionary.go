package stdlib

import (
	"iter"
	"slices"

	"github.com/swiftrt/swiftrt/sil/vm"
)

// A dictionary is stored as an array is, with each key before its value. The
// storage's Data is an index, which is made when it is first needed.
type index map[int64][]int // from a hash to the places of the keys that have it

func dictionaryShape(m *vm.Machine, t *vm.Type) *shape {
	return &shape{
		bounds: func(v value) (int64, int64) { return 0, int64(len(elements(v)) / 2) },
		at: func(v value, i int64) value {
			switch pair := elements(v)[2*i:]; t.Library {
			case "Set", "Dictionary.Keys":
				return m.Retain(pair[0])
			case "Dictionary.Values":
				return m.Retain(pair[1])
			default:
				return vm.Tuple(m.Retain(pair[0]), m.Retain(pair[1]))
			}
		},
	}
}

// lookUp returns the place of a key in a dictionary's storage, or -1.
func lookUp(c *call, dictionary value, t *vm.Type, key value) int {
	if dictionary.P == nil {
		return -1
	}
	storage := dictionary.P.(*vm.Object)
	for _, place := range indexOf(c, storage, t)[hash(c, key, t.Arguments[0])] {
		if equal(c, vm.Load(&storage.Fields[place]), key, t.Arguments[0]) {
			return place
		}
	}
	return -1
}

func indexOf(c *call, storage *vm.Object, t *vm.Type) index {
	places, ok := storage.Data.(index)
	if !ok {
		places = index{}
		for place := 0; place < len(storage.Fields); place += 2 {
			h := hash(c, vm.Load(&storage.Fields[place]), t.Arguments[0])
			places[h] = append(places[h], place)
		}
		storage.Data = places
	}
	return places
}

// slot returns the address of the value for a borrowed key, and whether it is there.
// If it is not, slot adds the key, and the caller must initialise the value.
func slot(c *call, dictionary *value, t *vm.Type, key value) (*value, bool) {
	storage := unique(c.Machine, dictionary, t)
	if place := lookUp(c, *dictionary, t, key); place >= 0 {
		return &storage.Fields[place+1], true
	}
	places, h := indexOf(c, storage, t), hash(c, key, t.Arguments[0])
	places[h] = append(places[h], len(storage.Fields))
	storage.Fields = append(storage.Fields, c.Retain(key), value{})
	return &storage.Fields[len(storage.Fields)-1], false
}

// exchange consumes an optional and makes it self's value for a key. It returns the old one, owned.
func exchange(c *call, key, v value) value {
	dictionary, t := c.Inout()
	if !v.IsNone() {
		address, found := slot(c, dictionary, t, key)
		old := optional(vm.Move(address), found)
		*address = v.Unwrap()
		return old
	}
	place := lookUp(c, *dictionary, t, key)
	if place < 0 {
		return vm.None
	}
	storage := unique(c.Machine, dictionary, t)
	places, last := indexOf(c, storage, t), len(storage.Fields)-2
	moved, removed := hash(c, vm.Load(&storage.Fields[last]), t.Arguments[0]), hash(c, key, t.Arguments[0])
	if places[removed] = slices.DeleteFunc(places[removed], func(p int) bool { return p == place }); len(places[removed]) == 0 {
		delete(places, removed)
	}
	oldKey, old := vm.Move(&storage.Fields[place]), vm.Move(&storage.Fields[place+1])
	if place != last { // the last pair fills the gap
		places[moved][slices.Index(places[moved], last)] = place
		copy(storage.Fields[place:], storage.Fields[last:])
	}
	storage.Fields = slices.Delete(storage.Fields, last, last+2)
	c.Release(oldKey)
	return vm.Some(old)
}

// merge adds borrowed pairs to a dictionary. The closure combine, if there is one, settles a key that is there already.
func merge(c *call, dictionary *value, t *vm.Type, pairs iter.Seq[value], combine value) {
	for pair := range pairs {
		switch address, found := slot(c, dictionary, t, pair.Field(0)); {
		case !found:
			*address = c.Retain(pair.Field(1))
		case combine.P == nil:
			fatal(c, "Dictionary literal contains duplicate keys")
		default:
			c.Assign(address, c.Invoke(combine, vm.Load(address), pair.Field(1)))
		}
	}
}

func newDictionary(c *call, pairs iter.Seq[value], combine value) value {
	result := c.Hold(value{})
	merge(c, result, c.Result, pairs, combine)
	return vm.Move(result)
}

func fromPairs(c *call) value { return newDictionary(c, walk(c, c.Args[0], c.Types[0]), value{}) }

var dictionaries = family{
	"init()": nothing, "init(minimumCapacity:)": nothing, "reserveCapacity(_:)": nothing,
	"init(dictionaryLiteral:)": fromPairs, "init(uniqueKeysWithValues:)": fromPairs,
	"keys": first, "values": first, "removeAll(keepingCapacity:)": removeAll,
	"init(_:uniquingKeysWith:)": func(c *call) value { return newDictionary(c, walk(c, c.Args[0], c.Types[0]), c.Args[1]) },
	"init(grouping:by:)": func(c *call) value {
		result := c.Hold(value{})
		for x := range walk(c, c.Args[0], c.Types[0]) {
			group, _ := slot(c, result, c.Result, *c.Hold(c.Invoke(c.Args[1], x)))
			(&list{c, group, c.Result.Arguments[1]}).add(c.Retain(x))
		}
		return vm.Move(result)
	},
	"subscript": func(c *call) value {
		self, t := c.Self()
		if len(c.Args) == 2 && !c.Result.IsOptional() { // by an index, which is an Int here as a key may be
			return subscript(c)
		}
		switch place, hasDefault := lookUp(c, self, t, c.Args[0]), len(c.Args) == 3; {
		case place >= 0 && hasDefault:
			return c.Retain(elements(self)[place+1])
		case place >= 0:
			return vm.Some(c.Retain(elements(self)[place+1]))
		case hasDefault:
			return c.Invoke(c.Args[1])
		}
		return vm.None
	},
	"subscript.setter": func(c *call) value {
		v := c.Take(0)
		if len(c.Args) == 4 { // with a default
			v = vm.Some(v)
		}
		c.Release(exchange(c, c.Args[1], v))
		return value{}
	},
	"index(forKey:)": func(c *call) value {
		place := lookUp(c, c.Args[1], c.Types[1], c.Args[0])
		return optional(vm.Int(place/2), place >= 0)
	},
	"subscript.modify":       modifyValue,
	"updateValue(_:forKey:)": func(c *call) value { return exchange(c, c.Args[1], vm.Some(c.Take(0))) },
	"removeValue(forKey:)":   func(c *call) value { return exchange(c, c.Args[0], vm.None) },
	"mapValues(_:)": transform(func(c *call, pair value, out *list) {
		v := c.Invoke(c.Args[0], pair.Field(1))
		out.add(vm.Tuple(c.Retain(pair.Field(0)), v))
	}),
	"compactMapValues(_:)": transform(func(c *call, pair value, out *list) {
		if v := c.Invoke(c.Args[0], pair.Field(1)); !v.IsNone() {
			out.add(vm.Tuple(c.Retain(pair.Field(0)), v.Unwrap()))
		}
	}),
	"merge(_:uniquingKeysWith:)": func(c *call) value {
		merge(c, c.Args[2].Address(), c.Types[2], walk(c, c.Args[0], c.Types[0]), c.Args[1])
		return value{}
	},
	"merging(_:uniquingKeysWith:)": func(c *call) value {
		result := c.Hold(c.Take(2))
		merge(c, result, c.Result, walk(c, c.Args[0], c.Types[0]), c.Args[1])
		return vm.Move(result)
	},
}

// modifyValue lends a value out of its slot, so that it stays uniquely referenced.
func modifyValue(c *call) value {
	dictionary, t := c.Inout()
	address, found := slot(c, dictionary, t, c.Args[0])
	if len(c.Args) == 3 { // with a default
		if !found {
			*address = c.Invoke(c.Args[1])
		}
		return value{P: address}
	}
	lent := optional(vm.Move(address), found)
	c.Finally = func() { exchange(c, c.Args[0], vm.Load(&lent)) }
	return value{P: &lent}
}
