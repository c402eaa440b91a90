package arcvet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A target is a statement that break, and perhaps continue, can leave.
type target struct {
	stmt, body        ast.Node // body is nil unless stmt is a loop
	label             types.Object
	broken, continued state
}

func (f *function) statements(list []ast.Stmt) {
	for _, s := range list {
		f.prune(s)
		f.stmt(s, nil)
	}
}

func (f *function) block(b *ast.BlockStmt) {
	f.statements(b.List)
	f.leave(b, b)
}

func (f *function) stmt(s ast.Stmt, label types.Object) {
	if labeled, ok := s.(*ast.LabeledStmt); ok {
		label := f.info.Defs[labeled.Label]
		f.state = f.join(f.join(f.state, f.forward[label]), f.backward[label].clone())
		f.stmt(labeled.Stmt, label)
		return
	}
	if s == nil || !f.reachable() {
		return
	}
	mark := len(f.pending)
	switch s := s.(type) {
	case *ast.ExprStmt:
		f.discard(s.X)
	case *ast.AssignStmt:
		f.assignStmt(s)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				f.assign(names(spec), spec.Values, spec)
			}
		}
	case *ast.IncDecStmt:
		f.expr(s.X)
		f.assigned(s.X, nil)
	case *ast.SendStmt:
		f.expr(s.Chan)
		f.send(s, f.expr(s.Value))
	case *ast.GoStmt:
		f.call(s.Call, token.GO)
	case *ast.DeferStmt:
		f.call(s.Call, token.DEFER)
	case *ast.ReturnStmt:
		f.returnStmt(s)
	case *ast.BranchStmt:
		f.branch(s)
	case *ast.BlockStmt:
		f.block(s)
	case *ast.IfStmt:
		f.ifStmt(s)
	default:
		f.breakable(s, label)
	}
	f.sweep(mark, s)
	f.pending = f.pending[:mark]
}

func (f *function) send(s *ast.SendStmt, val value) {
	if t := f.info.TypeOf(s.Value); isBool(t) || f.info.Types[s.Value].Value != nil || types.Identical(t, types.NewStruct(nil, nil)) {
		f.wait(s) // for a goroutine to take the signal
	}
	f.contract.Signals = true
	if t := elem(f.info.TypeOf(s.Chan)); f.shapeOf(t) == handle || f.shapeOf(t) == record {
		f.give(val, sending)
	} else {
		f.escape(val)
	}
	f.escapeViews(f.views(s.Value), escape{at: s.Value, route: sending})
}

func (f *function) ifStmt(s *ast.IfStmt) {
	f.stmt(s.Init, nil)
	otherwise := f.condition(s.Cond, false)
	f.block(s.Body)
	then := f.state
	f.state = otherwise
	f.stmt(s.Else, nil)
	f.state = f.join(then, f.state)
	if s.Init != nil {
		f.leave(s, s)
	}
}

func (f *function) breakable(s ast.Stmt, label types.Object) {
	t, waited := &target{stmt: s, label: label}, f.waited
	f.targets = append(f.targets, t)
	switch s := s.(type) {
	case *ast.ForStmt:
		f.forStmt(s, t)
	case *ast.RangeStmt:
		f.rangeStmt(s, t)
	case *ast.SwitchStmt:
		f.switchStmt(s, t)
	case *ast.TypeSwitchStmt:
		f.typeSwitchStmt(s, t)
	case *ast.SelectStmt:
		f.selectStmt(s, t)
	}
	f.targets = f.targets[:len(f.targets)-1]
	f.state = f.join(f.state, t.broken)
	if t.body != nil && f.waited > waited {
		f.wait(s) // a loop that waits does so as often as it must
	}
	f.leave(s, s)
}

func (f *function) branch(s *ast.BranchStmt) {
	label := f.info.Uses[s.Label]
	switch s.Tok {
	case token.FALLTHROUGH:
		return
	case token.GOTO:
		f.drop(s, func(v *types.Var) bool {
			return within(v.Pos(), f.body) && (v.Pos() > label.Pos() || v.Parent() != nil && !v.Parent().Contains(label.Pos()))
		})
		if label.Pos() < s.Pos() {
			f.repeat(label)
		} else {
			f.forward[label] = f.join(f.forward[label], f.state)
		}
	default:
		for _, t := range slices.Backward(f.targets) {
			if label != nil && t.label != label || s.Tok == token.CONTINUE && t.body == nil {
				continue
			}
			if s.Tok == token.BREAK {
				f.leave(t.stmt, s)
				t.broken = f.join(t.broken, f.state)
			} else {
				f.leave(t.body, s)
				t.continued = f.join(t.continued, f.state)
			}
			break
		}
	}
	f.state = state{}
}

// repeat ends the current paths by sending them back to a loop or a label, where the
// next round picks them up.
func (f *function) repeat(head positioned) {
	if all := f.join(f.backward[head].clone(), f.state); !all.equal(f.backward[head]) {
		f.backward[head], f.unsettled = all, true
	}
	f.state = state{}
}

type positioned interface{ Pos() token.Pos }

