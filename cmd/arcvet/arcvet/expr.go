package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// variable returns the local variable that e names, or nil.
func (c *checker) variable(e ast.Expr) *types.Var {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok && id.Name != "_" {
		if v, ok := c.info.ObjectOf(id).(*types.Var); ok && !v.IsField() && v.Parent() != v.Pkg().Scope() {
			return v
		}
	}
	return nil
}

func (f *function) read(v *types.Var, e ast.Expr) value {
	if isFlag(v.Type()) && v.Kind() != types.ResultVar {
		f.consulted(v)
	}
	if f.auxiliaries[v] != nil {
		f.useViews(e, readsAll(v.Type()))
	}
	if f.shapeOf(v.Type()) == plain {
		return nil
	}
	return value{{v: v, expr: e}}
}

// opaque returns the value of an expression about which nothing is known.
func (f *function) opaque(e ast.Expr) value {
	if t := f.info.TypeOf(e); f.shapeOf(t) != plain {
		return f.temp(e, 0, t, unknownCell)
	}
	return nil
}

// expr evaluates e, which has one value.
func (f *function) expr(e ast.Expr) value {
	if tv := f.info.Types[e]; e == nil || tv.Value != nil || tv.IsType() || tv.IsNil() {
		return nil
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expr(e.X)
	case *ast.Ident:
		if v := f.variable(e); v != nil {
			return f.read(v, e)
		}
	case *ast.FuncLit:
		f.closure(e, nil, false)
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.CallExpr:
		if results := f.call(e, token.ILLEGAL); len(results) > 0 {
			return results[0]
		}
	case *ast.SelectorExpr:
		if sel := f.info.Selections[e]; sel != nil && sel.Kind() == types.MethodVal {
			f.methodValue(e, sel)
		} else if sel != nil && sel.Kind() == types.FieldVal {
			return f.piece(e)
		}
	case *ast.IndexExpr, *ast.StarExpr, *ast.TypeAssertExpr:
		return f.piece(e)
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		f.binary(e)
	}
	return f.opaque(e)
}

// tuple evaluates e, which has n values.
func (f *function) tuple(e ast.Expr, n int) []value {
	values := make([]value, n)
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		copy(values, f.call(call, token.ILLEGAL))
		return values
	}
	if values[0] = f.expr(e); values[0] == nil {
		if t := f.typeOf(e); f.shapeOf(t) != plain {
			values[0] = f.temp(e, 0, t, unknownCell)
		}
	}
	return values
}

// typeOf returns the type of e without the flag of a "v, ok" form.
func (f *function) typeOf(e ast.Expr) types.Type {
	t := f.info.TypeOf(e)
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		return tuple.At(0).Type()
	}
	return t
}

// identity evaluates an expression that is only compared or measured, which is safe
// for a view whose handle is gone.
func (f *function) identity(e ast.Expr) {
	if v := f.variable(e); v == nil || isFlag(v.Type()) {
		f.expr(e)
	}
}

func (f *function) binary(e *ast.BinaryExpr) {
	if e.Op == token.LAND || e.Op == token.LOR {
		otherwise := f.condition(e, false)
		f.state = f.join(f.state, otherwise)
		return
	}
	f.identity(e.X)
	f.identity(e.Y)
}

func (f *function) unary(e *ast.UnaryExpr) value {
	if e.Op == token.AND {
		return f.address(e.X, e)
	}
	f.expr(e.X)
	if e.Op == token.ARROW {
		f.wait(e)
		return f.received(e, f.typeOf(e))
	}
	return nil
}

// received returns a value of type t that comes out of a channel.
func (f *function) received(e ast.Expr, t types.Type) value {
	switch f.shapeOf(t) {
	case plain:
		return nil
	case handle, record:
		return f.temp(e, 0, t, only(owned, e))
	}
	return f.temp(e, 0, t, unknownCell)
}

// address evaluates whole, which points to x or slices it.
func (f *function) address(x, whole ast.Expr) value {
	if v := f.variable(x); v != nil {
		if f.shapeOf(v.Type()) == plain && !is[*types.Struct](v.Type()) && canPoint(v.Type()) {
			f.setViews(v, nil) // it may be assigned through the pointer
		}
		if f.shapeOf(v.Type()) == plain {
			return f.read(v, x)
		}
		return value{{v: v, expr: x, address: true}}
	}
	if _, ok := ast.Unparen(x).(*ast.CompositeLit); ok {
		return f.expr(x)
	}
	p := f.place(x)
	t := f.info.TypeOf(whole)
	if f.shapeOf(t) == plain {
		return nil
	}
	return f.temp(whole, 0, t, cell{{kind: kind{whole: p.root}}})
}

func (f *function) slice(e *ast.SliceExpr) (val value) {
	if is[*types.Array](f.info.TypeOf(e.X)) {
		val = f.address(e.X, e)
	} else if f.variable(e.X) == nil || !f.isZero(e.High) || f.shapeOf(f.info.TypeOf(e)) != plain {
		val = f.expr(e.X)
	}
	f.expr(e.Low)
	f.expr(e.High)
	f.expr(e.Max)
	return val
}

func (c *checker) isZero(e ast.Expr) bool {
	return c.info.Types[e].Value != nil && c.info.Types[e].Value.String() == "0"
}

func (f *function) composite(e *ast.CompositeLit) (val value) {
	for i, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && !is[*types.Struct](deref(f.info.TypeOf(e))) {
			f.identity(pair.Key)
		}
		element, field, tag := f.elementOf(e, i, element)
		followed := f.shapeOf(f.info.TypeOf(e)) != plain
		if followed && field != nil {
			shape := f.shapeOf(field.Type())
			followed = shape != plain && tag != "-" && (shape != pointer || tag == "owned")
		}
		if part := f.expr(element); followed {
			val = append(val, part...)
		} else {
			f.escape(part)
		}
	}
	return val
}

// elementOf returns the value of element i of lit and, in a struct, its field and arc tag.
func (c *checker) elementOf(lit *ast.CompositeLit, i int, e ast.Expr) (value ast.Expr, field *types.Var, tag string) {
	t, index := deref(c.info.TypeOf(lit)), []int{i}
	if pair, ok := e.(*ast.KeyValueExpr); ok {
		e, index = pair.Value, nil
		if key, ok := c.info.Uses[calleeName(pair.Key)].(*types.Var); ok && key.IsField() {
			_, index, _ = types.LookupFieldOrMethod(t, true, key.Pkg(), key.Name()) // it may be promoted
		}
	}
	for s, inner := range fieldsOf(t, index) {
		if field = s.field; tag != "-" {
			tag = inner
		}
	}
	return e, field, tag
}

// methodValue evaluates x.m, which binds x for calls that are not followed.
func (f *function) methodValue(e *ast.SelectorExpr, sel *types.Selection) {
	recv := sel.Obj().(*types.Func).Signature().Recv().Type()
	if f.shapeOf(recv) == handle {
		f.borrow(f.expr(e.X))
	} else {
		f.escape(f.receiver(e.X, recv))
	}
}

// receiver evaluates x for a method whose receiver has type recv.
func (f *function) receiver(x ast.Expr, recv types.Type) value {
	if is[*types.Pointer](recv) && !is[*types.Pointer](f.info.TypeOf(x)) {
		return f.address(x, x)
	}
	if v := f.variable(x); v != nil && f.shapeOf(v.Type()) == plain && !isFlag(v.Type()) {
		f.useViews(x, false)
		return nil
	}
	return f.expr(x)
}
