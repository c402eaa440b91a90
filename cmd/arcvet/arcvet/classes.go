package arcvet

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// classUses gives, for the library's generics, which type argument is a class.
var classUses = map[string]int{
	"heapobject.Ref": 0, "heapobject.New": 0, "heapobject.NewImmortal": 0, "heapobject.Init": 0,
	"heapobject.InitClass": 0, "heapobject.AllocObject": 0, "heapobject.Define": 0, "metadata.Of": 0,
	"weak.Ref": 0, "weak.Unowned": 0, "weak.Map": 1,
}

// valueUses gives which type argument the runtime copies and destroys as a value.
var valueUses = map[string]int{
	"heapobject.Copy": 0, "heapobject.Destroy": 0, "heapobject.Assign": 0, "heapobject.AllocBox": 0,
	"heapobject.NewClosure": 1, "cow.Array": 0, "cow.Of": 0,
	"property.Static": 0, "property.ObservedStatic": 0, "property.MakeComputed": 0,
}

// A typeCheck applies the runtime's rules to one type.
type typeCheck struct {
	*checker
	use token.Pos // where to report a fault that is declared in another package, if at all
}

// checkClasses reports the types that the runtime would refuse at their first use.
func (c *checker) checkClasses() {
	var done typeutil.Map
	for _, id := range slices.SortedFunc(maps.Keys(c.info.Instances), func(a, b *ast.Ident) int { return cmp.Compare(a.Pos(), b.Pos()) }) {
		obj, instance := c.info.Uses[id], c.info.Instances[id]
		if obj == nil || libraryObject(obj) == "" {
			continue
		}
		k := typeCheck{c, id.Pos()}
		if i, ok := classUses[libraryObject(obj)]; ok {
			if _, isType := obj.(*types.TypeName); isType {
				k.use = token.NoPos // to name a class is harmless
			}
			if t := instance.TypeArgs.At(i); done.At(t) == nil || k.use.IsValid() && done.At(t) == false {
				done.Set(t, k.use.IsValid())
				k.class(t)
			}
		} else if i, ok := valueUses[libraryObject(obj)]; ok {
			t := instance.TypeArgs.At(i)
			k.layout(t, untagged, c.typeName(t), nil, map[reached]bool{})
			if name := obj.Name(); name == "AllocBox" || name == "NewClosure" || name == "Array" || name == "Of" { // kept in an object
				k.values(t, false, c.typeName(t), nil, map[types.Type]bool{})
			}
		}
	}
	c.checkIntended()
}

// checkIntended checks the types whose Deinit shows that they are meant as classes.
func (c *checker) checkIntended() {
	for _, fn := range slices.SortedFunc(maps.Keys(c.decls), func(a, b *types.Func) int { return cmp.Compare(a.Pos(), b.Pos()) }) {
		if sig := fn.Signature(); fn.Name() == "Deinit" && sig.Recv() != nil {
			t := deref(sig.Recv().Type())
			if c.shapeOf(t) == record || sig.Params().Len() == 1 && isHandle(sig.Params().At(0).Type()) {
				typeCheck{checker: c}.class(t)
			}
		}
	}
}

func (c *checker) typeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.pass.Pkg {
			return ""
		}
		return pkg.Name()
	})
}

// refuse reports at the declaration of culprit if that is in this package.
func (k typeCheck) refuse(culprit types.Object, format string, args ...any) {
	if culprit != nil && culprit.Pkg() == k.pass.Pkg {
		k.reportf(culprit.Pos(), format, args...)
	} else if k.use.IsValid() {
		k.reportf(k.use, format, args...)
	}
}

func (k typeCheck) class(t types.Type) {
	if types.IsInterface(t) {
		return
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		k.classes[named.Obj()] = true
	}
	name := k.typeName(t)
	k.layout(t, untagged, name, nil, map[reached]bool{})
	k.deinit(t)
	switch u := t.Underlying().(type) {
	case *types.Array:
		k.values(u.Elem(), false, name+"[]", nil, map[types.Type]bool{})
	case *types.Struct:
		for i := range u.NumFields() {
			k.part(name, u, i)
		}
	}
}

// part checks a field of the class that is called name.
func (k typeCheck) part(name string, s *types.Struct, i int) {
	f := s.Field(i)
	deinit, _ := k.method(f.Type(), "Deinit")
	switch {
	case i == 0 && f.Embedded() && is[*types.Struct](f.Type()) && !isHandle(f.Type()) && tagOf(s, 0) != "-":
		k.class(f.Type())
		if deinit != nil && deinit.Signature().Params().Len() == 0 {
			k.refuse(f, "%s inherits the plain Deinit of %s, which would run twice; declare that as Deinit(self heapobject.Ref[%[2]s])",
				name, k.typeName(f.Type()))
		}
	case f.Embedded() && deinit != nil:
		k.refuse(f, "%s embeds %s, which has a Deinit but is not its superclass; embed it first, and by value", name, k.typeName(f.Type()))
	default:
		k.field(s, i, name, nil, map[types.Type]bool{})
	}
}

