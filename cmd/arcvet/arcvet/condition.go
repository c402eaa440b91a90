package arcvet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// condition evaluates e, keeps the paths where it is true, and returns the others.
// Every loop tests what its body changes, so a loop's condition casts no doubt.
func (f *function) condition(e ast.Expr, loop bool) (otherwise state) {
	if known := f.info.Types[e].Value; known != nil && constant.BoolVal(known) && loop {
		return state{}
	}
	var x fact
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			otherwise = f.condition(e.X, loop)
			otherwise, f.state = f.state, otherwise
			return otherwise
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			otherwise = f.condition(e.X, loop)
			return f.join(otherwise, f.condition(e.Y, loop))
		case token.LOR:
			otherwise = f.condition(e.X, loop)
			then := f.state
			f.state = otherwise
			otherwise = f.condition(e.Y, loop)
			f.state = f.join(then, f.state)
			return otherwise
		}
		if f.isZero(e.Y) && !loop {
			f.comparedWithZero(e.X)
		}
		x = f.comparison(e.X, e.Op, e.Y)
	}
	if x.test == nil {
		x = fact{f.testOf("", e), yes}
	}
	mark := len(f.pending)
	f.inspected(e)
	f.expr(e)
	f.sweep(mark, e)
	otherwise = f.split(x, e, loop)
	if h := f.testedForNil(e); h != nil && f.reachable() {
		f.foundNil(h, otherwise)
	}
	return otherwise
}

// split keeps the paths where x is true, and returns the others.
func (f *function) split(x fact, at ast.Node, loop bool) (otherwise state) {
	then := f.clone()
	f.assume(x.negated(), at, loop)
	otherwise, f.state = f.state, then
	f.assume(x, at, loop)
	return otherwise
}

// handleOf returns h if e calls the method of the handle h.
func (c *checker) handleOf(e ast.Expr, method string) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok && sel.Sel.Name == method && c.shapeOf(c.info.TypeOf(sel.X)) == handle {
			return sel.X
		}
	}
	return nil
}

// receiverOf is handleOf for a handle that is a local variable.
func (c *checker) receiverOf(e ast.Expr, method string) *types.Var {
	return c.variable(c.handleOf(e, method))
}

// testedForNil returns h if e is h.IsNil(), or compares h with the zero handle.
func (c *checker) testedForNil(e ast.Expr) ast.Expr {
	if h := c.handleOf(e, "Equal"); h != nil {
		if _, zero := ast.Unparen(e).(*ast.CallExpr).Args[0].(*ast.CompositeLit); zero {
			return h
		}
	}
	return c.handleOf(e, "IsNil")
}

// foundNil records that the handle h is nil on the current paths, and is not on the others.
func (f *function) foundNil(h ast.Expr, otherwise state) {
	isNil := func(p *possibility) {
		if p.status != released && p.status != moved {
			p.become(empty, nil)
		}
	}
	v := f.variable(h)
	if p := f.pathOf(h); (v == nil || f.cell(v).must(borrowed)) && !strings.HasPrefix(libraryType(f.info.TypeOf(h)), "weak.") { // a dead weak one still owns a count
		unchanged := func(q *path) bool {
			return !f.did(changed, p, func(n ast.Node) bool { return n.End() > q.since && n.End() < h.Pos() })
		}
		f.updateAll(func(q possibility) bool {
			return q.status == borrowed && f.encloses(p, q.from) && len(p.steps) == len(q.from.steps) && unchanged(q.from)
		}, isNil)
		if v == nil || unchanged(p) {
			f.notePlace(vacant, p, h)
		}
	}
	if v == nil {
		return
	}
	for _, p := range f.cell(v) {
		if p.status == alias {
			f.updateCopied(p.peer, isNil)
		}
	}
	f.updateDependents(v, isNil)
	f.update(v, isNil)
	if c := otherwise.cells[v]; c != nil {
		otherwise.cells[v] = c.without(func(p possibility) bool { return p.status == empty || p.status == released || p.status == moved })
	}
}

// inspected puts in doubt the structs whose fields the condition e reads: it may be
// asking whether they hold anything, as "if result.err != nil" does.
func (f *function) inspected(e ast.Expr) {
	for n := range ast.Preorder(e) {
		sel, ok := n.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if v := f.variable(sel.X); v != nil && f.shapeOf(v.Type()) == record && f.gave[v] {
			f.update(v, func(p *possibility) { p.doubt = p.doubt || p.status == owned })
		}
	}
}

// comparedWithZero handles two ways to ask whether a variable owns anything yet: by
// an array's length, and by whether a loop is on its first turn.
func (f *function) comparedWithZero(e ast.Expr) {
	unsure := func(p *possibility) { p.doubt = p.doubt || p.status == owned }
	if v := f.receiverOf(e, "Len"); v != nil && f.gave[v] {
		f.update(v, unsure)
	}
	if f.counters[f.variable(e)] {
		for v, c := range f.cells {
			if c.may(empty) {
				f.update(v, unsure)
			}
		}
	}
}

// switchedCase handles a case of a select whose channel is nil at times, which turns it
// off. The case then runs on only some of the paths, and nothing says on which.
func (f *function) switchedCase(comm ast.Stmt) {
	if comm == nil {
		return
	}
	for n := range ast.Preorder(comm) {
		id, _ := n.(*ast.Ident)
		v, _ := f.info.Uses[id].(*types.Var)
		if v == nil || !is[*types.Chan](v.Type()) || !f.reassigned(v) {
			continue
		}
		if _, made := f.definition[v].(*ast.CallExpr); !made {
			for w, c := range f.cells {
				f.update(w, func(p *possibility) { p.doubt = p.doubt || len(c) > 1 })
			}
		}
	}
}

// exhaustive reports whether s has a case for every constant of its tag's type.
func (f *function) exhaustive(s *ast.SwitchStmt) bool {
	if s.Tag == nil {
		return false
	}
	cases := map[string]bool{}
	for _, clause := range s.Body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			if known := f.info.Types[e].Value; known != nil {
				cases[known.ExactString()] = true
			}
		}
	}
	named, ok := types.Unalias(f.info.TypeOf(s.Tag)).(*types.Named)
	if !ok || named.Obj().Parent() == nil || len(cases) < 2 {
		return cases["true"] && cases["false"]
	}
	scope, declared := named.Obj().Parent(), 0
	for _, name := range scope.Names() {
		if k, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(k.Type(), named) {
			if declared++; !cases[k.Val().ExactString()] {
				return false
			}
		}
	}
	return declared > 0
}

// isFlag reports whether a result of type t can say that the others are nil.
func isFlag(t types.Type) bool { return t != nil && (isError(t) || isBool(t)) }

// successNames are the names under which a flag is taken to be true on success.
var successNames = []string{"ok", "found", "exists", "present", "alive", "live", "hit", "more"}

// success returns the fact that flag, the last result of call, states when the other
// results own something.
func (f *function) success(flag, call ast.Expr) fact {
	if isError(f.info.TypeOf(flag)) {
		return f.comparison(flag, token.EQL, ast.NewIdent("nil"))
	}
	known := slices.Contains(successNames, text(flag))
	if call, ok := ast.Unparen(call).(*ast.CallExpr); !ok {
		known = true
	} else if fn := f.resolve(call).fn; fn != nil && libraryName(fn.Pkg()) != "" {
		known = true
	}
	if known {
		return fact{f.testOf("", flag), yes}
	}
	return fact{f.testOf("?", flag), yes} // no condition asks this, so any on flag casts doubt
}
