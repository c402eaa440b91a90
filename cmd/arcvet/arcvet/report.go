package arcvet

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// text returns e as the source has it, without the arguments of a long call.
func text(e ast.Expr) string {
	const long = 40
	s := types.ExprString(e)
	if call, ok := e.(*ast.CallExpr); ok && len(s) > long {
		return types.ExprString(call.Fun) + "(…)"
	}
	return s
}

// reportf records a finding of this round, and returns it for a fix to be added.
func (f *function) reportf(at ast.Node, format string, args ...any) *analysis.Diagnostic {
	if !f.reachable() {
		return new(analysis.Diagnostic)
	}
	f.found = append(f.found, analysis.Diagnostic{Pos: at.Pos(), Message: fmt.Sprintf(format, args...)})
	return &f.found[len(f.found)-1]
}

func (f *function) line(n ast.Node) int { return f.pass.Fset.Position(n.Pos()).Line }

// use reports an operand that has been released. Since a nil handle may be passed
// about, that must hold on every path, unless the use reaches into the object.
func (f *function) use(o operand, reaches bool) {
	c := f.cell(o.v)
	if f.fickle[o.v] || f.shapeOf(o.v.Type()) != handle {
		return
	}
	p, ok := c.find(released, moved, stale)
	if !reaches && (!c.must(released, moved, stale) || p.status != stale && isContainer(o.v.Type())) {
		return
	}
	switch {
	case !ok:
	case p.status == moved:
		f.reportf(o.expr, "%s is used after its Move at line %d; use the handle that Move returned, or write Retain there",
			text(o.expr), f.line(p.at))
	case p.status == released:
		f.reportf(o.expr, "%s is used after its release at line %d; release it after its last use", text(o.expr), f.line(p.at))
	default:
		f.reportf(o.expr, "%s is used after the count that it borrows was released at line %d; Retain it before that, where it is copied",
			text(o.expr), f.line(p.at))
	}
	if ok {
		f.put(o.v, c.without(func(p possibility) bool { return p.status == released || p.status == moved || p.status == stale }))
	}
}

// reportEscape reports that the view p outlasts its handle, for the reason given.
func (f *function) reportEscape(p possibility, reason string) {
	advice := "pass on a copy, or a handle with its own count"
	switch p.escape.route {
	case started, timed:
		advice = "wait for it to finish, or Retain a handle for it beforehand"
	case delayed:
		advice = "defer the Release first, so that it runs last"
	}
	f.reportf(p.escape.at, "%s is %s, but %s; %s", text(p.escape.at), p.escape.route, reason, advice)
}

// demand reports an operand that has no count to spend.
func (f *function) demand(d demand) {
	c := f.cell(d.v)
	if _, noted := f.took[d.v]; !noted && c.may(outer) && d.verb != deferring {
		f.took[d.v] = d
	}
	if f.fickle[d.v] {
		return
	}
	if p, ok := c.where(func(p possibility) bool { return p.status == borrowed && !f.mayTake(p.from, d) }).find(borrowed); ok {
		f.reportBorrowed(d, p)
	} else if p, ok := c.find(given, stale); ok && d.verb != moving && !f.loose[d.v] {
		f.reportTwice(d, p)
	}
}