// method finds a method of a variable of type t.
func (k typeCheck) method(t types.Type, name string) (fn *types.Func, promoted bool) {
	obj, index, _ := types.LookupFieldOrMethod(t, true, k.pass.Pkg, name)
	fn, _ = obj.(*types.Func)
	return fn, len(index) > 1
}

// deinit checks the Deinit that t itself declares.
func (k typeCheck) deinit(t types.Type) {
	if is[*types.Pointer](t) {
		return
	}
	if fn, _ := k.method(t, "deinit"); fn != nil && !k.isCalled(fn) {
		k.refuse(fn, "nothing calls deinit of %s; name it Deinit for the runtime to call it", k.typeName(t))
	}
	fn, promoted := k.method(t, "Deinit")
	if fn == nil || promoted {
		return
	}
	in, out := fn.Signature().Params(), fn.Signature().Results()
	if in.Len() > 1 || in.Len() == 1 && !isRefTo(in.At(0).Type(), t) || out.Len() > 1 || out.Len() == 1 && !isError(out.At(0).Type()) {
		k.refuse(fn, "the runtime refuses this Deinit of %s; write Deinit() or Deinit(self heapobject.Ref[%[1]s]), with no result or an error",
			k.typeName(t))
	}
}

// isCalled reports whether the package uses fn, or an interface's method of its name.
func (k typeCheck) isCalled(fn *types.Func) bool {
	for _, obj := range k.info.Uses {
		if m, ok := obj.(*types.Func); ok && m.Name() == fn.Name() {
			if recv := m.Signature().Recv(); m.Origin() == fn.Origin() || recv != nil && types.IsInterface(recv.Type()) {
				return true
			}
		}
	}
	return false
}

func isRefTo(ref, class types.Type) bool {
	return libraryType(ref) == "heapobject.Ref" && types.Identical(types.Unalias(ref).(*types.Named).TypeArgs().At(0), class)
}

// into returns the path of f, and the field to blame: the innermost of this package.
func (k typeCheck) into(f *types.Var, path string, culprit types.Object) (string, types.Object) {
	if f.Pkg() == k.pass.Pkg {
		culprit = f
	}
	if libraryName(f.Pkg()) == "" || f.Exported() {
		path += "." + f.Name()
	}
	return path, culprit
}

func (k typeCheck) field(s *types.Struct, i int, path string, culprit types.Object, seen map[types.Type]bool) {
	t, tag := s.Field(i).Type(), tagOf(s, i)
	if tag == "elements" && elem(t) != nil {
		t = elem(t)
	}
	if tag != "-" {
		path, culprit = k.into(s.Field(i), path, culprit)
		k.values(t, tag == "owned", path, culprit, seen)
	}
}

// values looks inside an object for a plain value that has a Deinit.
func (k typeCheck) values(t types.Type, isOwned bool, path string, culprit types.Object, seen map[types.Type]bool) {
	if fn, _ := k.method(t, "Deinit"); fn != nil && !is[*types.Pointer](t) && !types.IsInterface(t) {
		k.refuse(culprit, `%s is a plain %s, whose Deinit would never run; hold it in a heapobject.Ref, or tag the field arc:"-"`,
			path, k.typeName(t))
		return
	}
	if seen[t] {
		return
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			k.field(u, i, path, culprit, seen)
		}
	case *types.Array:
		if u.Len() > 0 {
			k.values(u.Elem(), isOwned, path, culprit, seen)
		}
	case *types.Slice, *types.Map, *types.Pointer:
		if isOwned {
			k.values(elem(u), true, path, culprit, seen)
		}
	}
}

// layout checks the tags and the containers in a value of type t.
func (k typeCheck) layout(t types.Type, r reach, path string, culprit types.Object, seen map[reached]bool) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		if seen[reached{t, untagged}] || isHandle(t) {
			return
		}
		seen[reached{t, untagged}] = true
		for i := range s.NumFields() {
			path, culprit := k.into(s.Field(i), path, culprit)
			if r, ok := reaches[tagOf(s, i)]; !ok {
				k.refuse(culprit, `%s has the tag arc:%q; write arc:"owned" or arc:"-"`, path, tagOf(s, i))
			} else if r != hidden {
				k.layout(s.Field(i).Type(), r, path, culprit, seen)
			}
		}
		return
	}
	switch {
	case elem(t) == nil || !holds(t, r, map[reached]bool{}):
	case is[*types.Chan](t):
		k.refuse(culprit, `%s is a channel, which cannot be arc:"owned"; remove the tag, and drain it in Deinit`, path)
	case r == untagged && !is[*types.Array](t):
		advice := `tag it arc:"owned" to release them with their holder, or arc:"-" if something else owns them, or use cow.Array`
		if culprit == nil {
			advice = strings.Replace(advice, "tag it", "make it a struct field tagged", 1)
		}
		k.refuse(culprit, "%s is an untagged container of handles, which the runtime refuses; %s", path, advice)
	case !seen[reached{t, r}]:
		seen[reached{t, r}] = true
		k.layout(elem(t), r.inner(), path+"[]", culprit, seen)
	}
}
