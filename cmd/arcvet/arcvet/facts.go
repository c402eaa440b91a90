package arcvet

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A subject is a variable, or a field under it, that a test reads.
type subject struct{ root, field *types.Var }

// A test is a condition that the function branches on, or an assignment that can
// change the outcome of one. Equal conditions share a test.
type test struct {
	id       int
	subjects []subject
	exact    bool // asking again gives the same answer
}

func (t *test) reads(v *types.Var) bool {
	return slices.ContainsFunc(t.subjects, func(s subject) bool { return s.root == v })
}

func (t *test) related(u *test) bool {
	return slices.ContainsFunc(t.subjects, func(s subject) bool { return slices.Contains(u.subjects, s) })
}

type answer uint8

const (
	no answer = iota
	yes
	either // it has a bearing that is no longer known
)

type fact struct {
	*test
	answer answer
}

func (x fact) negated() fact { return fact{x.test, yes - x.answer} }

// facts are sorted by test, and never changed in place.
type facts []fact

// maxFacts bounds a list of facts. The newest are kept.
const maxFacts = 24

func (fs facts) search(t *test) (int, bool) {
	return slices.BinarySearchFunc(fs, t, func(x fact, t *test) int { return cmp.Compare(x.id, t.id) })
}

func (fs facts) and(more ...fact) facts {
	if len(more) == 0 {
		return fs
	}
	fs = slices.Clone(fs)
	for _, x := range more {
		if i, ok := fs.search(x.test); ok {
			fs[i] = x
		} else {
			fs = slices.Insert(fs, i, x)
		}
	}
	return fs[max(0, len(fs)-maxFacts):]
}

// or returns what is known when one of two lists is true.
func (fs facts) or(other facts) facts {
	differing := slices.Concat(fs.minus(other), other.minus(fs))
	for i := range differing {
		differing[i].answer = either
	}
	return fs.and(differing...)
}

func (fs facts) minus(other facts) facts {
	return fs.except(func(x fact) bool { return slices.Contains(other, x) })
}

func (fs facts) except(drop func(fact) bool) facts {
	if !slices.ContainsFunc(fs, drop) {
		return fs
	}
	return slices.DeleteFunc(slices.Clone(fs), drop)
}

// testOf returns the test whose key is the operator and the operands.
func (f *function) testOf(operator string, operands ...ast.Expr) *test {
	t := &test{id: len(f.tests), exact: true}
	var texts []string
	for _, e := range operands {
		texts = append(texts, f.describe(e, t))
	}
	if operator == "==" {
		slices.Sort(texts)
	}
	key := operator + " " + strings.Join(texts, " ")
	if f.tests[key] == nil {
		f.tests[key] = t
	}
	return f.tests[key]
}

// describe returns a text that only an expression with the same value has, and adds
// the subjects of e to t.
func (f *function) describe(e ast.Expr, t *test) string {
	text := types.ExprString(ast.Unparen(e))
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr, *ast.UnaryExpr:
			if f.varies(n) {
				t.exact = false
				text += fmt.Sprint("@", n.Pos())
			}
		case *ast.Ident, *ast.SelectorExpr:
			if s, ok := f.subjectOf(n.(ast.Expr)); ok {
				t.subjects = append(t.subjects, s)
				text += fmt.Sprint("#", s.root.Pos())
				return false
			}
		}
		return true
	})
	return text
}

// varies reports whether n is a receive, or a call of anything but a builtin or a type.
func (f *function) varies(n ast.Node) bool {
	if call, ok := n.(*ast.CallExpr); ok {
		fun := f.info.Types[call.Fun]
		return !fun.IsBuiltin() && !fun.IsType()
	}
	return n.(*ast.UnaryExpr).Op == token.ARROW
}

func (c *checker) subjectOf(e ast.Expr) (subject, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, ok := c.info.ObjectOf(e).(*types.Var)
		return subject{root: v}, ok && !v.IsField()
	case *ast.SelectorExpr:
		if field, ok := c.info.Uses[e.Sel].(*types.Var); ok && field.IsField() {
			s, ok := c.subjectOf(e.X)
			return subject{s.root, field}, ok
		}
	}
	return subject{}, false
}

