package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// An outline holds what one look at a top-level function tells, literals included.
type outline struct {
	// The last positions that mention each variable, at all and in a condition. One
	// in a loop counts as the loop's end.
	lastUse, lastTest map[*types.Var]token.Pos

	definition map[*types.Var]ast.Expr // of a variable that is assigned once; nil if more often
	mayBeNil   map[*types.Var]bool     // variables whose IsNil is called
	counters   map[*types.Var]bool     // of loops
	next       map[ast.Node]ast.Stmt   // for a value that is declared outside loops, the statement after it
	jumps      bool                    // there is a goto
	offers     map[ast.Expr]bool       // what the cases of selects send
	everyTurn  map[ast.Node]bool       // statements that each turn of their loop runs

	// The rest is filled in as the function and its literals are followed.
	paths    map[ast.Expr]*path
	marks    map[markKey][]mark
	relinked typeutil.Map // the types of the pointers that are overwritten or deleted
	marked   int          // counts the entries of marks and relinked
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

func (c *checker) survey(root ast.Node) *outline {
	o := &outline{
		lastUse:    map[*types.Var]token.Pos{},
		lastTest:   map[*types.Var]token.Pos{},
		definition: map[*types.Var]ast.Expr{},
		offers:     map[ast.Expr]bool{},
		everyTurn:  map[ast.Node]bool{},
		paths:      map[ast.Expr]*path{},
		marks:      map[markKey][]mark{},
		mayBeNil:   map[*types.Var]bool{},
		counters:   map[*types.Var]bool{},
		next:       map[ast.Node]ast.Stmt{},
	}
	var loops []*ast.BlockStmt
	mention := func(last map[*types.Var]token.Pos, n ast.Node) {
		id, _ := n.(*ast.Ident)
		v, ok := c.info.Uses[id].(*types.Var)
		if !ok {
			return
		}
		last[v] = max(last[v], id.End())
		for _, body := range loops {
			if v.Pos() < body.Pos() && id.Pos() < body.End() {
				last[v] = max(last[v], body.End())
			}
		}
	}
	tested := func(conditions ...ast.Expr) {
		for _, e := range conditions {
			if e != nil {
				for n := range ast.Preorder(e) {
					mention(o.lastTest, n)
				}
			}
		}
	}
	for n := range ast.Preorder(root) {
		for len(loops) > 0 && loops[len(loops)-1].End() <= n.Pos() {
			loops = loops[:len(loops)-1]
		}
		switch n := n.(type) {
		case *ast.Ident:
			mention(o.lastUse, n)
		case *ast.CallExpr:
			o.mayBeNil[c.receiverOf(n, "IsNil")] = true
		case *ast.RangeStmt:
			if v := c.variable(n.Key); v != nil {
				o.counters[v] = true
			}
			if v := c.variable(n.Value); v != nil { // which stands for its own index
				o.counters[v] = !is[*types.Basic](v.Type())
				o.assignment(c, []ast.Expr{n.Value}, []ast.Expr{&ast.IndexExpr{X: n.X, Index: n.Value}})
			}
			loops = append(loops, n.Body)
		case *ast.ForStmt:
			loops = append(loops, n.Body)
			tested(n.Cond)
			if step, ok := n.Post.(*ast.IncDecStmt); ok && c.variable(step.X) != nil {
				o.counters[c.variable(step.X)] = true
			}
		case *ast.IfStmt:
			tested(n.Cond)
		case *ast.SwitchStmt:
			tested(n.Tag)
		case *ast.CaseClause:
			tested(n.List...)
		case *ast.CommClause:
			if send, ok := n.Comm.(*ast.SendStmt); ok {
				ast.Inspect(send.Value, func(n ast.Node) bool { e, _ := n.(ast.Expr); o.offers[e] = e != nil; return true })
			}
		case *ast.BranchStmt:
			o.jumps = o.jumps || n.Tok == token.GOTO
		case *ast.AssignStmt:
			o.assignment(c, n.Lhs, n.Rhs)
		case *ast.ValueSpec:
			o.assignment(c, names(n), n.Values)
		case *ast.BlockStmt:
			for _, s := range n.List {
				if _, branches := s.(*ast.IfStmt); branches || len(loops) == 0 || loops[len(loops)-1] != n {
					break
				}
				o.everyTurn[s] = true
			}
			for i := 1; i < len(n.List) && len(loops) == 0; i++ {
				if s, ok := n.List[i-1].(*ast.AssignStmt); ok && s.Tok == token.DEFINE {
					for _, value := range s.Rhs {
						o.next[value] = n.List[i]
					}
				}
			}
		}
	}
	if o.jumps {
		for _, last := range []map[*types.Var]token.Pos{o.lastUse, o.lastTest} {
			for v := range last {
				if v.Parent() != nil {
					last[v] = max(last[v], v.Parent().End())
				}
			}
		}
	}
	return o
}

func names(spec *ast.ValueSpec) (targets []ast.Expr) {
	for _, id := range spec.Names {
		targets = append(targets, id)
	}
	return targets
}

func (o *outline) assignment(c *checker, targets, values []ast.Expr) {
	if len(values) == 0 {
		return
	}
	for i, target := range targets {
		if v := c.variable(target); v != nil {
			if _, again := o.definition[v]; again || v.Kind() != types.LocalVar {
				o.definition[v] = nil
			} else {
				o.definition[v] = values[min(i, len(values)-1)]
			}
		}
	}
}

// findGoroutines notes the functions that only go statements call. Like literals,
// they need no directive to take over a parameter.
func (c *checker) findGoroutines() {
	started := map[*ast.Ident]bool{}
	for _, file := range c.pass.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.GoStmt:
				started[calleeName(n.Call.Fun)] = true
			case *ast.Ident:
				if fn, ok := c.info.Uses[n].(*types.Func); ok {
					sofar, seen := c.onlyGo[fn.Origin()]
					c.onlyGo[fn.Origin()] = started[n] && (sofar || !seen)
				}
			}
		}
	}
}

// calleeName returns the identifier that names the function in fun, or nil.
func calleeName(fun ast.Expr) *ast.Ident {
	if sel, ok := uninstantiated(fun).(*ast.SelectorExpr); ok {
		return sel.Sel
	}
	id, _ := uninstantiated(fun).(*ast.Ident)
	return id
}

// uninstantiated returns fun without its type arguments.
func uninstantiated(fun ast.Expr) ast.Expr {
	switch e := ast.Unparen(fun).(type) {
	case *ast.IndexExpr:
		return uninstantiated(e.X)
	case *ast.IndexListExpr:
		return uninstantiated(e.X)
	}
	return ast.Unparen(fun)
}
