package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A view is a value that is valid only while some handle has its count. The views that a
// variable is or holds are kept in an auxiliary variable beside it, whose possibilities
// have the status view and name that handle as their peer. Its release makes them stale.
// A parameter starts as a view of itself, which shows where its callers' views will go.

// A memory says what a view refers to, and so what ends its validity.
type memory uint8

const (
	handleCopy     memory = iota // the handle itself, without a count
	handleVariable               // the handle's variable, which a function literal captures
	ordinary                     // an object that the collector keeps for as long as the view
	fragile                      // off-heap bytes or a recycled object, which go with the last release
	parameter                    // whatever the caller passed
	inParameter                  // a part of what that points to
)

// hidden stands for a field that the function cannot read, such as the keys of a map.
const hidden = "_"

// views returns the views that the value of e is, or holds. It changes nothing.
func (f *function) views(e ast.Expr) (c cell) {
	t := f.typeOf(e)
	if !canPoint(t) {
		return nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.viewsIn(f.variable(e))
	case *ast.FuncLit:
		return f.captures(e)
	case *ast.CompositeLit:
		for i, element := range e.Elts {
			element, field, _ := f.elementOf(e, i, element)
			c = append(c, f.views(element).heldIn(nameOf(field))...)
		}
	case *ast.SelectorExpr:
		if sel := f.info.Selections[e]; sel != nil && sel.Kind() == types.MethodVal {
			return f.receiverViews(e).heldIn("")
		} else if sel != nil && sel.Kind() == types.FieldVal && (f.pathOf(e) == nil || f.pathOf(e).tag != "-" || f.shapeOf(t) == plain) {
			return f.loadViews(f.views(e.X), e.Sel.Name, t)
		}
	case *ast.IndexExpr:
		return f.loadViews(f.views(e.X), "", t)
	case *ast.SliceExpr:
		if is[*types.Array](f.info.TypeOf(e.X)) {
			return f.addressViews(e.X)
		}
		return f.views(e.X).where(func(p possibility) bool { return !f.isZero(e.Max) && (!p.held || !f.isZero(e.High)) })
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return f.addressViews(e.X)
		}
	case *ast.TypeAssertExpr:
		return f.views(e.X).each(func(p *possibility) {
			if p.memory == ordinary && isRecycled(deref(t)) {
				p.memory = fragile
			}
		})
	case *ast.CallExpr:
		return f.resultViews(e, 0)
	}
	return c
}

// viewsIn returns the views in a variable. A handle is also a view of its own count.
func (f *function) viewsIn(v *types.Var) cell {
	if v == nil {
		return nil
	}
	c := f.cells[f.auxiliaries[v]].where(func(p possibility) bool { return p.status == view || p.status == stale })
	if shape := f.shapeOf(v.Type()); shape == handle || shape == record {
		k := kind{status: view, peer: v}
		if own := f.cell(v); len(own) == 1 && own[0].peer != nil {
			k.peer = own[0].peer
		}
		c = append(c, possibility{kind: k})
	}
	return c
}

// captures returns the views in the variables that lit uses.
func (f *function) captures(lit *ast.FuncLit) (c cell) {
	for n := range ast.Preorder(lit.Body) {
		id, _ := n.(*ast.Ident)
		if v, ok := f.info.Uses[id].(*types.Var); ok && !within(v.Pos(), lit) {
			c = append(c, f.viewsIn(v).each(func(p *possibility) {
				if p.memory == handleCopy && p.peer == v && f.shapeOf(v.Type()) == handle && !f.mayBeNil[v] {
					p.memory = handleVariable
				}
			})...).merged()
		}
	}
	return c.heldIn("")
}

// heldIn returns the views of a value that holds c in a field, or in elements if that is "".
func (c cell) heldIn(field string) cell {
	return c.each(func(p *possibility) { p.held, p.field = true, field })
}

func nameOf(field *types.Var) string {
	if field == nil {
		return ""
	}
	return field.Name()
}

