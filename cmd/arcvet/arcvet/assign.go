package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (f *function) assignStmt(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		f.assign(s.Lhs, s.Rhs, s)
		return
	}
	f.expr(s.Lhs[0])
	f.expr(s.Rhs[0])
	f.assigned(s.Lhs[0], nil)
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

func (f *function) assign(targets, sources []ast.Expr, at ast.Node) {
	if len(sources) == 1 && len(targets) > 1 {
		f.assignTuple(targets, sources[0], at)
		return
	}
	values, views := make([]value, len(targets)), make([]cell, len(targets))
	for i, e := range sources {
		views[i] = f.views(e)
		if isBlank(targets[i]) {
			f.discard(e)
			continue
		}
		if values[i] = f.expr(e); len(sources) > 1 && f.shapeOf(f.info.TypeOf(e)) != plain {
			values[i] = f.hold(e, f.info.TypeOf(e), values[i])
		}
	}
	for i, target := range targets {
		f.store(target, values[i], at)
		if len(sources) == 0 {
			f.assigned(target, nil)
		} else {
			f.assignViews(target, views[i], sources[i], at)
			f.assigned(target, sources[i])
		}
	}
}

// assignTuple handles "v, err := f()" and its like, where v owns nothing on failure.
func (f *function) assignTuple(targets []ast.Expr, source ast.Expr, at ast.Node) {
	var views []cell
	for i := range targets {
		views = append(views, f.viewsOf(source, i))
	}
	values := f.tuple(source, len(targets))
	flag := targets[len(targets)-1]
	guarded := !isBlank(flag) && isFlag(f.info.TypeOf(flag))
	var owners []*types.Var
	for i, target := range targets {
		v := f.variable(target)
		if guarded && isBlank(target) && len(values[i]) > 0 {
			// What is discarded leaks only if the code that follows goes on after a success.
			v = f.local(target, 0, values[i][0].v.Type())
			f.bind(v, values[i], at)
		} else {
			f.store(target, values[i], at)
		}
		f.assignViews(target, views[i], source, at)
		f.assigned(target, nil)
		if v != nil && guarded && (f.cell(v).must(owned) || f.cell(v).must(borrowed) && i == 0 && isBool(f.info.TypeOf(flag))) {
			owners = append(owners, v)
		}
	}
	if v := f.loaded(source); v != nil && guarded && f.cell(v).must(owned) {
		owners = append(owners, v) // the load cannot fail while v is held
	}
	for _, v := range owners {
		success, failure := f.cell(v)[0], f.cell(v)[0]
		failure.become(unknown, nil)
		success.facts = facts{f.success(flag, source)}
		failure.facts = facts{success.facts[0].negated()}
		f.put(v, cell{success, failure})
	}
}

// loaded returns r if e is w.Load() and w was made from r, or else nil.
func (f *function) loaded(e ast.Expr) *types.Var {
	if made, ok := f.definition[f.receiverOf(e, "Load")].(*ast.CallExpr); ok && len(made.Args) == 1 {
		if fn := f.resolve(made).fn; fn != nil && libraryName(fn.Pkg()) == "weak" {
			return f.variable(made.Args[0])
		}
	}
	return nil
}

// store assigns val to any target.
func (f *function) store(target ast.Expr, val value, at ast.Node) {
	if isBlank(target) {
		return
	}
	if v := f.variable(target); v != nil {
		if f.definition[v] == nil && f.shapeOf(v.Type()) > handle {
			f.mark(changed, f.pathOf(target), at)
		}
		f.bind(v, val, at)
		return
	}
	p := f.place(target)
	shape := f.shapeOf(f.info.TypeOf(target))
	f.overwrite(f.pathOf(target), f.info.TypeOf(target), at)
	if s, ok := at.(*ast.AssignStmt); ok && len(s.Lhs) == 1 && shape == handle && len(val) == 1 && f.cell(val[0].v).must(owned) {
		f.notePlace(full, f.pathOf(target), at)
	}
	switch {
	case shape == plain || p.hidden:
		f.escape(val)
	case p.root != nil && f.isLocalStore(p):
		f.insert(p.root, val, at)
	default:
		if p.root != nil && f.may(val, owned, alias) {
			f.filled[p.root] = true
		} else if p.root != nil {
			f.parted(p.root)
		}
		f.give(val, storing)
	}
}

// isLocalStore reports whether p may be gone when the function returns, so that a
// borrowed handle can be kept there.
func (f *function) isLocalStore(p place) bool {
	c := f.cell(p.root)
	switch {
	case !p.indirect:
		return true
	case is[*types.Pointer](p.root.Type()):
		return !c.may(outer, unknown, shared)
	default:
		return !isParameter(p.root)
	}
}

// discard evaluates an expression whose result is dropped.
func (f *function) discard(e ast.Expr) {
	if f.variable(e) != nil {
		return
	}
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	if call == nil {
		if val := f.expr(e); f.shapeOf(f.info.TypeOf(e)) != handle {
			f.escape(val)
		}
		return
	}
	// A Move is how a variable is emptied after its count was handed on.
	emptying := false
	if sel, ok := call.Fun.(*ast.SelectorExpr); ok && sel.Sel.Name == "Move" {
		v := f.variable(sel.X)
		emptying = v == nil || f.cell(v).may(unknown, outer, shared)
	}
	f.discarded = call
	for _, val := range f.call(call, token.ILLEGAL) {
		if emptying {
			f.escape(val)
		}
	}
	callee := f.resolve(call)
	if f.stops(call) || callee.lit != nil && f.neverReturns(callee.lit.Body) {
		f.state = state{}
	} else if fn := callee.fn; fn != nil && inPackage(fn, "testing") && (fn.Name() == "Error" || fn.Name() == "Errorf" || fn.Name() == "Fail") {
		// What a test leaks once it has failed is of no interest.
		f.updateAll(func(p possibility) bool { return p.status == owned }, func(p *possibility) { p.doubt = true })
	}
}
