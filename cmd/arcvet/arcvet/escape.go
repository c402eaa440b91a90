package arcvet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An escape is a place where views leave the statement that they are in.
type escape struct {
	at       ast.Expr
	route    verb
	to       int  // the result that is returned, or the operand that is stored into, or -1
	detached bool // nothing can wait for the goroutine, or stop the timer
}

// A flow tells a function's callers that one of its operands escapes. The receiver is operand 0.
type flow struct {
	From, To       int
	Route          verb
	Memory         memory
	Held, Detached bool
	Field          string
}

// apply returns the views that escape when the operand has the views c.
func (w flow) apply(c cell) cell {
	if w.Memory != parameter {
		c = c.interior()
	}
	return c.each(func(p *possibility) {
		if w.Memory == fragile {
			p.memory = fragile
		}
		if w.Held || p.memory == ordinary {
			p.held, p.field = true, w.Field
		}
	})
}

// flowsOf returns the flows of the function that call reaches.
func (f *function) flowsOf(call *ast.CallExpr, fn *types.Func) []flow {
	last := len(call.Args)
	switch {
	case fn == nil:
		return nil
	case fn.Name() == "AfterFunc":
		return []flow{{From: last, Route: timed, Memory: parameter, Detached: f.discarded == call}}
	case (fn.Name() == "Go" || fn.Name() == "TryGo") && f.decls[fn.Origin()] == nil:
		return []flow{{From: last, Route: started, Memory: parameter}}
	case inPackage(fn, "net/http") && strings.HasPrefix(fn.Name(), "NewRequest"):
		return []flow{{From: last, Route: returning, Memory: parameter, Held: true, Field: "Body"}}
	case inPackage(fn, "sync", "sync/atomic", "container/list") && (strings.HasSuffix(fn.Name(), "Store") || strings.HasPrefix(fn.Name(), "Pu")),
		libraryName(fn.Pkg()) != "" && f.methodOf(call) != nil && f.contractOf(fn).consumes(last-1):
		return []flow{{From: last, Route: storing, Memory: parameter}}
	}
	if decl := f.decls[fn.Origin()]; decl != nil {
		f.declared(decl)
	}
	return f.contractOf(fn).Flows
}

// passViews lets the views in the operands of a call escape, once it has been evaluated.
func (f *function) passViews(s *site) {
	for i, e := range s.exprs {
		c := f.operandViews(s.CallExpr, i)
		if e == nil {
			e, c = s.Fun, f.views(s.Fun)
		}
		weakens := s.contract.Weakens || s.library && i > 0 && (libraryName(s.fn.Pkg()) == "weak" || s.fn.Name() == "PassUnretained")
		if s.isDynamic() || weakens {
			f.noteExposed(c)
		}
		if weakens && slices.ContainsFunc(c, func(p possibility) bool { return p.memory == handleCopy && p.peer != nil && isParameter(p.peer) }) {
			f.contract.Weakens = true
		}
		switch {
		case len(c) == 0, s.library && s.mode != token.ILLEGAL:
		case s.mode == token.GO:
			f.escapeViews(c, escape{at: e, route: started, detached: !s.isDynamic() && !s.contract.Signals})
		case s.mode == token.DEFER:
			f.escapeViews(c, escape{at: e, route: delayed})
		default:
			for _, w := range f.flowsOf(s.CallExpr, s.fn) {
				if w.From == i && w.Route == storing && w.To >= 0 && w.To < len(s.exprs) {
					f.storeViews(f.pathOf(s.exprs[w.To]), hidden, w.apply(c), e, s.CallExpr)
				} else if w.From == i && w.Route != returning {
					f.escapeViews(w.apply(c), escape{e, w.Route, -1, w.Detached})
				}
			}
		}
	}
}

// assignViews puts the views c, which source has, in the target of the statement at.
func (f *function) assignViews(target ast.Expr, c cell, source ast.Expr, at ast.Node) {
	switch v := f.variable(target); {
	case v != nil && within(v.Pos(), f.node):
		f.setViews(v, c)
	case v != nil:
		f.escapeViews(c, escape{at: source, route: storing, to: -1})
	case canPoint(f.info.TypeOf(target)):
		f.storeViews(f.pathOf(target), "", c, source, at)
	}
	if e, ok := target.(*ast.IndexExpr); ok && is[*types.Map](f.info.TypeOf(e.X)) && isString(f.info.TypeOf(e.Index)) {
		f.storeViews(f.pathOf(e.X), hidden, f.views(e.Index), e.Index, at)
	}
}

func (f *function) setViews(v *types.Var, c cell) {
	c = f.live(c).where(func(p possibility) bool { return p.memory != handleCopy || is[*types.Signature](v.Type()) })
	if len(c) == 0 || f.loose[f.auxiliaries[v]] {
		delete(f.cells, f.auxiliaries[v])
		return
	}
	f.put(f.auxiliary(v, v.Pos()), c.merged())
	f.lastUse[f.auxiliaries[v]] = f.lastUse[v]
}

