package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// primitive carries out the library calls whose effect no contract can state.
func (f *function) primitive(s *site) (results []value, ok bool) {
	name, target, args := libraryObject(s.fn), s.recv, s.args
	if recv := s.declared.Recv(); recv != nil {
		if name = s.fn.Name(); f.shapeOf(deref(recv.Type())) != handle {
			name = libraryType(deref(recv.Type())) + "." + name
		}
	} else if len(args) > 0 {
		target, args = args[0], args[1:]
	}
	switch name {
	case "Release", "Close", "Take", "heapobject.Destroy", "heapobject.ReleaseNonatomic", "heapobject.DeallocClassInstance":
		f.release(s, target)
	case "Move":
		return []value{f.move(s, target)}, true
	case "Assign", "heapobject.Assign":
		if len(args) == 0 {
			return nil, false
		}
		isNil := !f.may(args[0], owned, alias, unknown, outer, shared, borrowed)
		f.give(args[0], consuming)
		f.replace(s, target, isNil)
	case "Store", "CopyFrom":
		f.borrow(args[0])
		f.replace(s, target, len(args[0]) == 0)
	case "Get", "heapobject.ProjectBox", "heapobject.Dynamic", "heapobject.MakeBoxUnique":
		f.reach(target)
		return []value{f.opaque(s.CallExpr)}, true
	case "At":
		if len(target) == 1 && s.sig.Results().Len() == 1 { // with a second result, it can say that there is none
			f.reach(target)
		}
		return nil, false
	case "Retain":
		if len(target) == 1 && f.cell(target[0].v).must(immortal) {
			return []value{f.temp(s.CallExpr, 0, s.sig.Results().At(0).Type(), only(immortal, nil))}, true
		}
		return nil, false
	case "heapobject.NewImmortal":
		f.give(target, consuming)
		return []value{f.temp(s.CallExpr, 0, s.sig.Results().At(0).Type(), only(immortal, nil))}, true
	case "IsNil", "Equal", "ID", "Snapshot", "String", "heapobject.Is", "heapobject.Snapshot", "heapobject.IsDeallocating": // which take nil and stale handles
	case "RetainN", "ReleaseN", "heapobject.RetainN", "heapobject.ReleaseN":
		for _, o := range target {
			f.abandon(o.v)
			f.update(o.v, func(p *possibility) { p.become(unknown, nil) })
		}
	case "heapobject.PassUnretained":
		if len(target) == 1 && f.temporary(target[0].v) {
			f.escape(target)
		}
		return nil, false
	default:
		if recv := s.declared.Recv(); recv != nil && is[*types.Pointer](recv.Type()) && isContainer(elem(recv.Type())) {
			f.write(s, target)
			s.recv = nil
		}
		return nil, false
	}
	return f.results(s, false), true
}

// addressed returns the variable that a call changes through target. If target is a
// field or an element instead, the caller can only know that it has been changed.
func (f *function) addressed(s *site, target value) (o operand, ok bool) {
	if len(target) != 1 || !target[0].address {
		return operand{}, false
	}
	o = target[0]
	o.address = false
	promoted := s.declared.Recv() != nil && f.shapeOf(o.v.Type()) != handle
	return o, !promoted && s.mode != token.GO && f.shapeOf(o.v.Type()) < pointer
}

// emptiedThrough records that a call empties what target points to, which is not a variable.
func (f *function) emptiedThrough(s *site, target value, verb verb) {
	for _, o := range target {
		if sel, ok := o.expr.(*ast.SelectorExpr); ok && f.variable(sel.X) != nil {
			if v := f.variable(sel.X); f.shapeOf(v.Type()) == record && f.cell(v).must(borrowed) &&
				!f.did(changed, f.pathOf(sel), func(at ast.Node) bool { return at != s.CallExpr }) {
				if d := (demand{operand{v: v, expr: sel}, verb}); f.cell(v)[0].from == nil || !f.mayTake(f.cell(v)[0].from, d) {
					f.reportBorrowed(d, possibility{})
				}
			}
		}
		if s.mode == token.ILLEGAL && o.address && f.shapeOf(o.v.Type()) == record {
			f.abandon(o.v)
		} else {
			f.escape(value{o})
		}
	}
}

