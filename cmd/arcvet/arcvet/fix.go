package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A program may work although it breaks the rules, when two mistakes cancel. So a fix
// that adds a release is offered only where the count is sure to exist, and no other
// code can be relying on it.

func suggest(d *analysis.Diagnostic, message string, edits ...analysis.TextEdit) {
	d.SuggestedFixes = []analysis.SuggestedFix{{Message: message, TextEdits: edits}}
}

func edit(from, to token.Pos, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: from, End: to, NewText: []byte(text)}
}

// suggestCall offers to call a method on the handle e, if the source spells e out. A
// select would make the call even if it sent nothing.
func (f *function) suggestCall(d *analysis.Diagnostic, e ast.Expr, method string) {
	if _, star := e.(*ast.StarExpr); !star && f.shapeOf(f.info.TypeOf(e)) == handle && !f.offers[e] {
		suggest(d, "Call "+method, edit(e.End(), e.End(), "."+method+"()"))
	}
}

// suggestDefer offers to defer the release of v, whose every other use leaves it empty or owning.
func (f *function) suggestDefer(d *analysis.Diagnostic, v *types.Var, p possibility) {
	next := f.next[p.at]
	if next == nil || f.spread[v] || f.exposed[v] || f.jumps || f.shapeOf(v.Type()) != handle || f.definition[v] != p.at || !f.isFresh(p.at) {
		return
	}
	indent := strings.Repeat("\t", f.pass.Fset.PositionFor(next.Pos(), false).Column-1)
	suggest(d, "Defer the release", edit(next.Pos(), next.Pos(), "defer "+v.Name()+".Release()\n"+indent))
}

// suggestAssign offers to turn s into a call of v.Assign.
func (f *function) suggestAssign(d *analysis.Diagnostic, v *types.Var, s *ast.AssignStmt) {
	if !f.peers[v] && !f.exposed[v] && f.isSurelyOwned(v) && f.isFresh(s.Rhs[0]) {
		suggest(d, "Call Assign", edit(s.Lhs[0].End(), s.Rhs[0].Pos(), ".Assign("), edit(s.End(), s.End(), ")"))
	}
}

// isFresh reports whether n is a call that is known, and not just meant, to return a count.
func (f *function) isFresh(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	fn := f.resolve(call).fn
	if fn == nil || isAbstract(fn) || f.contractOf(fn).Unsure || f.contractOf(fn).Borrowed {
		return false
	}
	if v := f.receiverOf(call, "Move"); v != nil {
		return f.isFresh(f.definition[v])
	}
	return libraryName(fn.Pkg()) != "" || !isOpaque(fn.Origin().Signature().Results().At(0).Type())
}

// isSurelyOwned reports whether v is nil or has a fresh count, on every path.
func (f *function) isSurelyOwned(v *types.Var) bool {
	c := f.cell(v)
	return c.may(owned, empty) && !slices.ContainsFunc(c, func(p possibility) bool {
		failed := p.status == unknown && len(p.facts) > 0 && f.isFresh(f.definition[v])
		return !failed && p.status != empty && (p.status != owned || !f.isFresh(p.at))
	})
}

// mayHaveEnded reports whether a call, such as an Unlock, comes between read and its use.
func (f *function) mayHaveEnded(read, use ast.Expr) bool {
	for n := range ast.Preorder(f.body) {
		if call, ok := n.(*ast.CallExpr); ok && call.Pos() > read.End() && call.End() < use.Pos() && f.varies(call) {
			return true
		}
	}
	return read.Pos() > use.Pos()
}
