package arcvet

import (
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strings"
)

// This file repeats the rules of internal/layout, whose package comment gives them, for
// the types of package go/types. One table of verdicts tests both.

// A rule says how far the runtime follows the containers at a position.
type rule uint8

const (
	untagged rule = iota
	ownedTag
	ignoredTag
	noTag    // a box's value, a closure's captures, an element or a property
	whole    // as noTag, but it may have a Deinit
	behind   // what a slice, map, pointer or channel at such a position leads to
	elements // a slice of values, in the library
)

var rules = map[string]rule{
	"": untagged, "owned": ownedTag, "-": ignoredTag,
	"value": noTag, "property": noTag, "wrapped": noTag, "elements": elements, "storage": elements, "ref": untagged,
}

// tagOf returns the arc tag of a field, or all of its tags if that is malformed.
func tagOf(s *types.Struct, field int) string {
	tag, ok := reflect.StructTag(s.Tag(field)).Lookup("arc")
	if !ok && strings.Contains(" "+s.Tag(field), " arc:") {
		return s.Tag(field)
	}
	return tag
}

// A position is a type, with the rule that applies where it stands.
type position struct {
	types.Type
	rule rule
}

// A part is a position within a value, with the way to it.
type part struct {
	position
	fields  []*types.Var
	tag     string // of the field that it is, if it is one
	generic bool   // that is a field of a generic struct, whose tag may be meant for other type arguments
}

// parts yields p and every position that it leads to.
func (p position) parts() iter.Seq[part] {
	return func(yield func(part) bool) {
		seen := map[position]bool{}
		for queue := []part{{position: p}}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			if next := queue[0]; !seen[next.position] && !isWord(next.Type) {
				seen[next.position], queue = true, append(queue, next.inner()...)
			}
		}
	}
}

func (p part) inner() (found []part) {
	add := func(t types.Type, r rule) { found = append(found, part{position: position{t, r}, fields: p.fields}) }
	if s, ok := p.Underlying().(*types.Struct); ok {
		named, _ := types.Unalias(p.Type).(*types.Named)
		isGeneric := named != nil && named.TypeArgs().Len() > 0
		for i := range s.NumFields() {
			r := rules[tagOf(s, i)]
			if p.rule == whole && i == superclass(s) {
				r = whole
			}
			if r != ignoredTag {
				found = append(found, part{position{s.Field(i).Type(), r}, append(slices.Clip(p.fields), s.Field(i)), tagOf(s, i), isGeneric})
			}
		}
	}
	array, isArray := p.Underlying().(*types.Array)
	switch r := p.rule; {
	case elem(p.Type) == nil, isArray && array.Len() == 0, r == untagged && (is[*types.Pointer](p.Type) || is[*types.Chan](p.Type)):
	case r == elements, isArray && r == whole:
		add(elem(p.Type), noTag)
	case r == ownedTag && is[*types.Chan](p.Type), !isArray && (r == noTag || r == whole):
		add(elem(p.Type), behind)
	default:
		add(elem(p.Type), r)
	}
	if m, ok := p.Underlying().(*types.Map); ok {
		add(m.Key(), untagged)
	}
	return found
}

func isWord(t types.Type) bool {
	return slices.Contains([]string{"internal/object.Strong", "internal/object.Weak", "internal/object.Unowned"}, libraryType(t))
}

// superclass returns the index of the embedded struct that s starts with, after any Recycled, or -1.
func superclass(s *types.Struct) int {
	i := slices.IndexFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return libraryType(f.Type()) != "heapobject.Recycled" })
	if i >= 0 && s.Field(i).Embedded() && is[*types.Struct](s.Field(i).Type()) && !isHandle(s.Field(i).Type()) && tagOf(s, i) != "-" {
		return i
	}
	return -1
}

// isRecycled reports whether the class t, or a superclass, asks for its memory to be reused.
func isRecycled(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && (superclass(s) >= 0 && isRecycled(s.Field(superclass(s)).Type()) ||
		slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return libraryType(f.Type()) == "heapobject.Recycled" }))
}

// holdsHandles reports whether the runtime would find, or refuse, handles at p.
func (p position) holdsHandles() bool {
	for q := range p.parts() {
		if isWord(q.Type) || q.isClosed() || isInterface(q.Type) && q.rule != untagged && q.rule != behind {
			return true
		}
	}
	return false
}

// isClosed reports whether p is an owned container of the standard library, whose fields cannot be tagged.
func (p position) isClosed() bool {
	named, ok := types.Unalias(p.Type).(*types.Named)
	return ok && p.rule == ownedTag && inPackage(named.Obj(), "sync", "sync/atomic", "container/list", "container/ring") &&
		couldHideHandles(named, true)
}

// couldHideHandles reports whether a t has room for handles that no tag on it reaches.
// Unless strict is set, only a handle's own type counts as room.
func couldHideHandles(t types.Type, strict bool) bool {
	seen := map[types.Type]bool{}
	var search func(t types.Type, inStruct bool) bool
	search = func(t types.Type, inStruct bool) bool {
		if seen[t] {
			return false
		}
		switch seen[t] = true; u := t.Underlying().(type) {
		case *types.Struct:
			return isWord(t) || strict && (t.String() == "sync.Map" || t.String() == "sync.Pool") ||
				slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return search(f.Type(), true) })
		case *types.Interface:
			return strict && isInterface(t) && (!inStruct || u.NumMethods() == 0)
		case *types.Signature, *types.Basic:
			return strict && !inStruct && canPoint(u) && !isString(u)
		case *types.Map:
			return search(u.Key(), inStruct) || search(u.Elem(), inStruct)
		}
		return elem(t) != nil && search(elem(t), inStruct)
	}
	return search(t, false)
}

// fault says why the runtime refuses the layout of p, or returns "".
func (p part) fault() string {
	m, isMap := p.Underlying().(*types.Map)
	switch _, known := rules[p.tag]; {
	case !known:
		return "has the unknown tag " + p.tag + `; write arc:"owned" or arc:"-"`
	case p.isClosed(), isMap && p.rule == ownedTag && position{m.Key(), behind}.holdsHandles(),
		p.tag == "owned" && !p.holdsHandles() && couldHideHandles(p.Type, !p.generic):
		return `can hold handles that arc:"owned" does not reach; keep them in tagged slices or map values, or release them in Deinit`
	case elem(p.Type) == nil, is[*types.Array](p.Type), !p.holdsHandles():
	case is[*types.Chan](p.Type):
		return "is a channel of handles, which the runtime cannot release; keep it in a field with no tag, and drain it in Deinit"
	case p.rule == untagged, p.rule == noTag, p.rule == whole:
		return `is an untagged container of handles, which the runtime refuses; make it a struct field tagged arc:"owned", ` +
			`or arc:"-" if something else owns them, or use a heapobject.Ref or cow.Array`
	}
	return ""
}