func (f *function) release(s *site, target value) {
	switch o, ok := f.addressed(s, target); {
	case !ok:
		f.emptiedThrough(s, target, releasing)
	case s.mode == token.DEFER:
		f.deferRelease(o)
	default:
		f.spend(o, releasing, released)
		f.assigned(o.expr, nil)
	}
}

func (f *function) move(s *site, target value) value {
	t := s.sig.Results().At(0).Type()
	o, ok := f.addressed(s, target)
	if !ok {
		f.emptiedThrough(s, target, moving)
		return f.temp(s.CallExpr, 0, t, only(owned, s.CallExpr))
	}
	f.use(o, false)
	f.demand(demand{o, moving})
	f.parted(o.v)
	val := f.temp(s.CallExpr, 0, t, f.cell(o.v).each(func(p *possibility) {
		switch p.deferred = false; p.status {
		case outer, shared:
			p.kind, p.at = kind{status: owned}, s.CallExpr
		case owned:
			p.at = s.CallExpr
		case borrowed:
			p.become(unknown, nil)
		case released, moved:
			p.become(empty, nil)
		}
	}))
	f.updateDependents(o.v, func(p *possibility) { p.peer = val[0].v })
	f.update(o.v, func(p *possibility) { p.become(moved, s.CallExpr) })
	f.assigned(o.expr, nil)
	return val
}

// replace releases what target points to, and leaves a new count there unless isNil.
func (f *function) replace(s *site, target value, isNil bool) {
	o, ok := f.addressed(s, target)
	switch {
	case isNil:
		f.release(s, target)
	case !ok:
		f.filledThrough(s, target)
	case f.cell(o.v).must(outer):
		f.filled[o.v] = true
	default:
		gave := f.gave[o.v]
		f.spend(o, releasing, owned)
		if f.update(o.v, func(p *possibility) { p.become(owned, s.CallExpr) }); !gave {
			delete(f.gave, o.v)
		}
		f.assigned(o.expr, nil)
	}
}

// filledThrough records that a call leaves a count where target points.
func (f *function) filledThrough(s *site, target value) {
	for _, o := range target {
		if f.temporary(o.v) {
			o.v = f.cell(o.v)[0].whole
		}
		if o.v != nil {
			f.fill(o.v, s.CallExpr)
		}
	}
}

// write changes a container in place, which needs a count and leaves one.
func (f *function) write(s *site, target value) {
	o, ok := f.addressed(s, target)
	if !ok {
		f.filledThrough(s, target)
		return
	}
	if f.cell(o.v).may(borrowed, alias, given, stale) {
		f.spend(o, writing, owned)
	}
	if len(s.contract.Consumes) == 0 { // it may leave an empty container empty
		f.filled[o.v] = true
		return
	}
	f.fill(o.v, s.CallExpr)
}

// libraryReceiver passes the receiver of a library method that is no primitive.
func (f *function) libraryReceiver(s *site) {
	isSlot := f.shapeOf(deref(s.declared.Recv().Type())) == collection
	switch name := s.fn.Name(); {
	case !isSlot:
		f.borrow(s.recv)
	case len(s.contract.Consumes) > 0 && name != "Swap" && slices.ContainsFunc(s.args, func(val value) bool { return f.may(val, owned) }):
		f.filledThrough(s, s.recv)
	case name != "Load" && name != "Get":
		f.escape(s.recv)
	}
}

// reach checks a call that needs the object of target, and so shows that there is one.
func (f *function) reach(target value) {
	for _, o := range target {
		if f.shapeOf(o.v.Type()) != handle {
			continue
		}
		f.use(o, true)
		if c := f.cell(o.v); len(c) == 2 && c[0].status == owned && c[1].status == unknown && len(c[1].facts) == 1 {
			// It is the result of a call that could fail.
			f.put(o.v, c[:1].each(func(p *possibility) { p.doubt = false }))
		}
	}
}
