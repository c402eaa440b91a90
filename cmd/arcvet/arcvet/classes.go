package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// classUses gives, for the library's generics, which type argument is a class.
var classUses = map[string]int{
	"heapobject.Ref": 0, "heapobject.New": 0, "heapobject.NewImmortal": 0, "heapobject.Init": 0,
	"heapobject.InitClass": 0, "heapobject.AllocObject": 0, "heapobject.Define": 0, "metadata.Of": 0,
	"weak.Ref": 0, "weak.Unowned": 0, "weak.Map": 1,
}

// wholeUses are the generics that copy and destroy a value, but keep it in no object.
var wholeUses = []string{
	"heapobject.Copy", "heapobject.Destroy", "heapobject.Assign", "property.Static", "property.ObservedStatic", "property.MakeComputed",
}

// checkClasses reports the types that the runtime would refuse at their first use.
func (c *checker) checkClasses() {
	for _, file := range c.pass.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.Ident:
				c.checkInstance(n)
			case *ast.CallExpr:
				c.checkConsumed(n)
			}
		}
	}
	for _, fn := range c.functions() { // a Deinit can show that its type is meant as a class
		if sig := fn.Signature(); fn.Name() == "Deinit" && sig.Recv() != nil {
			if t := deref(sig.Recv().Type()); c.shapeOf(t) == record || sig.Params().Len() == 1 && isHandle(sig.Params().At(0).Type()) {
				c.checkClass(t, token.NoPos)
			}
		}
	}
}

// checkInstance checks the type arguments of id, if it names one of the library's generics.
func (c *checker) checkInstance(id *ast.Ident) {
	instance, ok := c.info.Instances[id]
	if !ok || c.info.Uses[id] == nil {
		return
	}
	name, use := libraryObject(c.info.Uses[id]), id.Pos()
	if i, ok := classUses[name]; ok {
		if _, isType := c.info.Uses[id].(*types.TypeName); isType {
			use = token.NoPos // to name a class is harmless
		}
		c.checkClass(instance.TypeArgs.At(i), use)
	} else if slices.Contains(wholeUses, name) {
		c.checkLayout(position{instance.TypeArgs.At(0), whole}, use)
	} else if isContainer(instance.Type) {
		for t := range instance.TypeArgs.Types() {
			c.checkLayout(position{t, noTag}, use)
		}
	}
}

// checkConsumed checks the values of any type that a call gives the library to keep. The
// type of an argument shows what an interface will hold.
func (c *checker) checkConsumed(call *ast.CallExpr) {
	fn, _ := typeutil.Callee(c.info, call).(*types.Func)
	if fn == nil || libraryObject(fn) == "" || call.Ellipsis.IsValid() {
		return
	}
	_, isWhole := classUses[libraryObject(fn)]
	isWhole = isWhole || slices.Contains(wholeUses, libraryObject(fn))
	params := c.info.TypeOf(call.Fun).(*types.Signature).Params()
	for i, arg := range call.Args {
		if i = min(i, params.Len()-1); c.contractOf(fn).consumes(i) && (!isWhole || isInterface(params.At(i).Type())) {
			c.checkLayout(position{c.info.TypeOf(arg), noTag}, calleeName(call.Fun).Pos())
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

// refuse reports at the declaration of culprit if that is in this package, or else at use.
func (c *checker) refuse(culprit types.Object, use token.Pos, format string, args ...any) {
	if culprit != nil && culprit.Pkg() == c.pass.Pkg {
		use = culprit.Pos()
	}
	if use.IsValid() {
		c.reportf(use, format, args...)
	}
}

// checkLayout reports the handles and the Deinits that would be lost at p.
func (c *checker) checkLayout(p position, use token.Pos) {
	for q := range p.parts() {
		fault := q.fault()
		if deinit, _ := c.method(q.Type, "Deinit"); deinit != nil && q.rule != whole && !is[*types.Pointer](q.Type) && !types.IsInterface(q.Type) {
			fault = "holds a plain " + c.typeName(q.Type) + `, whose Deinit would never run; hold it in a heapobject.Ref, or in a field tagged arc:"-"`
		}
		if fault == "" {
			continue
		}
		var culprit types.Object // the innermost field of this package whose type is not an argument's doing
		name := c.typeName(p.Type)
		for _, f := range q.fields {
			if f.Pkg() == c.pass.Pkg && f == f.Origin() {
				culprit = f
			}
			if libraryName(f.Pkg()) == "" || f.Exported() {
				name += "." + f.Name()
			}
		}
		c.refuse(culprit, use, "%s %s", name, fault)
	}
}

func (c *checker) checkClass(t types.Type, use token.Pos) {
	if done := c.classes.At(t); types.IsInterface(t) || done == true || done != nil && !use.IsValid() {
		return
	}
	c.classes.Set(t, use.IsValid())
	c.checkDeinit(t, use)
	s, _ := t.Underlying().(*types.Struct)
	for i := 0; s != nil && i < s.NumFields(); i++ {
		f := s.Field(i)
		deinit, _ := c.method(f.Type(), "Deinit")
		if i == superclass(s) {
			c.checkClass(f.Type(), use)
		}
		switch {
		case deinit == nil, !f.Embedded():
		case i != superclass(s):
			c.refuse(f, use, "%s embeds %s, which has a Deinit but is not its superclass; embed it first, and by value", c.typeName(t), c.typeName(f.Type()))
		case deinit.Signature().Params().Len() == 0:
			c.refuse(f, use, "%s inherits the plain Deinit of %s, which would run twice; declare that as Deinit(self heapobject.Ref[%[2]s])",
				c.typeName(t), c.typeName(f.Type()))
		}
	}
	c.checkLayout(position{t, whole}, use)
}

// method finds a method of a variable of type t.
func (c *checker) method(t types.Type, name string) (fn *types.Func, promoted bool) {
	obj, index, _ := types.LookupFieldOrMethod(t, true, c.pass.Pkg, name)
	fn, _ = obj.(*types.Func)
	return fn, len(index) > 1
}

// checkDeinit checks the Deinit that t itself declares.
func (c *checker) checkDeinit(t types.Type, use token.Pos) {
	if is[*types.Pointer](t) {
		return
	}
	if fn, _ := c.method(t, "deinit"); fn != nil && !c.isCalled(fn) {
		c.refuse(fn, use, "nothing calls deinit of %s; name it Deinit for the runtime to call it", c.typeName(t))
	}
	fn, promoted := c.method(t, "Deinit")
	if fn == nil || promoted {
		return
	}
	in, out := fn.Signature().Params(), fn.Signature().Results()
	if in.Len() > 1 || in.Len() == 1 && !types.Identical(classOf(in.At(0).Type()), t) || out.Len() > 1 || out.Len() == 1 && !isError(out.At(0).Type()) {
		c.refuse(fn, use, "the runtime refuses this Deinit of %s; write Deinit() or Deinit(self heapobject.Ref[%[1]s]), with no result or an error",
			c.typeName(t))
	}
}

// isCalled reports whether the package uses fn, or an interface's method of its name.
func (c *checker) isCalled(fn *types.Func) bool {
	for _, obj := range c.info.Uses {
		if m, ok := obj.(*types.Func); ok && m.Name() == fn.Name() && (m.Origin() == fn.Origin() || isAbstract(m)) {
			return true
		}
	}
	return false
}

// classOf returns T if t is a heapobject.Ref[T], or else the invalid type.
func classOf(t types.Type) types.Type {
	if libraryType(t) != "heapobject.Ref" {
		return types.Typ[types.Invalid]
	}
	return types.Unalias(t).(*types.Named).TypeArgs().At(0)
}
