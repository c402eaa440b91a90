package arcvet

import (
	"go/ast"
	"go/types"
	"slices"
)

// contents returns what a variable holds once val is assigned to it. It takes over
// the temporaries in val, and is an alias of the variables there.
func (f *function) contents(v *types.Var, val value, at ast.Node) (c cell) {
	for _, o := range val {
		from := f.cell(o.v)
		switch {
		case o.address, !f.temporary(o.v) && o.v != v && f.shapeOf(o.v.Type()) >= pointer:
			f.escape(value{o})
			from = unknownCell
		case f.temporary(o.v) || o.v == v:
			f.updateDependents(o.v, func(p *possibility) { p.peer = v })
			delete(f.cells, o.v)
		default:
			f.use(o, false)
			from = f.cell(o.v).each(func(p *possibility) {
				switch p.status {
				case owned:
					p.kind = kind{status: alias, peer: o.v, doubt: p.doubt}
				case outer, shared:
					p.kind = kind{status: unknown, whole: o.v}
				case released, moved:
					p.become(empty, nil)
				}
			})
			f.spread[o.v] = true
			f.update(o.v, func(p *possibility) { p.copied = p.status == owned })
		}
		for _, p := range from {
			if !f.temporary(o.v) || f.shapeOf(v.Type()) != handle { // where it goes from there is not followed
				f.mark(spent, p.from, p.at)
			}
		}
		c = append(c, from...)
	}
	if len(c) == 0 {
		return only(empty, at)
	}
	return c.each(func(p *possibility) { p.deferred = false })
}

// hold puts val in a temporary, so that a later assignment cannot change it.
func (f *function) hold(e ast.Expr, t types.Type, val value) value {
	if len(val) == 0 || len(val) == 1 && f.temporary(val[0].v) {
		return val
	}
	const index = -1 // apart from the results of e itself
	return f.temp(e, index, t, f.contents(f.local(e, index, t), val, e))
}

// bind assigns val to the variable v. at is the assignment.
func (f *function) bind(v *types.Var, val value, at ast.Node) {
	if !within(v.Pos(), f.node) && len(val) == 0 {
		f.parted(v)
	}
	if f.cell(v).may(shared) || f.shapeOf(v.Type()) == plain {
		f.escape(val)
		return
	}
	old := f.cell(v)
	if !slices.ContainsFunc(val, func(o operand) bool { return o.v == v }) {
		val = f.hold(source(val, at), v.Type(), val)
		if f.lax(v) && old.may(owned, alias) {
			f.abandon(v)
		}
		f.vacate(v, at)
	}
	if len(val) > 0 && f.loose[val[0].v] {
		f.loose[v] = true
	}
	// Whether a Release is deferred belongs to the variable, whatever it holds.
	c := f.contents(v, val, at)
	f.put(v, c.each(func(p *possibility) {
		p.deferred = slices.ContainsFunc(old, func(p possibility) bool { return p.deferred })
		p.doubt = p.doubt || p.deferred && !old.isDeferred()
		if p.peer == v {
			p.become(unknown, nil)
		}
	}))
}

// source returns an expression to stand for val.
func source(val value, at ast.Node) ast.Expr {
	if len(val) > 0 {
		return val[0].expr
	}
	return &ast.BadExpr{From: at.Pos(), To: at.End()}
}

// insert adds val to what the struct or the container v holds.
func (f *function) insert(v *types.Var, val value, at ast.Node) {
	if f.may(val, owned, alias) {
		f.filled[v] = true
	} else if f.cell(v).may(owned, alias) { // it may replace a count that was taken out
		f.gave[v], f.loose[v] = true, true
	}
	if f.cell(v).may(shared, outer, unknown) {
		f.escape(val)
		return
	}
	rest := f.cell(v).each(func(p *possibility) {
		if p.status == borrowed || p.status == given || p.status == stale {
			p.become(unknown, nil)
		}
	})
	added := f.contents(v, slices.DeleteFunc(slices.Clone(val), func(o operand) bool { return o.v == v }), at)
	f.put(v, slices.Concat(rest, added.each(func(p *possibility) { p.deferred = rest.isDeferred() })).merged())
}

// vacate ends the life of what v holds. A count passes to an alias if there is one.
func (f *function) vacate(v *types.Var, at ast.Node) {
	c := f.cell(v)
	var heirs []*types.Var
	if f.peers[v] {
		heirs = f.aliases(v)
	}
	for _, p := range c {
		if p.status == owned && !p.doubt && (!p.copied || len(heirs) == 0) {
			f.reportLeak(v, p, at)
		}
	}
	f.updateDependents(v, func(p *possibility) {
		switch {
		case p.status == alias && len(heirs) == 1:
			p.become(owned, p.at)
		case p.memory >= parameter: // it stands for the argument, whatever v holds now
		case p.status == borrowed:
			p.peer = nil
		default:
			p.become(unknown, nil)
		}
	})
	delete(f.cells, v)
	for _, p := range c {
		if p.status == alias && len(f.aliases(p.peer)) == 0 && f.cells[p.peer] != nil {
			f.update(p.peer, func(p *possibility) { p.copied = false })
		}
	}
}

// drop ends the lives of the variables that match. at is what ends them.
func (f *function) drop(at ast.Node, match func(*types.Var) bool) {
	var dying []*types.Var
	for v := range f.cells {
		if match(v) {
			dying = append(dying, v)
		}
	}
	for _, v := range byPosition(dying) {
		if f.loose[v] || f.lax(v) && f.gave[v] {
			if f.cell(v).may(owned, alias) {
				f.abandon(v)
			}
		}
	}
	for _, v := range dying {
		if f.cell(v).may(owned, alias, borrowed, given, stale) {
			f.runDeferred(v)
		}
	}
	// Aliases go first, so that a leak is laid to the variable that was given the count.
	for _, v := range dying {
		if f.cell(v).may(alias) && !f.cell(v).may(owned) {
			f.vacate(v, at)
		}
	}
	for _, v := range dying {
		f.vacate(v, at)
	}
}

// runDeferred releases v on the paths that deferred its release.
func (f *function) runDeferred(v *types.Var) {
	if now := f.cell(v).where(func(p possibility) bool { return p.deferred }); len(now) > 0 {
		rest := f.cell(v).where(func(p possibility) bool { return !p.deferred })
		f.put(v, now)
		f.spend(operand{v: v, expr: f.deferrals[v]}, deferring, given)
		f.put(v, append(rest, possibility{}).merged())
	}
}

// leave ends the lives of the variables that are declared in scope.
func (f *function) leave(scope, at ast.Node) {
	f.drop(at, func(v *types.Var) bool { return within(v.Pos(), scope) })
}

// sweep ends the lives of the temporaries that were made since f.pending had length mark.
func (f *function) sweep(mark int, at ast.Node) {
	for _, v := range f.pending[mark:] {
		if f.cells[v] == nil {
			continue
		}
		if f.loose[v] {
			f.abandon(v)
		}
		f.vacate(v, at)
	}
}
