package arcvet

import (
	"go/ast"
	"go/types"
)

// A place describes a field, an element or the target of a pointer.
type place struct {
	root     *types.Var // the variable or temporary that it is reached from, if that holds handles
	owner    *types.Var // the handle whose object it is reached from, if known
	inObject bool       // it is reached from an object
	inside   bool       // and lies in that object's own memory
	indirect bool       // the way from root crosses a pointer, a slice or a map
	element  bool       // it is, or is in, an element
	hidden   bool       // it is under a field that is tagged arc:"-"
	written  bool       // the function assigns to it, so to read it may be to take it
}

// place evaluates the operands of e.
func (f *function) place(e ast.Expr) (p place) {
	var base ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if sel := f.info.Selections[e]; sel != nil {
			base, p = e.X, f.container(e.X)
			f.selectField(&p, sel)
		}
	case *ast.IndexExpr:
		base, p = e.X, f.container(e.X)
		p.element = true
		f.identity(e.Index)
	case *ast.StarExpr:
		base, p = e.X, f.container(e.X)
	}
	if base != nil && elem(f.info.TypeOf(base)) != nil && !is[*types.Array](f.info.TypeOf(base)) {
		p.indirect = true
	}
	return p
}

// container returns the place that base is, or points to.
func (f *function) container(base ast.Expr) (p place) {
	t := f.info.TypeOf(base)
	switch ast.Unparen(base).(type) {
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		p = f.place(base)
		p.inside = p.inside && (is[*types.Struct](t) || is[*types.Array](t))
		return p
	}
	val := f.expr(base)
	if len(val) != 1 {
		f.escape(val)
		return p
	}
	c := f.cell(val[0].v)
	if c.must(view) {
		p.inObject, p.inside = true, true
		if len(c) == 1 {
			p.owner = c[0].peer
		}
		return p
	}
	p.root = val[0].v
	if named, ok := types.Unalias(deref(t)).(*types.Named); ok && is[*types.Pointer](t) && c.must(outer) {
		p.inObject = f.classes[named.Obj()]
	}
	return p
}

func (f *function) selectField(p *place, sel *types.Selection) {
	t := sel.Recv()
	for step, i := range sel.Index() {
		if step > 0 && is[*types.Pointer](t) {
			p.indirect, p.inside = true, false
		}
		s, ok := deref(t).Underlying().(*types.Struct)
		if !ok {
			return
		}
		p.hidden = p.hidden || tagOf(s, i) == "-"
		p.written = p.written || f.written[s.Field(i).Origin()]
		t = s.Field(i).Type()
	}
}

// piece reads a field, an element or the target of a pointer.
func (f *function) piece(e ast.Expr) value {
	p, t := f.place(e), f.typeOf(e)
	shape := f.shapeOf(t)
	if shape == plain {
		return nil
	}
	k := kind{whole: p.root}
	switch {
	case shape >= pointer, p.element, p.hidden, p.written, f.overwrites:
	case p.inObject:
		k.status, k.peer = borrowed, p.owner
	case p.root == nil:
	case !p.indirect && f.cell(p.root).must(borrowed):
		k.status = borrowed
	case p.root.Kind() == types.RecvVar && p.indirect:
		k.status = lent
	}
	return f.temp(e, 0, t, cell{{kind: k}})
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
	var k kind
	if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && f.shapeOf(t) < pointer && is[*types.Signature](f.info.TypeOf(call)) {
		if fn := f.resolve(call).fn; fn != nil && libraryName(fn.Pkg()) != "" {
			k.status = borrowed
		}
	} else if len(over) > 0 {
		k.whole = over[0].v
	}
	return f.temp(target, index, t, cell{{kind: k}})
}