func (f *function) reportBorrowed(d demand, p possibility) {
	f.misused[d.v] = true
	name := text(d.expr)
	var orDeclare string
	if isDecl := !f.isLiteral(); isDecl && d.verb == returning {
		f.contract.Lends = true
		orDeclare = ", or mark the function //arc:borrowed"
	} else if isDecl && d.v.Kind() == types.ParamVar && within(d.v.Pos(), f.node) {
		orDeclare = ", or mark the function //arc:consumes " + d.v.Name()
	}
	copied := name + ".Retain()"
	if f.shapeOf(d.v.Type()) != handle {
		copied = "heapobject.Copy(" + name + ")"
	}
	if p.from != nil && d.verb != returning {
		orDeclare = ", or take it out of its container"
	}
	switch d.verb {
	case releasing, deferring:
		f.reportf(d.expr, "%s is borrowed, but is released; leave that to its owner%s", name, orDeclare)
	case writing:
		f.reportf(d.expr, "%s is borrowed, but is written; write to %s, or pass a pointer", name, copied)
	case moving:
		f.reportf(d.expr, "%s is borrowed, but is moved; write %s%s", name, copied, orDeclare)
	default:
		if f.shapeOf(d.v.Type()) >= pointer {
			f.reportf(d.expr, `%s holds a borrowed handle, but is %s; Retain the handle where it is put in%s`, name, d.verb,
				cmp.Or(orDeclare, `, or tag its field arc:"-"`))
			return
		}
		if read, ok := p.at.(ast.Expr); ok && f.mayHaveEnded(read, d.expr) {
			f.reportf(d.expr, "%s is borrowed, but is %s; Retain it where it is read at line %d, while the borrow is valid%s",
				name, d.verb, f.line(read), orDeclare)
			return
		}
		f.suggestCall(f.reportf(d.expr, "%s is borrowed, but is %s; write %s%s", name, d.verb, copied, orDeclare), d.expr, "Retain")
	}
}

// reportTwice reports that d spends a count which p says is gone.
func (f *function) reportTwice(d demand, p possibility) {
	first, _ := p.at.(ast.Expr)
	name := text(d.expr)
	switch itself := first != nil && text(first) == name; {
	case itself && d.verb == deferring:
		method := "Retain"
		if f.returning && f.lastUse[d.v] <= first.End() && !f.exposed[d.v] {
			method = "Move" // nothing will miss it
		}
		f.suggestCall(f.reportf(first, "%s is handed on, and then released by the call deferred at line %d; write %[1]s.%[3]s()",
			name, f.line(d.expr), method), first, method)
	case itself:
		f.reportf(d.expr, "%s is %s, but its count was handed on at line %d; write %[1]s.Retain() there", name, d.verb, f.line(first))
	default:
		f.reportf(d.expr, "%s is %s, but shares one count with %s, which gives it up at line %d; make the copy with Retain",
			name, d.verb, text(first), f.line(first))
	}
}

// reportLeak reports that v still owns the count p when at ends or overwrites it.
func (f *function) reportLeak(v *types.Var, p possibility, at ast.Node) {
	release := v.Name() + ".Release()"
	switch shape := f.shapeOf(v.Type()); {
	case f.offers[f.sources[v]]:
		f.reportf(f.sources[v], "%s is evaluated even if another case is chosen, and then leaks; "+
			"send a variable, and release it in the other cases", text(f.sources[v]))
		return
	case f.temporary(v):
		if e, ok := p.at.(ast.Expr); ok {
			f.reportf(e, "the result of %s is owned, but never released; keep it in a variable, and release that", text(e))
		}
		return
	case f.lax(v) && shape != handle:
		f.reportf(p.at, "the handles in %s are never released; release each of them, or hand them on", v.Name())
		return
	case shape == record:
		release = "heapobject.Destroy(&" + v.Name() + ")"
	}
	var when string
	switch at := at.(type) {
	case *ast.AssignStmt:
		f.reportOverwrite(v, at, release)
		return
	case *ast.ReturnStmt:
		when = fmt.Sprint("the function returns at line ", f.line(at))
	case *ast.BranchStmt:
		when = fmt.Sprintf("the %s at line %d is taken", at.Tok, f.line(at))
	default:
		when = fmt.Sprint("its scope ends at line ", f.pass.Fset.Position(at.End()).Line)
	}
	f.suggestDefer(f.reportf(p.at, "%s is not released when %s; call or defer %s, or hand it on", v.Name(), when, release), v, p)
}

func (f *function) reportOverwrite(v *types.Var, s *ast.AssignStmt, release string) {
	if f.shapeOf(v.Type()) != handle || len(s.Lhs) > 1 {
		f.reportf(s, "%s is overwritten while it owns a count; call %s first", v.Name(), release)
		return
	}
	f.suggestAssign(f.reportf(s, "%s is overwritten while it owns a count; write %[1]s.Assign(…), which releases it", v.Name()), v, s)
}