// loadViews returns the views in a field or an element, of type t, of a value whose views are c.
// A pointer that is read from an object is no view of it, but a handle lives by the object.
func (f *function) loadViews(c cell, field string, t types.Type) cell {
	shape := f.shapeOf(t)
	return c.where(func(p possibility) bool {
		return p.held && p.field == field && canPoint(t) || !p.held && shape != plain && shape != pointer
	}).each(func(p *possibility) {
		if !p.held {
			p.memory = handleCopy
		}
		isView := is[*types.Basic](t) || is[*types.Slice](t) && !canPoint(elem(t)) || is[*types.Pointer](t) && isRecycled(elem(t))
		p.held, p.field = p.held && (p.memory == ordinary || !isView && shape != handle), ""
	})
}

// addressViews returns the views of &x.
func (f *function) addressViews(x ast.Expr) cell {
	var base ast.Expr
	switch e := ast.Unparen(x).(type) {
	case *ast.SelectorExpr:
		if sel := f.info.Selections[e]; sel == nil || leavesStruct(sel.Recv(), sel.Index()) {
			return nil
		}
		base = e.X
	case *ast.IndexExpr:
		base = e.X
	case *ast.StarExpr:
		return f.views(e.X)
	default:
		return f.views(x).each(func(p *possibility) { p.held = p.held || p.memory != handleCopy })
	}
	if t := f.info.TypeOf(base); is[*types.Struct](t) || is[*types.Array](t) {
		return f.addressViews(base).interior()
	}
	return f.views(base).interior()
}

// interior returns the views of a pointer into what c points to.
func (c cell) interior() cell {
	return c.where(func(p possibility) bool { return !p.held }).each(func(p *possibility) {
		if p.memory == parameter {
			p.memory = inParameter
		}
	})
}

// receiverViews returns the views in the receiver that the method e gets.
func (f *function) receiverViews(e *ast.SelectorExpr) cell {
	sel := f.info.Selections[e]
	wanted, t := sel.Obj().(*types.Func).Signature().Recv().Type(), f.info.TypeOf(e.X)
	switch {
	case leavesStruct(t, sel.Index()):
		return nil
	case is[*types.Pointer](wanted) && !is[*types.Pointer](t):
		return f.addressViews(e.X)
	case !is[*types.Pointer](wanted) && is[*types.Pointer](t):
		return f.loadViews(f.views(e.X), hidden, wanted)
	}
	return f.views(e.X)
}

// operandViews returns the views in operand i of a call, where 0 is the receiver.
func (f *function) operandViews(call *ast.CallExpr, i int) cell {
	if sel := f.methodOf(call); i == 0 && sel != nil {
		return f.receiverViews(sel)
	} else if i == 0 || i > len(call.Args) {
		return nil
	}
	if sig, ok := f.info.TypeOf(call.Fun).(*types.Signature); ok && sig.Variadic() && i == sig.Params().Len() && !call.Ellipsis.IsValid() {
		var c cell
		for _, arg := range call.Args[i-1:] {
			c = append(c, f.views(arg)...)
		}
		return c.heldIn("")
	}
	return f.views(call.Args[i-1])
}

// resultViews returns the views in result i of a call.
func (f *function) resultViews(call *ast.CallExpr, i int) (c cell) {
	switch fun := f.info.Types[call.Fun]; {
	case fun.IsType():
		from := f.info.TypeOf(call.Args[0])
		if isString(from) == isString(fun.Type) && is[*types.Array](from) == is[*types.Array](fun.Type) || types.IsInterface(fun.Type) {
			return f.views(call.Args[0])
		}
		return nil // a copy
	case fun.IsBuiltin():
		return f.builtinViews(call)
	}
	fn := f.resolve(call).fn
	if fn != nil && libraryName(fn.Pkg()) != "" {
		return f.libraryViews(call, fn)
	}
	if slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return f.info.Types[e].Value != nil && isBool(f.info.TypeOf(e)) }) {
		return nil // the flag may ask for a copy
	}
	operands := map[int]cell{} // each is looked at once, or a chain of calls would take exponential time
	for _, w := range f.flowsOf(call, fn) {
		if w.Route != returning || w.To != i {
			continue
		}
		if _, done := operands[w.From]; !done {
			operands[w.From] = f.operandViews(call, w.From)
		}
		c = append(c, w.apply(operands[w.From])...)
	}
	return c.merged()
}

