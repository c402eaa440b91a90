package arcvet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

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

func suggest(d *analysis.Diagnostic, message string, edits ...analysis.TextEdit) {
	d.SuggestedFixes = []analysis.SuggestedFix{{Message: message, TextEdits: edits}}
}

func edit(from, to token.Pos, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: from, End: to, NewText: []byte(text)}
}

// suggestCall offers to call a method on the handle e, if the source spells e out.
func (f *function) suggestCall(d *analysis.Diagnostic, e ast.Expr, method string) {
	if f.shapeOf(f.info.TypeOf(e)) == handle {
		if _, star := e.(*ast.StarExpr); !star {
			suggest(d, "Call "+method, edit(e.End(), e.End(), "."+method+"()"))
		}
	}
}

// use reports an operand that has been released. Since a nil handle may be passed
// about, that must hold on every path, unless the use reaches into the object.
func (f *function) use(o operand, reaches bool) {
	c := f.cell(o.v)
	if f.fickle[o.v] || f.shapeOf(o.v.Type()) != handle {
		return
	}
	p, ok := c.find(released, moved, stale)
	if !reaches && (!c.must(released, moved, stale) || p.status != stale && libraryType(o.v.Type()) == "cow.Array") {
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
		f.reportf(o.expr, "%s is used after the count that it borrows was released at line %d; give it its own with Retain",
			text(o.expr), f.line(p.at))
	}
	if ok {
		f.put(o.v, c.without(func(p possibility) bool { return p.status == released || p.status == moved || p.status == stale }))
	}
}

// useView reports a pointer or a slice whose handle has been released.
func (f *function) useView(v *types.Var, e ast.Expr) {
	if p, ok := f.cell(v).find(stale); ok && f.views[v] {
		f.reportf(e, "%s is used after its handle was released at line %d; release the handle later, or copy what is needed first",
			text(e), f.line(p.at))
		f.put(v, unknownCell)
	}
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
	if _, ok := c.find(borrowed); ok || d.verb == returning && c.must(lent) {
		f.reportBorrowed(d)
	} else if p, ok := c.find(given, stale); ok && d.verb != moving && !f.loose[d.v] {
		f.reportTwice(d, p)
	}
}

func (f *function) reportBorrowed(d demand) {
	f.misused[d.v] = true
	name := text(d.expr)
	var orDeclare string
	if _, isDecl := f.node.(*ast.FuncDecl); isDecl && d.verb == returning {
		orDeclare = ", or mark the function //arc:borrowed"
	} else if isDecl && d.v.Kind() == types.ParamVar && within(d.v.Pos(), f.node) {
		orDeclare = ", or mark the function //arc:consumes " + d.v.Name()
	}
	copied := name + ".Retain()"
	if f.shapeOf(d.v.Type()) != handle {
		copied = "heapobject.Copy(" + name + ")"
	}
	switch d.verb {
	case releasing, deferring:
		f.reportf(d.expr, "%s is borrowed, but is released; leave that to its owner%s", name, orDeclare)
	case writing:
		f.reportf(d.expr, "%s is borrowed, but is written; write to %s, or pass a pointer", name, copied)
	case moving:
		f.reportf(d.expr, "%s is borrowed, but is moved; write %s%s", name, copied, orDeclare)
	default:
		if f.shapeOf(d.v.Type()) == pointer {
			f.reportf(d.expr, `%s holds a borrowed handle, but is %s; Retain the handle, or tag its field arc:"-"`, name, d.verb)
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
		f.suggestCall(f.reportf(first, "%s is handed on, and then released by the call deferred at line %d; write %[1]s.Move()",
			name, f.line(d.expr)), first, "Move")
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
	case f.offered[v]:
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
	d := f.reportf(p.at, "%s is not released when %s; call or defer %s, or hand it on", v.Name(), when, release)
	// To defer is safe if every other use leaves the variable empty or owning.
	if next := f.next[p.at]; next != nil && !f.spread[v] && !f.jumps && f.shapeOf(v.Type()) == handle && v.Kind() == types.LocalVar &&
		v.Pos() < p.at.Pos() && f.line(p.at) == f.pass.Fset.Position(v.Pos()).Line {
		indent := strings.Repeat("\t", f.pass.Fset.Position(next.Pos()).Column-1)
		suggest(d, "Defer the release", edit(next.Pos(), next.Pos(), "defer "+release+"\n"+indent))
	}
}

func (f *function) reportOverwrite(v *types.Var, s *ast.AssignStmt, release string) {
	if f.shapeOf(v.Type()) != handle || len(s.Lhs) > 1 {
		f.reportf(s, "%s is overwritten while it owns a count; call %s first", v.Name(), release)
		return
	}
	d := f.reportf(s, "%s is overwritten while it owns a count; write %[1]s.Assign(…), which releases it", v.Name())
	if _, fresh := s.Rhs[0].(*ast.CallExpr); fresh {
		suggest(d, "Call Assign", edit(s.Lhs[0].End(), s.Rhs[0].Pos(), ".Assign("), edit(s.End(), s.End(), ")"))
	}
}
