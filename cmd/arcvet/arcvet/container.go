package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// piece reads a field, an element, the target of a pointer or the contents of an interface.
func (f *function) piece(e ast.Expr) value {
	f.useViews(e, false)
	whole, t := f.place(e).root, f.typeOf(e)
	if f.shapeOf(t) == plain {
		return nil
	}
	return f.temp(e, 0, t, f.readFrom(e, t, whole))
}

// readFrom returns what a variable of type t holds once it is read from e, a part of whole.
// It is borrowed if its container outlasts the function. A local one may be giving it up.
func (f *function) readFrom(e ast.Expr, t types.Type, whole *types.Var) cell {
	p := f.pathOf(e)
	if f.isVacant(p, e) {
		return only(empty, e)
	}
	k := kind{whole: whole, from: p}
	if p != nil && f.shapeOf(t) < pointer && p.tag != "-" && (len(p.steps) > 0 || types.IsInterface(p.root.Type())) {
		i := slices.Index(f.params, p.root)
		captured := i < 0 && isParameter(p.root) && f.shapeOf(p.root.Type()) >= pointer
		if p.object || p.root.Kind() == types.PackageVar || captured || i >= 0 && !f.inferred && !f.contract.consumes(i-1) {
			k.status, k.peer = borrowed, f.ownerOf(f.views(e))
		}
	}
	return cell{{kind: k, at: e}}
}

// mayTake reports whether d may use the count of a handle that was read at p, because
// the container gives it up.
func (f *function) mayTake(p *path, d demand) bool {
	if p == nil {
		return false
	}
	if n := len(p.steps); n > 0 && p.steps[n-1].index != nil && f.shapeOf(deref(p.steps[n-1].of)) == handle {
		return false // a library container has methods to take things out
	}
	if f.takenOut(p, d) {
		return true
	}
	fromSlice := p.root.Kind() == types.ParamVar && f.shapeOf(p.root.Type()) == collection
	if fromSlice && f.shapeOf(d.v.Type()) == collection {
		return true // the result owns its elements if the argument did
	}
	if p.object || p.tag == "owned" || f.classes.At(deref(p.root.Type())) != nil || d.verb == returning {
		return false
	}
	// A signature cannot say that an interface or a slice hands over what it holds, and
	// to release every element is how a container is closed.
	each := slices.ContainsFunc(p.steps, func(s step) bool { return f.counters[f.variable(s.index)] })
	switch root := p.root.Type(); {
	case f.shapeOf(d.v.Type()) != handle, p.root.Kind() == types.RecvVar && is[*types.Struct](root):
		return true
	case types.IsInterface(root):
		return len(p.steps) == 0 || p.steps[0].index == nil
	case d.verb == releasing, d.verb == deferring:
		decl, _ := f.node.(*ast.FuncDecl)
		return each || decl != nil && isCloser(decl.Name.Name)
	default:
		return each && fromSlice
	}
}

func isParameter(v *types.Var) bool { return v.Kind() == types.ParamVar || v.Kind() == types.RecvVar }

func isCloser(name string) bool { return name == "Release" || name == "Close" }

// takenOut reports whether the function changes the container of p after it reads p.
func (f *function) takenOut(p *path, d demand) bool {
	inLoop := func(at ast.Node) bool {
		return slices.ContainsFunc(f.targets, func(t *target) bool { return t.body != nil && within(at.Pos(), t.body) })
	}
	unlinked := slices.ContainsFunc(p.steps, func(s step) bool { return f.relinked.At(s.of) != nil })
	return unlinked || f.did(changed, p, func(at ast.Node) bool {
		if d.verb == returning {
			return at.End() > p.since && at.Pos() < d.expr.Pos()
		}
		if s, ok := at.(*ast.AssignStmt); ok && len(s.Rhs) == 1 && s.Rhs[0] == d.expr && len(p.steps) > 0 && is[*types.Map](p.steps[len(p.steps)-1].of) {
			return false // to copy an entry to another key leaves it in the map
		}
		return at.End() > p.since || inLoop(at)
	})
}