func (f *function) builtinViews(call *ast.CallExpr) cell {
	switch calleeName(call.Fun).Name {
	case "String", "StringData", "Slice", "SliceData", "Add": // of package unsafe
		return f.views(call.Args[0])
	case "append": // which copies its first operand unless that has room
		first, cut := ast.Unparen(call.Args[0]).(*ast.SliceExpr)
		c := f.views(call.Args[0]).where(func(p possibility) bool { return p.held || cut && first.High != nil && !first.Slice3 })
		return append(c, f.operandViews(call, 2).where(func(p possibility) bool { return p.held })...)
	}
	return nil
}

func (f *function) libraryViews(call *ast.CallExpr, fn *types.Func) (c cell) {
	t, k, first := f.typeOf(call), f.contractOf(fn), 1
	if fn.Signature().Recv() != nil {
		first = 0
	}
	for _, i := range k.Consumes { // the result holds whatever views these do
		c = append(c, f.operandViews(call, i+1).where(func(p possibility) bool { return p.memory != handleCopy })...)
	}
	if len(k.Consumes) > 0 {
		return c.heldIn(hidden)
	}
	operand := f.operandViews(call, first)
	owners := operand.where(func(p possibility) bool { return !p.held })
	switch name := fn.Name(); {
	case name == "Data":
		return owners.each(func(p *possibility) { p.memory = fragile })
	case name == "Get" && f.pathOf(call) != nil, name == "ProjectBox", name == "Dynamic", name == "MakeBoxUnique":
		from := f.pathOf(f.operandsOf(call)[first])
		if len(owners) == 0 && from != nil {
			owners = only(view, nil)
		}
		return owners.each(func(p *possibility) { p.memory, p.from = memoryOf(t), from })
	case k.Borrowed:
		return f.loadViews(owners, "", t)
	case name == "Move", name == "Retain":
		return operand.where(func(p possibility) bool { return p.held && p.memory != handleCopy })
	}
	return nil
}

// memoryOf returns the memory that a pointer of type t to an object refers to.
func memoryOf(t types.Type) memory {
	if isRecycled(deref(t)) {
		return fragile
	}
	return ordinary
}

// ownerOf returns the handle variable whose release ends the life of a value with these views.
func (f *function) ownerOf(views cell) *types.Var {
	if len(views) == 1 && views[0].peer != nil && f.shapeOf(views[0].peer.Type()) == handle {
		return views[0].peer
	}
	return nil
}

// useViews reports a view in e whose handle has been released. A value that merely holds
// a view counts only if wholly is set, which says that the use reaches all that it holds.
func (f *function) useViews(e ast.Expr, wholly bool) {
	if !f.checking {
		return
	}
	inUse := func(p possibility) bool {
		return p.memory == fragile && (wholly || !p.held) || p.memory == ordinary && !p.held
	}
	if p, ok := f.views(e).where(inUse).find(stale); ok {
		f.reportf(e, "%s is used after its handle was released at line %d; release the handle later, or copy what is needed first",
			text(e), f.line(p.at))
		if v := f.auxiliaries[f.variable(e)]; v != nil {
			delete(f.cells, v)
		}
	}
}

// readsAll reports whether to pass a value of type t is to use what it holds.
func readsAll(t types.Type) bool {
	return is[*types.Signature](t) || is[*types.Slice](t) || slices.ContainsFunc([]string{"Read", "Write"}, func(name string) bool { return hasMethod(t, name) })
}

// viewsOf returns the views in value i of e, which may have several.
func (f *function) viewsOf(e ast.Expr, i int) cell {
	if i == 0 {
		return f.views(e)
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && canPoint(f.info.TypeOf(e).(*types.Tuple).At(i).Type()) {
		return f.resultViews(call, i)
	}
	return nil
}