// storeViews puts the views c in the place p, which is not a local variable, or in a field of it.
func (f *function) storeViews(p *path, field string, c cell, source ast.Expr, at ast.Node) {
	if p == nil {
		return
	}
	// An object may point into itself, and a struct into the objects that it holds.
	c = c.where(func(q possibility) bool { return q.peer != p.root && (q.from == nil || q.from.root != p.root) })
	to := slices.Index(f.params, p.root)
	if !within(p.root.Pos(), f.node) || to >= 0 && (!is[*types.Struct](p.root.Type()) || len(p.steps) > 1) {
		if f.noteExposed(c); !f.did(changed, p, func(n ast.Node) bool { return n.Pos() >= at.End() }) {
			f.escapeViews(c, escape{at: source, route: storing, to: to})
		}
		return
	}
	old, replaces := f.viewsIn(p.root), len(c) == 0 && field != hidden
	if len(p.steps) > 0 {
		field = nameOf(p.steps[0].field)
	}
	if replaces && slices.ContainsFunc(old, func(q possibility) bool { return q.held && (q.field == field || q.field == "") }) {
		f.loose[f.auxiliaries[p.root]] = true // a copy may be replacing the view
	}
	f.setViews(p.root, append(old, c.heldIn(field)...))
}

// live returns the views in c whose handles the function has not handed on.
func (f *function) live(c cell) cell {
	return c.where(func(p possibility) bool {
		return p.peer == nil || p.status == stale || slices.Contains(f.params, p.peer) && f.shapeOf(p.peer.Type()) != handle ||
			f.cell(p.peer).may(owned, outer, borrowed)
	})
}

// noteExposed records that other code may rely on the handles of c, so no fix may release them.
func (f *function) noteExposed(c cell) {
	for _, p := range c {
		if p.peer != nil && f.shapeOf(p.peer.Type()) == handle {
			f.exposed[p.peer] = true
		}
	}
}

// escapeViews keeps the views c in the state, so that the release of their handles finds them.
func (f *function) escapeViews(c cell, e escape) {
	f.noteExposed(c.where(func(p possibility) bool { return p.memory != handleCopy || e.route == started }))
	if len(c) > 0 && f.escapes[e] == nil {
		f.escapes[e] = &e
	}
	c = f.live(c).where(e.endangers).each(func(p *possibility) { p.escape = f.escapes[e] })
	if p, ok := c.find(stale); ok && p.memory == fragile {
		f.reportf(e.at, "%s is %s after its handle was released at line %d; copy what is needed first", text(e.at), e.route, f.line(p.at))
	}
	if c = c.where(func(p possibility) bool { return p.status == view }); len(c) > 0 {
		f.put(f.auxiliary(e, f.body.Pos()), c)
	}
}

// endangers reports whether it matters that the view p escapes. A copy of a handle that
// is returned, stored or sent is a question of who owns its count.
func (e escape) endangers(p possibility) bool {
	if p.memory == handleCopy {
		return e.route == started || e.route == timed || e.route == delayed && !p.held
	}
	return p.memory != ordinary && (p.memory < parameter || e.route != delayed)
}

// outlived checks the escaped view p when by gives up the count of its handle.
func (f *function) outlived(p possibility, verb verb, by ast.Expr) {
	e := p.escape
	switch released := verb == releasing || verb == deferring; {
	case p.doubt, p.memory >= parameter, !released && (!e.detached || p.memory != fragile):
	case p.memory != handleVariable && f.isRetained(p, f.node.End()):
	case p.memory == fragile && e.canWait() && e.route != sending && f.deinitWaits(p.peer):
	case e.route == delayed && f.deferrals[p.peer] != nil && within(f.deferrals[p.peer].Pos(), e.at): // it is the release
	case verb == deferring && e.route == delayed && by.Pos() < e.at.End(): // deferred calls run in reverse
	case verb == deferring && e.canWait() && (f.deferredWait > by.Pos() || !f.returning && f.lastWait > e.at.Pos()):
	case verb == deferring:
		f.reportEscape(p, "is valid only until the deferred Release of "+text(by))
	case released:
		f.reportEscape(p, fmt.Sprint("is valid only until the release at line ", f.line(by)))
	default:
		f.reportEscape(p, "nothing makes the next owner of "+text(by)+" wait for that")
	}
}

func (e *escape) canWait() bool {
	return e != nil && (e.route == sending || e.route == started || e.route == timed)
}

// leaveViews handles the escapes that remain when the function returns. Those of its
// parameters are for its callers to judge, unless no caller could do anything about them.
func (f *function) leaveViews() {
	for _, c := range f.cells {
		for _, p := range c {
			e, from := p.escape, slices.Index(f.params, p.peer)
			if e == nil || p.status != view || p.peer == nil || from < 0 || e.route == delayed || e.canWait() && f.deferredWait.IsValid() {
				continue
			}
			isHandle := f.shapeOf(p.peer.Type()) == handle
			switch w := (flow{from, e.to, e.route, p.memory, p.held, e.detached, p.field}); {
			case p.doubt, f.isRetained(p, f.node.End()) && p.memory != handleVariable:
			case f.callback && p.memory == fragile:
				f.reportEscape(p, "is valid only until the callback returns")
			case e.detached && isHandle:
				if f.cell(p.peer).must(borrowed) && (p.memory != fragile || !f.deinitWaits(p.peer)) {
					f.reportEscape(p, p.peer.Name()+" is borrowed only until the function returns")
				}
			case p.memory >= fragile && !slices.Contains(f.contract.Flows, w):
				f.contract.Flows = append(f.contract.Flows, w)
			}
		}
	}
}
