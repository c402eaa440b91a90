package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An operand is a variable that an expression reads, or the temporary that holds its result.
type operand struct {
	v       *types.Var
	expr    ast.Expr
	address bool // the expression is &v
}

// A value lists the operands that an expression is made of: one for a handle, any
// number for a composite literal, and none for what is not followed.
type value []operand

type tempKey struct {
	expr  ast.Expr
	index int
}

// local returns the nameless variable for a result of e.
func (f *function) local(e ast.Expr, index int, t types.Type) *types.Var {
	key := tempKey{e, index}
	if f.temps[key] == nil {
		f.temps[key] = types.NewVar(e.Pos(), f.pass.Pkg, "", t)
		f.sources[f.temps[key]] = e
	}
	return f.temps[key]
}

// temp returns a value that lasts until the end of the statement.
func (f *function) temp(e ast.Expr, index int, t types.Type, c cell) value {
	v := f.local(e, index, t)
	f.put(v, c)
	f.pending = append(f.pending, v)
	return value{{v: v, expr: e}}
}

// auxiliary returns the nameless variable that keeps the state of something else: the
// views in a variable, an escape, or a full place. It ends with the scope around pos.
func (f *function) auxiliary(key any, pos token.Pos) *types.Var {
	if f.auxiliaries[key] == nil {
		f.auxiliaries[key] = types.NewVar(pos, f.pass.Pkg, "", types.Typ[types.Invalid])
	}
	return f.auxiliaries[key]
}

func (f *function) temporary(v *types.Var) bool { return f.sources[v] != nil }

func (f *function) may(val value, statuses ...status) bool {
	return slices.ContainsFunc(val, func(o operand) bool { return f.cell(o.v).may(statuses...) })
}

// lax reports whether v may own many counts or none, so that only its never being
// emptied is a sure mistake.
func (f *function) lax(v *types.Var) bool {
	return f.shapeOf(v.Type()) >= pointer || f.fickle[v]
}

// parted records that what v holds may be released or handed on.
func (f *function) parted(v *types.Var) {
	f.gave[v] = true
	for _, p := range f.cell(v) {
		f.partedWith(p.whole)
		if p.from != nil && f.shapeOf(v.Type()) < pointer {
			f.changes = true
			f.mark(spent, p.from, p.at)
		}
	}
}

// partedWith is parted for something that was read from whole.
func (f *function) partedWith(whole *types.Var) {
	if whole == nil || f.loose[whole] {
		return
	}
	f.gave[whole] = true
	if f.shapeOf(whole.Type()) != handle {
		f.loose[whole] = true
		for origin := range f.origins[whole] {
			f.partedWith(origin)
		}
	}
}

// A verb is a way to use up a count, or a route by which a view escapes.
type verb string

const (
	releasing verb = "released"
	deferring verb = "released by a deferred call"
	moving    verb = "moved"
	writing   verb = "written"
	storing   verb = "stored"
	sending   verb = "sent"
	returning verb = "returned"
	consuming verb = "consumed"
	started   verb = "used by a goroutine"
	timed     verb = "used by a timer"
	delayed   verb = "used by a deferred call"
)

// A demand is an operation that needs its operand to own a count.
type demand struct {
	operand
	verb verb
}

// spend takes the count of an operand, which is left with the status after.
func (f *function) spend(o operand, verb verb, after status) {
	f.demand(demand{o, verb})
	f.parted(o.v)
	others := given
	if verb == releasing {
		others = stale
	}
	outdate := func(p *possibility) {
		if after != owned || p.memory != handleVariable { // a closure sees the variable's new handle
			f.outdate(p, verb, o.expr)
		}
	}
	c := f.cell(o.v)
	if f.shapeOf(o.v.Type()) == handle && c.ambiguous() {
		f.abandon(o.v)
		c = f.cell(o.v)
	}
	f.update(o.v, func(p *possibility) {
		if p.status != empty && (after != given || p.status == owned || p.status == alias || p.status == outer) {
			p.become(after, o.expr)
		}
	})
	if c.may(owned, outer) {
		f.updateDependents(o.v, outdate)
	}
	for _, p := range c {
		if p.status == alias {
			f.updateDependents(p.peer, outdate)
			f.updateCopied(p.peer, func(p *possibility) { p.become(others, o.expr) })
		}
	}
}

// outdate changes p, which depends on a count that by gives up.
func (f *function) outdate(p *possibility, verb verb, by ast.Expr) {
	switch {
	case p.escape != nil:
		f.outlived(*p, verb, by)
		p.become(unknown, nil)
	case p.status == alias && verb != releasing:
		p.become(given, by)
	case p.status == view && (verb != releasing || f.isRetained(*p, by.End())):
		p.become(unknown, nil)
	case p.status == view:
		p.status, p.peer, p.from, p.at = stale, nil, nil, by
	case verb == releasing:
		p.become(stale, by)
	default:
		p.peer = nil
	}
}

// updateCopied changes the possibilities in which v has an alias.
func (f *function) updateCopied(v *types.Var, change func(*possibility)) {
	f.gave[v] = true
	f.update(v, func(p *possibility) {
		if p.copied {
			change(p)
		}
	})
}

// give hands the counts of val to a new owner.
func (f *function) give(val value, verb verb) {
	for _, o := range val {
		shape := f.shapeOf(o.v.Type())
		if o.address || shape == collection && verb != returning {
			f.escape(value{o})
			continue
		}
		if shape >= pointer { // which may be handed on any number of times
			if f.cell(o.v).may(borrowed) {
				f.demand(demand{o, verb})
			}
			f.escape(value{o})
			continue
		}
		f.use(o, false)
		f.spread[o.v] = true
		f.spend(o, verb, given)
	}
}

// borrow lends val to a call.
func (f *function) borrow(val value) {
	for _, o := range val {
		if !o.address {
			f.use(o, false)
		}
	}
}

// escape stops following val, which has gone where its counts may be taken over or not.
func (f *function) escape(val value) {
	for _, o := range val {
		if o.address {
			f.expose(o.v, true, false, o.expr)
		} else {
			f.use(o, false)
			f.abandon(o.v)
		}
	}
}

// abandon stops following the count in v, through v and its aliases.
func (f *function) abandon(v *types.Var) {
	f.parted(v)
	f.spread[v] = true
	forget := func(p *possibility) {
		if p.status == owned || p.status == alias {
			p.become(unknown, nil)
		}
	}
	for _, p := range f.cell(v) {
		if p.status == alias {
			f.updateCopied(p.peer, forget)
			f.updateDependents(p.peer, forget)
		}
	}
	f.updateDependents(v, forget)
	f.update(v, forget)
}

// expose lets other code reach the variable v, to empty it or only to fill it.
func (f *function) expose(v *types.Var, empties, fills bool, at ast.Node) {
	switch {
	case empties:
		f.abandon(v)
		f.updateDependents(v, func(p *possibility) { p.become(unknown, nil) })
		f.put(v, only(shared, nil))
	case fills:
		f.fickle[v] = true
		f.fill(v, at)
	}
}

// fill makes v an owner if it was nil.
func (f *function) fill(v *types.Var, at ast.Node) {
	f.filled[v] = true
	f.update(v, func(p *possibility) {
		if p.status == empty || p.status == released || p.status == moved {
			p.become(owned, at)
		}
	})
}

// deferRelease records that o is released when the function ends.
func (f *function) deferRelease(o operand) {
	f.parted(o.v)
	f.deferrals[o.v] = o.expr
	if f.cell(o.v).may(outer) {
		f.demand(demand{o, releasing})
	}
	f.update(o.v, func(p *possibility) { p.deferred = true })
}