// overwrite handles an assignment to the place p of type t, or its deletion from a map.
func (f *function) overwrite(p *path, t types.Type, at ast.Node) {
	f.mark(changed, p, at)
	if p == nil || !f.checking {
		return
	}
	f.changes = f.changes || f.shapeOf(t) != plain || t != nil && types.IsInterface(t)
	if f.shapeOf(t) == collection {
		t = elem(t)
	}
	if t != nil && is[*types.Pointer](t) && f.shapeOf(t) == pointer {
		if f.relinked.Set(t, true) == nil { // the struct that it pointed to may have left its list or map
			f.marked++
		}
	}
	for v, c := range f.cells {
		old, ok := c.find(full, borrowed)
		if ok && f.encloses(p, old.from) && len(p.steps) == len(old.from.steps) && f.isStillFull(v, old, at) {
			f.reportf(at, "this drops a handle that is in use since line %d, and still owns a count; "+
				"Release or Move it first, or call Assign", f.line(old.at))
		}
	}
	f.forgetPlace(p, full, vacant)
}

// isStillFull reports whether the handle that v saw in a place is sure to own a count there at the write.
func (f *function) isStillFull(v *types.Var, seen possibility, write ast.Node) bool {
	again := seen.at == write // on the next turn of a loop
	earlier := func(n ast.Node) bool { return again || n.Pos() < write.End() }
	between := func(n ast.Node) bool {
		return n != write && n != seen.at && earlier(n) && (again || n.End() > seen.at.Pos())
	}
	if f.did(changed, seen.from, between) || f.did(spent, seen.from, earlier) {
		return false
	}
	if _, deletes := write.(*ast.CallExpr); deletes && seen.from.tag != "owned" &&
		len(f.marks[markKey{spent, seen.from.root}])+len(f.contract.Consumes) > 0 {
		return false // the map may be an index of handles that are released through another
	}
	if f.cell(v).must(borrowed) {
		return f.shapeOf(v.Type()) == handle && within(v.Pos(), f.node) && seen.at.End() < write.Pos()
	}
	return f.cell(v).must(full) || again && f.everyTurn[write]
}

// isVacant reports whether IsNil has shown that there is no handle at p, which e reads.
func (f *function) isVacant(p *path, e ast.Expr) bool {
	for _, c := range f.cells {
		if seen := c[0]; c.must(vacant) && seen.from.covers(p) && (f.encloses(seen.from, p) || text(seen.at.(ast.Expr)) == text(e)) &&
			len(p.steps) == len(seen.from.steps) && !f.did(changed, p, func(n ast.Node) bool { return n.Pos() > seen.at.Pos() && n.End() < e.Pos() }) {
			return true
		}
	}
	return false
}

// notePlace records that the place p is full or vacant.
func (f *function) notePlace(s status, p *path, at ast.Node) {
	if p != nil && len(p.steps) > 0 && p.tag != "-" {
		f.forgetPlace(p, s)
		f.put(f.auxiliary(p, f.body.Pos()), cell{{kind: kind{status: s, from: p}, at: at}})
	}
}

func (f *function) forgetPlace(p *path, statuses ...status) {
	for v, c := range f.cells {
		if slices.ContainsFunc(c, func(q possibility) bool { return slices.Contains(statuses, q.status) && p.covers(q.from) }) {
			delete(f.cells, v)
		}
	}
}

