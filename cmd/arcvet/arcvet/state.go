package arcvet

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// A status says what a variable holds on some path. This table gives the status after
// each operation, where "!" is a report and a blank is no change:
//
//	status     Get    Release    Move    hand on    scope ends    peer is released
//	owned             released   moved   given      ! leak
//	alias             released   moved   given                    stale
//	borrowed          !          !       !                        stale
//	given             !          moved   !
//	stale      !      !          !       !
//	released   !                 moved   !
//	moved      !      released           !
//	empty                        moved
//	view                                                          stale, or ! if it has escaped
//
// To hand on is to return, store, send or consume. An alias that is released leaves its
// peer stale, and one that is handed on leaves it given. Nothing is reported for the
// statuses that the table leaves out.
type status uint8

const (
	unknown  status = iota // it came from somewhere that is not followed
	outer                  // whatever the enclosing function or the caller put there
	shared                 // other code may change the variable at any time
	immortal               // may be released or not
	empty                  // nil
	released               // nil, because of a Release
	moved                  // nil, because of a Move
	owned                  // a count
	borrowed               // someone else's count: the caller's, or that of the container at from
	alias                  // a copy of peer, which owns the count
	given                  // a count that has been handed on
	view                   // something that is valid only while peer has its count
	stale                  // an alias, view or borrowed handle whose count has been released
	full                   // not a variable: the field or element at from holds a count
	vacant                 // not a variable: the field or element at from is nil
)

// A kind is what tells the possibilities of one variable apart.
type kind struct {
	status   status
	deferred bool       // a deferred call releases the variable
	copied   bool       // it is owned, and has an alias
	doubt    bool       // the path may be impossible, so nothing is reported for it
	peer     *types.Var // see status
	whole    *types.Var // the variable that this was read from
	from     *path      // the place that this, or the handle of this view, was read from

	// The rest describes a view.
	memory memory
	held   bool    // the value is not the view itself, but holds it
	field  string  // the field that holds it; "" for an element, or if that is not known
	escape *escape // where the view has gone, if it has left the function's variables
}

// A possibility is what a variable holds on the paths where facts are true.
type possibility struct {
	kind
	at    ast.Node // what gave it its status
	facts facts
}

// A cell lists the possibilities of a variable. It is never changed in place.
type cell []possibility

// maxPossibilities bounds a cell, beyond which the variable is no longer followed.
const maxPossibilities = 16

func only(s status, at ast.Node) cell { return cell{{kind: kind{status: s}, at: at}} }

// find returns a possibility that is not in doubt, and has one of the statuses.
func (c cell) find(statuses ...status) (possibility, bool) {
	for _, p := range c {
		if !p.doubt && slices.Contains(statuses, p.status) {
			return p, true
		}
	}
	return possibility{}, false
}

func (c cell) may(statuses ...status) bool {
	return slices.ContainsFunc(c, func(p possibility) bool { return slices.Contains(statuses, p.status) })
}

func (c cell) must(statuses ...status) bool {
	return !slices.ContainsFunc(c, func(p possibility) bool { return !slices.Contains(statuses, p.status) })
}

// where returns a copy of the possibilities that match.
func (c cell) where(match func(possibility) bool) cell {
	return slices.DeleteFunc(slices.Clone(c), func(p possibility) bool { return !match(p) })
}

// ambiguous reports whether c may be an alias of more than one variable.
func (c cell) ambiguous() bool {
	i := slices.IndexFunc(c, func(p possibility) bool { return p.status == alias })
	return i >= 0 && slices.ContainsFunc(c, func(p possibility) bool { return p.status == alias && p.peer != c[i].peer })
}

func (c cell) isDeferred() bool {
	return !slices.ContainsFunc(c, func(p possibility) bool { return !p.deferred })
}

// each returns c with change applied to every possibility.
func (c cell) each(change func(p *possibility)) cell {
	if len(c) == 0 {
		return nil
	}
	c = slices.Clone(c)
	for i := range c {
		change(&c[i])
	}
	return c.merged()
}

// without returns c less the possibilities that have been ruled out.
func (c cell) without(ruledOut func(possibility) bool) cell {
	if rest := slices.DeleteFunc(slices.Clone(c), ruledOut); len(rest) > 0 {
		return rest.merged()
	}
	return c.each(func(p *possibility) { p.become(unknown, nil) })
}

// merged returns c with one possibility of each kind.
func (c cell) merged() cell {
	out := make(cell, 0, len(c))
	for _, p := range c {
		if i := slices.IndexFunc(out, func(q possibility) bool { return q.kind == p.kind }); i >= 0 {
			out[i].facts = out[i].facts.or(p.facts)
		} else {
			out = append(out, p)
		}
	}
	if len(out) > maxPossibilities {
		return only(shared, nil)
	}
	if len(out) == 1 {
		out[0].facts = nil
	}
	return out
}