func (f *function) forStmt(s *ast.ForStmt, t *target) {
	t.body = s.Body
	f.stmt(s.Init, nil)
	if f.checking && f.polls(s) {
		f.wait(s)
	}
	f.state = f.join(f.state, f.backward[s].clone())
	var done state
	if s.Cond != nil {
		done = f.condition(s.Cond, true)
	}
	f.block(s.Body)
	f.state = f.join(f.state, t.continued)
	f.stmt(s.Post, nil)
	if step, ok := s.Post.(*ast.IncDecStmt); ok {
		f.forget(step.X) // that a counter has moved says nothing about any handle
	}
	f.repeat(s)
	f.state = done
}

func (f *function) rangeStmt(s *ast.RangeStmt, t *target) {
	t.body = s.Body
	over := f.ranged(s.X)
	if is[*types.Chan](f.info.TypeOf(s.X)) {
		f.wait(s)
	}
	f.state = f.join(f.state, f.backward[s].clone())
	done := f.clone()
	for i, target := range []ast.Expr{s.Key, s.Value} {
		if target != nil {
			f.forget(target)
			f.store(target, f.element(s, i, target, over), s)
			f.assignViews(target, f.elementViews(s.X, f.info.TypeOf(target), i == 0), target, s)
		}
	}
	f.block(s.Body)
	f.state = f.join(f.state, t.continued)
	if f.runsOnce(s.X) {
		done = f.clone()
	}
	f.drop(s.Body, func(v *types.Var) bool { return s.Pos() <= v.Pos() && v.Pos() < s.X.Pos() })
	f.repeat(s)
	f.state = done
}

// runsOnce reports whether a range over e is sure to run its body.
func (f *function) runsOnce(e ast.Expr) bool {
	if lit, ok := e.(*ast.CompositeLit); ok {
		return len(lit.Elts) > 0
	}
	n := f.info.Types[e].Value
	return n != nil && n.Kind() == constant.Int && constant.Sign(n) > 0
}

// clause runs the body of a case, and returns the paths that fall through it.
func (f *function) clause(clause ast.Stmt, body []ast.Stmt, t *target) (fallen state) {
	f.statements(body)
	f.leave(clause, clause)
	if len(body) > 0 {
		if last, ok := body[len(body)-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
			return f.state
		}
	}
	t.broken = f.join(t.broken, f.state)
	return state{}
}

func (f *function) switchStmt(s *ast.SwitchStmt, t *target) {
	f.stmt(s.Init, nil)
	if s.Tag != nil {
		f.inspected(s.Tag)
		f.expr(s.Tag)
	}
	entries := make([]state, len(s.Body.List))
	for i, clause := range s.Body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			var otherwise state
			if s.Tag == nil {
				otherwise = f.condition(e, false)
			} else {
				f.expr(e)
				otherwise = f.split(f.comparison(s.Tag, token.EQL, e), s.Tag, false)
			}
			entries[i], f.state = f.join(entries[i], f.state), otherwise
		}
	}
	unmatched, fallen := f.state, state{}
	for i, clause := range s.Body.List {
		if clause.(*ast.CaseClause).List == nil {
			entries[i], unmatched = unmatched, state{}
		}
		f.state = f.join(entries[i], fallen)
		fallen = f.clause(clause, clause.(*ast.CaseClause).Body, t)
	}
	if f.state = unmatched; f.exhaustive(s) {
		f.state = state{}
	}
}

func (f *function) typeSwitchStmt(s *ast.TypeSwitchStmt, t *target) {
	f.stmt(s.Init, nil)
	var guard ast.Expr
	for n := range ast.Preorder(s.Assign) {
		if e, ok := n.(*ast.TypeAssertExpr); ok && guard == nil {
			guard = e.X
		}
	}
	f.expr(guard)
	entry, unmatched := f.state, f.clone()
	for _, clause := range s.Body.List {
		if clause.(*ast.CaseClause).List == nil {
			unmatched = state{}
		}
		f.state = entry.clone()
		if v, ok := f.info.Implicits[clause].(*types.Var); ok {
			if f.shapeOf(v.Type()) == handle {
				f.put(v, f.readFrom(guard, v.Type(), nil))
			}
			f.setViews(v, f.views(guard))
		}
		f.clause(clause, clause.(*ast.CaseClause).Body, t)
	}
	f.state = unmatched
}

// selectStmt evaluates every value to send, as Go does, and sends one.
func (f *function) selectStmt(s *ast.SelectStmt, t *target) {
	mark := len(f.pending)
	offers := make([]value, len(s.Body.List))
	for i, clause := range s.Body.List {
		if send, ok := clause.(*ast.CommClause).Comm.(*ast.SendStmt); ok {
			f.expr(send.Chan)
			offers[i] = f.expr(send.Value)
		}
	}
	entry := f.state
	for i, clause := range s.Body.List {
		f.state = entry.clone()
		clause := clause.(*ast.CommClause)
		f.switchedCase(clause.Comm)
		if send, ok := clause.Comm.(*ast.SendStmt); ok {
			f.send(send, offers[i])
		} else if !f.isTimeout(clause.Comm) {
			f.stmt(clause.Comm, nil)
		}
		f.statements(clause.Body)
		f.sweep(mark, clause)
		f.leave(clause, clause)
		t.broken = f.join(t.broken, f.state)
	}
	f.state = state{}
}
