package arcvet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A path names a field or an element by the steps that lead to it from a variable.
// It sees through local variables that are assigned once, so that after
// "c := r.Get()", c.next and r.Get().next have the same path.
type path struct {
	root   *types.Var
	steps  []step
	since  token.Pos // where the first step is read
	object bool      // it leads into an object or a library container, which owns its handles
	tag    string    // the last arc tag on the way
}

// A step selects a field, an element or, if it has neither field nor index, a handle's object.
type step struct {
	of    types.Type
	field *types.Var
	index ast.Expr
}

// pathOf returns the path of e, or nil if e is not reached from a variable.
func (f *function) pathOf(e ast.Expr) *path {
	p, ok := f.paths[e]
	if !ok {
		f.paths[e] = nil // for a variable that is defined by itself
		p = f.findPath(ast.Unparen(e))
		f.paths[e] = p
	}
	return p
}

func (f *function) findPath(e ast.Expr) *path {
	switch e := e.(type) {
	case *ast.Ident:
		v, ok := f.info.ObjectOf(e).(*types.Var)
		if !ok {
			return nil
		}
		if p := f.pathOf(f.definition[v]); p != nil {
			return p
		}
		return &path{root: v}
	case *ast.SelectorExpr:
		sel := f.info.Selections[e]
		if sel == nil || sel.Kind() != types.FieldVal {
			return f.pathOf(e.Sel)
		}
		p := f.pathOf(e.X)
		for s, tag := range fieldsOf(sel.Recv(), sel.Index()) {
			if p = p.then(s, e); p != nil && tag != "" && p.tag != "-" {
				p.tag = tag
			}
		}
		return p
	case *ast.IndexExpr:
		return f.pathOf(e.X).then(step{of: f.info.TypeOf(e.X), index: e.Index}, e)
	case *ast.SliceExpr:
		if e.Low == nil {
			return f.pathOf(e.X)
		}
	case *ast.StarExpr:
		return f.pathOf(e.X)
	case *ast.TypeAssertExpr:
		return f.pathOf(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return f.pathOf(e.X)
		}
	case *ast.CallExpr:
		return f.pathOfCall(e)
	}
	return nil
}

// pathOfCall follows the methods that return a part of their receiver, and leave it there.
func (f *function) pathOfCall(call *ast.CallExpr) *path {
	fn, sel := f.resolve(call).fn, f.methodOf(call)
	if fn == nil || sel == nil {
		return nil
	}
	s := step{of: f.info.TypeOf(sel.X), index: call}
	if len(call.Args) > 0 {
		s.index = call.Args[0]
	}
	switch owner := f.shapeOf(deref(s.of)) == handle; {
	case isReader(fn) && inPackage(fn, "context"): // which never gives a value up
		return &path{root: f.auxiliary(call, call.Pos()), steps: []step{s}, object: true}
	case owner && fn.Name() == "Get":
		s.index = nil
	case !isReader(fn) && (!owner || !f.contractOf(fn).Borrowed):
		return nil
	}
	p := f.pathOf(sel.X).then(s, call)
	if p != nil && !isReader(fn) {
		p.object = true
	}
	return p
}

// isReader reports whether fn looks into one of the standard library's containers.
func isReader(fn *types.Func) bool {
	return inPackage(fn, "context", "sync", "sync/atomic", "container/list") &&
		slices.Contains([]string{"Value", "Load", "Front", "Back"}, fn.Name())
}

// then returns p and one more step, which the expression at takes.
func (p *path) then(s step, at ast.Expr) *path {
	if p == nil {
		return nil
	}
	longer := *p
	longer.steps = append(slices.Clip(p.steps), s)
	if !p.since.IsValid() && (s.field != nil || s.index != nil) {
		longer.since = at.Pos()
	}
	return &longer
}

// covers reports whether q may be p, or a part of p. Any two indexes may be equal.
func (p *path) covers(q *path) bool {
	return p != nil && q != nil && p.root == q.root && len(p.steps) <= len(q.steps) &&
		slices.EqualFunc(p.steps, q.steps[:len(p.steps)], func(a, b step) bool { return a.field == b.field })
}

// encloses reports whether q is sure to be p, or a part of p.
func (f *function) encloses(p, q *path) bool {
	return p.covers(q) && slices.EqualFunc(p.steps, q.steps[:len(p.steps)], func(a, b step) bool {
		if x, y := f.info.Types[a.index].Value, f.info.Types[b.index].Value; x != nil && y != nil {
			return x.Kind() == y.Kind() && constant.Compare(x, token.EQL, y)
		}
		return a.index == nil || f.variable(a.index) != nil && f.variable(a.index) == f.variable(b.index)
	})
}

// dependsOn reports whether an assignment to v makes p lead somewhere else.
func (f *function) dependsOn(p *path, v *types.Var) bool {
	return p != nil && (p.root == v || slices.ContainsFunc(p.steps, func(s step) bool { return f.variable(s.index) == v }))
}

// An action is something that a function does to a path, on any of its branches.
type action uint8

const (
	changed  action = iota // it assigns to it, deletes it, or lets a call change it
	spent                  // it releases or hands on a handle that it read there
	retained               // it adds a count
)

// A mark records one action.
type mark struct {
	*path
	at, in   ast.Node // where it is, and in which function or literal
	deferred bool
}

type markKey struct {
	action
	root *types.Var
}

// mark records an action on p. The next round knows of it from the start.
func (f *function) mark(a action, p *path, at ast.Node) {
	if p == nil || p.root == nil || !f.checking {
		return
	}
	key := markKey{a, p.root}
	if !slices.ContainsFunc(f.marks[key], func(m mark) bool { return m.at == at && m.covers(p) }) {
		f.marks[key] = append(f.marks[key], mark{p, at, f.node, f.mode == token.DEFER})
		f.marked++
	}
}

// did reports whether the function acts on p, or on what holds p, at a place that matches.
// Any place does if the action is deferred, or in another function literal.
func (f *function) did(a action, p *path, match func(at ast.Node) bool) bool {
	return p != nil && slices.ContainsFunc(f.marks[markKey{a, p.root}], func(m mark) bool {
		return m.covers(p) && (a != retained || f.encloses(m.path, p)) && (m.deferred || m.in != f.node || match(m.at))
	})
}