func (c cell) equal(d cell) bool {
	return slices.EqualFunc(c, d, func(p, q possibility) bool { return p.kind == q.kind && slices.Equal(p.facts, q.facts) })
}

// become gives p a status that involves no other variable.
func (p *possibility) become(s status, at ast.Node) {
	if p.status != shared {
		p.kind, p.at = kind{status: s, deferred: p.deferred, doubt: p.doubt && s != unknown}, at
	}
}

// A state describes every path that reaches a point. The zero value describes none.
type state struct {
	cells map[*types.Var]cell
	facts facts // true on all of the paths
}

func (s state) reachable() bool { return s.cells != nil }

func (s state) clone() state { return state{maps.Clone(s.cells), s.facts} }

func (s state) equal(t state) bool {
	return s.reachable() == t.reachable() && slices.Equal(s.facts, t.facts) && maps.EqualFunc(s.cells, t.cells, cell.equal)
}

// join returns the state where the paths of a and b meet. It uses up both. A fact
// that only one side knows stays with that side's possibilities.
func (f *function) join(a, b state) state {
	if !a.reachable() {
		return b
	}
	if !b.reachable() {
		return a
	}
	onlyA, onlyB := a.facts.minus(b.facts), b.facts.minus(a.facts)
	for v := range b.cells {
		if a.cells[v] == nil {
			a.cells[v] = f.initial(v)
		}
	}
	for v, x := range a.cells {
		y := b.cells[v]
		if y == nil {
			y = f.initial(v)
		}
		if !x.equal(y) {
			a.cells[v] = slices.Concat(x.knowing(onlyA), y.knowing(onlyB)).merged()
		}
	}
	a.facts = a.facts.minus(onlyA)
	return a
}

func (c cell) knowing(more facts) cell {
	c = slices.Clone(c)
	for i := range c {
		c[i].facts = c[i].facts.and(more...)
	}
	return c
}

var unknownCell, outerCell = only(unknown, nil), only(outer, nil)

// initial is the cell of a variable that the state does not list.
func (f *function) initial(v *types.Var) cell {
	if within(v.Pos(), f.node) {
		return unknownCell
	}
	return outerCell
}

func (f *function) cell(v *types.Var) cell {
	if c := f.cells[v]; c != nil {
		return c
	}
	return f.initial(v)
}

func (f *function) put(v *types.Var, c cell) {
	if !f.reachable() {
		return
	}
	f.cells[v] = c
	for _, p := range c {
		if p.peer != nil {
			f.peers[p.peer] = true
		}
		if p.whole == nil {
			continue
		}
		if f.origins[v] == nil {
			f.origins[v] = map[*types.Var]bool{}
		}
		f.origins[v][p.whole] = true
	}
}

func (f *function) update(v *types.Var, change func(*possibility)) { f.put(v, f.cell(v).each(change)) }

// updateAll changes the possibilities that match, in every variable.
func (f *function) updateAll(match func(possibility) bool, change func(*possibility)) {
	for v, c := range f.cells {
		if slices.ContainsFunc(c, match) {
			f.update(v, func(p *possibility) {
				if match(*p) {
					change(p)
				}
			})
		}
	}
}

// updateDependents changes the possibilities whose peer is v.
func (f *function) updateDependents(v *types.Var, change func(*possibility)) {
	if f.peers[v] {
		f.updateAll(func(p possibility) bool { return p.peer == v }, change)
	}
}

// aliases returns the variables that may be copies of v.
func (f *function) aliases(v *types.Var) (found []*types.Var) {
	for w, c := range f.cells {
		if slices.ContainsFunc(c, func(p possibility) bool { return p.status == alias && p.peer == v }) {
			found = append(found, w)
		}
	}
	return found
}

// prune forgets the variables that cannot matter after pos, which keeps the state
// of a long function small.
func (f *function) prune(at ast.Node) {
	const small = 24
	if len(f.cells) <= small {
		return
	}
	needed := map[*types.Var]bool{}
	for v, c := range f.cells {
		settled := c.must(unknown, shared, immortal, empty, released, moved, view, full, vacant) && !c.must(vacant) ||
			c.must(owned, unknown, empty) && c.isDeferred()
		settled = settled && !slices.ContainsFunc(c, func(p possibility) bool { return p.escape != nil })
		if !settled || f.lastUse[v] >= at.Pos() || !within(v.Pos(), f.body) || f.temporary(v) {
			needed[v] = true
			for _, p := range c {
				needed[p.peer] = true
			}
		}
	}
	maps.DeleteFunc(f.cells, func(v *types.Var, _ cell) bool { return !needed[v] })
}
