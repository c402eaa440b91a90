package layout

import (
	"reflect"
	"strings"
	"sync"
)

// A rule says how far the runtime follows the containers at a place.
type rule uint8

const (
	untagged rule = iota
	owned         // through every container, down to the next struct
	ignored

	// No tag can go on these.
	value    // a box's value, a closure's captures, an element or a property
	whole    // as value, but it may have a Deinit: a payload, or the argument of a witness
	behind   // what a slice, map, pointer or channel at such a place leads to
	elements // a slice of values
	storage  // as elements, but only the library can change it
)

// rules has every tag. All but the first three are for the library's own types. "property"
// marks the value in a stored property, "wrapped" that in any other wrapper, and "ref" the
// word in a heapobject.Ref.
var rules = map[string]rule{
	"": untagged, "owned": owned, "-": ignored,
	"value": value, "property": value, "wrapped": value, "elements": elements, "storage": storage, "ref": untagged,
}

// A place is a type, with the rule that applies where it stands. Type is not embedded,
// since a method named Method would keep the linker from dropping any other.
type place struct {
	Type  reflect.Type
	rule  rule
	probe bool // treat every value as owned, to see what that would find
}

func (p place) at(t reflect.Type, r rule) place {
	if p.probe && r == value {
		r = owned
	}
	return place{t, r, p.probe}
}

// field returns the place of f, a field of p.
func (p place) field(f reflect.StructField) place {
	r := rules[f.Tag.Get("arc")]
	if super, ok := Superclass(p.Type); ok && p.rule == whole && super.Name == f.Name {
		r = whole
	}
	return p.at(f.Type, r)
}

// elem returns the place of the elements of p, a container.
func (p place) elem() place {
	switch r := p.rule; {
	case r == elements || r == storage || p.Type.Kind() == reflect.Array && r == whole:
		return p.at(p.Type.Elem(), value)
	case p.Type.Kind() == reflect.Chan && r == owned, p.Type.Kind() != reflect.Array && (r == value || r == whole):
		return p.at(p.Type.Elem(), behind)
	}
	return p.at(p.Type.Elem(), p.rule)
}

// dynamic returns the place of a t inside p, an interface.
func (p place) dynamic(t reflect.Type) place {
	if p.rule == whole {
		return p.at(t, value)
	}
	return p.at(t, p.rule)
}

// parts yields the places that p leads to, each with its name in a path.
func (p place) parts(yield func(string, place) bool) {
	switch kind := p.Type.Kind(); {
	case kind == reflect.Struct && !isWord(p.Type):
		for f := range p.Type.Fields() {
			if part := p.field(f); part.rule != ignored && !yield(fieldName(f), part) {
				return
			}
		}
	case kind == reflect.Map: // its keys are never followed, but a Deinit must not be lost there
		_ = yield("[]", p.elem()) && yield("[key]", p.at(p.Type.Key(), untagged))
	case kind == reflect.Array && p.Type.Len() > 0, kind == reflect.Slice:
		yield("[]", p.elem())
	case (kind == reflect.Pointer || kind == reflect.Chan) && p.rule != untagged:
		yield("->", p.elem())
	}
}

// finds reports whether p, or any place that it leads to, matches.
func (p place) finds(matches func(place) bool) bool {
	seen := map[place]bool{p: true}
	for queue := []place{p}; len(queue) > 0; queue = queue[1:] {
		if matches(queue[0]) {
			return true
		}
		for _, part := range queue[0].parts {
			if !seen[part] {
				seen[part], queue = true, append(queue, part)
			}
		}
	}
	return false
}

// isOpenInterface reports whether p is an interface that the runtime looks into at all.
func (p place) isOpenInterface() bool {
	return p.Type.Kind() == reflect.Interface && p.rule != untagged
}

func (p place) holdsHandles() bool {
	return p.finds(func(q place) bool {
		return isWord(q.Type) || q.isClosedContainer() || q.isOpenInterface() && q.rule != behind
	})
}

// couldHideHandles reports whether a t has room for handles that no tag on it reaches.
// Unless strict is set, only a field of a handle's own type counts as room.
func couldHideHandles(t reflect.Type, strict bool) bool {
	seen := map[reflect.Type]bool{}
	var search func(t reflect.Type, inStruct bool) bool
	search = func(t reflect.Type, inStruct bool) bool {
		if seen[t] {
			return false
		}
		switch seen[t] = true; t.Kind() {
		case reflect.Struct:
			for f := range t.Fields() {
				if search(f.Type, true) {
					return true
				}
			}
			return isWord(t) || strict && (t == reflect.TypeFor[sync.Map]() || t == reflect.TypeFor[sync.Pool]()) // whose types do not show it
		case reflect.Interface:
			return strict && (!inStruct || t.NumMethod() == 0)
		case reflect.Func, reflect.UnsafePointer:
			return strict && !inStruct
		case reflect.Map:
			return search(t.Key(), inStruct) || search(t.Elem(), inStruct)
		case reflect.Array, reflect.Slice, reflect.Pointer, reflect.Chan:
			return search(t.Elem(), inStruct)
		}
		return false
	}
	return search(t, false)
}

// isClosedContainer reports whether p is an owned container of the standard library, such
// as a list.List, that could hold handles. Its fields cannot be tagged.
func (p place) isClosedContainer() bool {
	first, _, _ := strings.Cut(p.Type.PkgPath(), "/")
	return p.rule == owned && !p.probe && (first == "sync" || first == "container") && couldHideHandles(p.Type, true)
}

func (p place) kindName() string {
	return strings.NewReplacer("ptr", "pointer").Replace(p.Type.Kind().String())
}