// comparison returns the fact that "x op y" states. Every order is put as "<".
func (f *function) comparison(x ast.Expr, op token.Token, y ast.Expr) fact {
	switch op {
	case token.NEQ:
		return f.comparison(x, token.EQL, y).negated()
	case token.GTR:
		return f.comparison(y, token.LSS, x)
	case token.GEQ:
		return f.comparison(x, token.LSS, y).negated()
	case token.LEQ:
		return f.comparison(y, token.LSS, x).negated()
	}
	return fact{f.testOf(op.String(), x, y), yes}
}

// assume narrows the state to the paths where x is true. A possibility that hangs on
// a different test of the same subject may be one of them or not, and falls in doubt
// unless only certain knowledge is wanted.
func (f *function) assume(x fact, at ast.Node, certainOnly bool) {
	for v, c := range f.cells {
		if !slices.ContainsFunc(c, func(p possibility) bool { return p.bearsOn(x.test) }) {
			continue
		}
		c = slices.Clone(c)
		for i := range c {
			p := &c[i]
			if x.exact && slices.Contains(p.facts, x) {
				p.doubt = false
			} else if !certainOnly && p.bearsOn(x.test) && (!x.reads(v) || x.exact) {
				p.doubt = true
			}
		}
		f.cells[v] = c.without(func(p possibility) bool { return x.exact && slices.Contains(p.facts, x.negated()) })
	}
	if x.exact || !certainOnly {
		f.learn(x, at)
	}
}

func (p possibility) bearsOn(t *test) bool {
	return slices.ContainsFunc(p.facts, func(x fact) bool { return x.related(t) })
}

// learn records x, if a later condition can ask about it.
func (f *function) learn(x fact, at ast.Node) {
	spent := func(x fact) bool {
		return !slices.ContainsFunc(x.subjects, func(s subject) bool { return f.lastTest[s.root] > at.End() })
	}
	if spent(x) {
		return
	}
	// A long run of tests of one subject must not crowd out the other facts.
	const perSubject = 4
	related := f.facts.except(func(y fact) bool { return !y.related(x.test) })
	f.facts = f.facts.minus(related[:max(0, len(related)-perSubject)]).except(spent).and(x)
}

// forget drops what is known about the target of an assignment.
func (f *function) forget(target ast.Expr) {
	s, ok := f.subjectOf(target)
	if !ok {
		return
	}
	if _, isVariable := ast.Unparen(target).(*ast.Ident); isVariable {
		f.updateAll(func(p possibility) bool { return p.status != stale && f.dependsOn(p.from, s.root) }, func(p *possibility) {
			if p.status == borrowed {
				f.mark(spent, p.from, p.at)
			}
			if p.from = nil; p.status != view {
				p.kind = kind{whole: p.whole, deferred: p.deferred}
			}
		})
	}
	outdated := func(x fact) bool { return slices.Contains(x.subjects, s) || s.field == nil && x.reads(s.root) }
	f.facts = f.facts.except(outdated)
	f.updateAll(func(p possibility) bool { return slices.ContainsFunc(p.facts, outdated) },
		func(p *possibility) { p.facts = p.facts.except(outdated) })
}

// assigned records that target has a new value, which is nil if it has no expression.
func (f *function) assigned(target, value ast.Expr) {
	s, ok := f.subjectOf(target)
	if !ok {
		return
	}
	f.forget(target)
	if f.lastTest[s.root] <= target.End() {
		return
	}
	if constant := f.info.Types[value].Value; constant != nil && isBool(f.info.TypeOf(value)) {
		x := fact{f.testOf("", target), yes}
		if constant.String() == "false" {
			x = x.negated()
		}
		f.learn(x, target)
	} else {
		f.learn(fact{f.testOf(fmt.Sprint("=", target.Pos()), target), yes}, target)
	}
}

// consulted puts in doubt whatever hangs on the flag or error v, since the code that
// reads it may act on it in a way that is not followed. That cannot excuse a variable
// which is used as if it held something, and which no path releases.
func (f *function) consulted(v *types.Var) {
	hangs := func(p possibility) bool { return slices.ContainsFunc(p.facts, func(x fact) bool { return x.reads(v) }) }
	for w, c := range f.cells {
		if slices.ContainsFunc(c, hangs) && (f.gave[w] || f.temporary(w) || f.mayBeNil[w]) {
			f.update(w, func(p *possibility) { p.doubt = p.doubt || hangs(*p) })
		}
	}
}