// touch records what a call does to the containers among its operands.
func (f *function) touch(s *site) {
	for i, e := range s.exprs {
		p, t := f.pathOf(e), f.info.TypeOf(e)
		switch {
		case p == nil && s.library && s.fn.Name() == "Copy":
			for _, inside := range f.views(e) {
				f.mark(retained, &path{root: inside.peer}, e)
			}
		case p == nil, i == 0 && s.fn == nil, s.prints(), s.fn != nil && isReader(s.fn), s.contract.consumes(i - 1):
		case !s.library && f.shapeOf(t) == handle:
			if s.mode != token.GO && (s.isDynamic() || slices.Contains(s.contract.Retains, i)) {
				f.mark(retained, p, e)
			}
			if s.fn == nil { // a function value has no doc comment to say that it consumes
				f.mark(spent, p, f.body)
			}
		case s.library && (f.shapeOf(deref(t)) == handle || f.shapeOf(deref(t)) == record):
			f.touchHandle(s, i, p)
		case is[*types.Basic](t), i == 0 && strings.HasSuffix(strings.ToLower(s.fn.Name()), "lock"):
		case s.summary == nil || s.summary.changes:
			f.changes = f.changes || s.summary != nil || f.shapeOf(t) != plain || i == 0 && len(s.Args) > 0 // as in list.Remove(e)
			f.mark(changed, p, s.CallExpr)
		}
	}
}

// touchHandle is touch for a call of the library on operand i, which lies at p.
func (f *function) touchHandle(s *site, i int, p *path) {
	name, t := s.fn.Name(), f.info.TypeOf(s.exprs[i])
	writes := i > 0 && is[*types.Pointer](t) || i == 0 && is[*types.Pointer](s.declared.Recv().Type())
	inPlace := writes && (len(p.steps) > 0 && f.variable(s.exprs[i]) == nil || is[*types.Pointer](t))
	if f.forgetPlace(p, full); writes {
		f.forgetPlace(p, vacant)
	}
	switch {
	case name == "Get":
		f.notePlace(full, p, s.CallExpr)
	case i == 0 && (name == "Set" || name == "Remove"):
		f.releaseAt(p.then(step{index: s.Args[0]}, s.CallExpr), s)
	case inPlace && (isCloser(name) || name == "Assign" || name == "Destroy"):
		f.releaseAt(p, s)
		if name != "Assign" {
			f.mark(spent, p, s.CallExpr)
		}
	case name == "Equal": // which may show that there is none
		f.mark(spent, p, s.CallExpr)
	case name == "RetainN", !writes && !s.contract.Borrowed && libraryName(s.fn.Pkg()) != "weak" && f.returnsCount(s.sig):
		f.mark(retained, p, s.exprs[i])
	}
	f.changes = f.changes || inPlace
	if name == "Move" && inPlace || writes && isContainer(deref(t)) && name != "Set" && name != "Append" && !isCloser(name) {
		f.mark(changed, p, s.CallExpr)
	}
}

func (f *function) returnsCount(sig *types.Signature) bool {
	return sig.Results().Len() > 0 &&
		(f.shapeOf(sig.Results().At(0).Type()) != plain || libraryType(sig.Results().At(0).Type()) == "heapobject.Unmanaged")
}

// releaseAt outdates what was borrowed from the place p, whose handle the call gives up.
func (f *function) releaseAt(p *path, s *site) {
	f.updateAll(func(q possibility) bool {
		return s.mode == token.ILLEGAL && (q.status == borrowed || q.status == view) && f.encloses(p, q.from) && !f.isRetained(q, s.End()) &&
			!f.did(changed, q.from, func(at ast.Node) bool { return at.End() > q.from.since && at.End() < s.End() })
	}, func(q *possibility) {
		if s.fn.Name() == "Remove" {
			q.peer = f.local(s.CallExpr, 0, s.sig.Results().At(0).Type())
		} else {
			f.outdate(q, releasing, s.CallExpr)
		}
	})
	if s.fn.Name() == "Assign" && len(s.args) == 1 && f.may(s.args[0], owned) {
		f.notePlace(full, p, s.CallExpr)
	}
}

// isRetained reports whether what p depends on gets another count before pos.
func (f *function) isRetained(p possibility, pos token.Pos) bool {
	before := func(at ast.Node) bool { return at.Pos() < pos }
	if v := f.receiverOf(f.definition[p.peer], "Retain"); v != nil && f.cell(v).must(borrowed) && isParameter(v) {
		return true // the caller has one
	}
	return f.did(retained, p.from, before) || p.peer != nil && f.did(retained, &path{root: p.peer}, before)
}
