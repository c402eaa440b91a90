package arcvet

import (
	"go/ast"
	"go/types"
)

// A place describes a field, an element or the target of a pointer.
type place struct {
	root     *types.Var // the variable or temporary that it is reached from, if that holds handles
	indirect bool       // the way from root crosses a pointer, a slice or a map
	hidden   bool       // it is under a field that is tagged arc:"-"
}

// place evaluates the operands of e.
func (f *function) place(e ast.Expr) (p place) {
	var base ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if sel := f.info.Selections[e]; sel != nil && sel.Kind() == types.FieldVal {
			base, p = e.X, f.container(e.X)
			p.indirect = p.indirect || leavesStruct(sel.Recv(), sel.Index())
			for _, tag := range fieldsOf(sel.Recv(), sel.Index()) {
				p.hidden = p.hidden || tag == "-"
			}
		}
	case *ast.IndexExpr:
		base, p = e.X, f.container(e.X)
		f.identity(e.Index)
	case *ast.StarExpr:
		base, p = e.X, f.container(e.X)
	case *ast.TypeAssertExpr:
		f.expr(e.X)
	}
	if base != nil && elem(f.info.TypeOf(base)) != nil && !is[*types.Array](f.info.TypeOf(base)) {
		p.indirect = true
	}
	return p
}

// container returns the place that base is, or points to.
func (f *function) container(base ast.Expr) (p place) {
	f.useViews(base, false)
	switch ast.Unparen(base).(type) {
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return f.place(base)
	}
	if v := f.variable(base); v != nil && f.shapeOf(v.Type()) != plain {
		p.root = v
	} else if v == nil {
		if val := f.expr(base); len(val) == 1 {
			p.root = val[0].v
		} else {
			f.escape(val)
		}
	}
	return p
}

// ranged evaluates the operand of a range statement.
func (f *function) ranged(e ast.Expr) value {
	val := f.expr(e)
	if _, isLiteral := ast.Unparen(e).(*ast.CompositeLit); len(val) == 0 || len(val) == 1 && !isLiteral {
		return val
	}
	t := f.info.TypeOf(e)
	return f.temp(e, 0, t, f.contents(f.local(e, 0, t), val, e))
}

// element returns what a range statement assigns to its first or second variable.
func (f *function) element(s *ast.RangeStmt, index int, target ast.Expr, over value) value {
	t := f.info.TypeOf(target)
	if f.shapeOf(t) == plain {
		return nil
	}
	if is[*types.Chan](f.info.TypeOf(s.X)) {
		return f.received(target, t)
	}
	if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && f.shapeOf(t) < pointer && is[*types.Signature](f.info.TypeOf(call)) {
		var k kind
		if fn := f.resolve(call).fn; fn != nil && libraryName(fn.Pkg()) != "" {
			k.status = borrowed
		}
		return f.temp(target, index, t, cell{{kind: k}})
	}
	var whole *types.Var
	if len(over) > 0 {
		whole = over[0].v
	}
	return f.temp(target, index, t, f.readFrom(target, t, whole))
}

// elementViews returns the views in a variable of type t that ranges over x.
func (f *function) elementViews(x ast.Expr, t types.Type, isKey bool) cell {
	if call, ok := ast.Unparen(x).(*ast.CallExpr); ok && is[*types.Signature](f.info.TypeOf(x)) {
		if fn := f.resolve(call).fn; fn == nil || !inPackage(fn, "bytes", "strings") {
			return nil // other iterators may yield copies
		}
	} else if isKey || is[*types.Signature](f.info.TypeOf(x)) {
		return nil
	}
	return f.loadViews(f.views(x), "", t)
}
