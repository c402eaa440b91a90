package arcvet

import (
	"go/types"
	"iter"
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
	if isHandle(t) {
		return handle
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		switch name := libraryType(t); {
		case !position{t, untagged}.holdsHandles(), name == "weak.Map", name == "once.Lazy":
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

// isHandle reports whether t is one of the library's types that own one count.
func isHandle(t types.Type) bool {
	return libraryType(t) != "" && hasMethod(t, "Retain") && hasMethod(t, "Move")
}

// isContainer reports whether t is a handle to elements, such as a cow.Array.
func isContainer(t types.Type) bool { return isHandle(t) && hasMethod(t, "Len") }

func hasMethod(t types.Type, name string) bool {
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return method != nil
}

// canPoint reports whether a value of type t can hold a view. An error is taken to hold none.
func canPoint(t types.Type) bool {
	if t == nil {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return isString(u) || u.Kind() == types.UnsafePointer
	case *types.Array:
		return canPoint(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return canPoint(f.Type()) })
	}
	return !is[*types.Chan](t) && !isError(t)
}

// fieldsOf yields the fields that the index of a selection on t goes through, with their arc tags.
func fieldsOf(t types.Type, index []int) iter.Seq2[step, string] {
	return func(yield func(step, string) bool) {
		for _, i := range index {
			s, ok := deref(t).Underlying().(*types.Struct)
			if !ok || !yield(step{of: t, field: s.Field(i)}, tagOf(s, i)) {
				return
			}
			t = s.Field(i).Type()
		}
	}
}

// leavesStruct reports whether a selection goes through an embedded pointer or interface.
func leavesStruct(t types.Type, index []int) bool {
	for s := range fieldsOf(t, index[:len(index)-1]) {
		if !is[*types.Struct](s.field.Type()) {
			return true
		}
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

func isBool(t types.Type) bool   { return isBasic(t, types.IsBoolean) }
func isString(t types.Type) bool { return isBasic(t, types.IsString) }

func isBasic(t types.Type, info types.BasicInfo) bool {
	return is[*types.Basic](t) && t.Underlying().(*types.Basic).Info()&info != 0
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

// isInterface reports whether t is an interface, and not a type parameter.
func isInterface(t types.Type) bool {
	_, isParam := types.Unalias(t).(*types.TypeParam)
	return !isParam && types.IsInterface(t)
}
