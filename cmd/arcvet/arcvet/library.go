package arcvet

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// module is the library's import path, with its final slash.
var module = strings.TrimSuffix(reflect.TypeFor[checker]().PkgPath(), "cmd/arcvet/arcvet")

// libraryName returns the path of pkg within the library, or "" if pkg is a user of it.
func libraryName(pkg *types.Package) string {
	if pkg == nil {
		return ""
	}
	name, ok := strings.CutPrefix(pkg.Path(), module)
	top, _, _ := strings.Cut(strings.TrimSuffix(name, "_test"), "/")
	if !ok || !slices.Contains(libraryFolders, top) {
		return ""
	}
	return name
}

var libraryFolders = []string{
	"alloc", "cow", "exclusivity", "heapobject", "inspect", "internal", "metadata", "once", "property", "refcount", "weak",
}

func reachesLibrary(pkg *types.Package, seen map[*types.Package]bool) bool {
	if seen[pkg] {
		return false
	}
	seen[pkg] = true
	return libraryName(pkg) != "" ||
		slices.ContainsFunc(pkg.Imports(), func(p *types.Package) bool { return reachesLibrary(p, seen) })
}

func inPackage(obj types.Object, paths ...string) bool {
	return obj.Pkg() != nil && slices.Contains(paths, obj.Pkg().Path())
}

// libraryObject returns a name such as "weak.Make", or "" if obj is not the library's.
func libraryObject(obj types.Object) string {
	if pkg := libraryName(obj.Pkg()); pkg != "" {
		return pkg + "." + obj.Name()
	}
	return ""
}

// libraryType is libraryObject for a type.
func libraryType(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return libraryObject(named.Obj())
	}
	return ""
}

// A shape says how closely a value of some type is followed.
type shape uint8

const (
	plain      shape = iota // holds no handle
	handle                  // owns one count
	record                  // a struct that holds handles
	pointer                 // to a value that holds handles
	collection              // a slice, map or array of them, or a slot such as an Atomic
)

func (c *checker) shapeOf(t types.Type) shape {
	if t == nil {
		return plain
	}
	s, ok := c.shapes[t]
	if !ok {
		c.shapes[t] = plain // for a type that refers to itself
		s = c.findShape(t)
		c.shapes[t] = s
	}
	return s
}

func (c *checker) findShape(t types.Type) shape {
	if isHandle(t) || libraryType(t) == "cow.Array" {
		return handle
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		switch name := libraryType(t); {
		case !holds(t, untagged, map[reached]bool{}), name == "weak.Map", name == "once.Lazy":
		case name == "" || strings.HasPrefix(name, "heapobject.B"): // Box and Buffer are ordinary structs
			return record
		default:
			return collection
		}
	case *types.Pointer:
		if c.shapeOf(u.Elem()) != plain {
			return pointer
		}
	case *types.Slice, *types.Map, *types.Array:
		if c.shapeOf(elem(u)) != plain {
			return collection
		}
	}
	return plain
}

func isHandle(t types.Type) bool {
	switch libraryType(t) {
	case "heapobject.Ref", "heapobject.Any", "weak.Ref", "weak.Any", "weak.Unowned":
		return true
	}
	return false
}

// elem returns the type of a container's elements, or nil if t is no container.
func elem(t types.Type) types.Type {
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func deref(t types.Type) types.Type {
	if is[*types.Pointer](t) {
		return elem(t)
	}
	return t
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isBool(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

// isOpaque reports whether a function cannot tell a handle in a parameter of type t
// from any other value, and so may keep it without saying so.
func isOpaque(t types.Type) bool {
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for m := range iface.Methods() {
			if libraryName(m.Pkg()) == "heapobject" {
				return false
			}
		}
		return true
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && libraryType(t) == "" {
		return slices.ContainsFunc(slices.Collect(named.TypeArgs().Types()), isOpaque)
	}
	container, unnamed := types.Unalias(t).(interface{ Elem() types.Type })
	return unnamed && isOpaque(container.Elem())
}

func tagOf(s *types.Struct, field int) string { return reflect.StructTag(s.Tag(field)).Get("arc") }

// A reach says how far a field's tag follows its containers, as in the runtime's layouts.
type reach uint8

const (
	untagged reach = iota
	throughAll
	throughOne
	hidden
)

var reaches = map[string]reach{"": untagged, "property": untagged, "owned": throughAll, "elements": throughOne, "-": hidden}

func (r reach) inner() reach {
	if r == throughOne {
		return untagged
	}
	return r
}

type reached struct {
	types.Type
	reach
}

// holds reports whether the runtime would find, or refuse, handles in a value of type t.
func holds(t types.Type, r reach, seen map[reached]bool) bool {
	if r == hidden || seen[reached{t, r}] {
		return false
	}
	seen[reached{t, r}] = true
	switch libraryType(t) {
	case "internal/object.Strong", "internal/object.Weak", "internal/object.Unowned":
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if holds(u.Field(i).Type(), reaches[tagOf(u, i)], seen) {
				return true
			}
		}
	case *types.Array:
		return u.Len() > 0 && holds(u.Elem(), r, seen)
	case *types.Slice, *types.Map:
		return holds(elem(u), r.inner(), seen)
	case *types.Pointer, *types.Chan:
		return r == throughAll && holds(elem(u), r, seen)
	case *types.Interface:
		return r == throughAll
	}
	return false
}
