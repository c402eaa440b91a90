package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// An outline holds what one look at a top-level function tells, literals included.
type outline struct {
	// The last positions that mention each variable, at all and in a condition. One
	// in a loop counts as the loop's end.
	lastUse, lastTest map[*types.Var]token.Pos

	definition map[*types.Var]ast.Expr // of a variable that is assigned once; nil if more often
	written    map[*types.Var]bool     // fields that are assigned
	mayBeNil   map[*types.Var]bool     // variables whose IsNil is called
	counters   map[*types.Var]bool     // of loops
	overwrites bool                    // some statement assigns through a pointer, to all its fields
	next       map[ast.Node]ast.Stmt   // for a value that is declared outside loops, the statement after it
	jumps      bool                    // there is a goto
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

func (c *checker) survey(root ast.Node) *outline {
	o := &outline{
		lastUse:    map[*types.Var]token.Pos{},
		lastTest:   map[*types.Var]token.Pos{},
		definition: map[*types.Var]ast.Expr{},
		written:    map[*types.Var]bool{},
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
		case *ast.BranchStmt:
			o.jumps = o.jumps || n.Tok == token.GOTO
		case *ast.AssignStmt:
			o.assignment(c, n.Lhs, n.Rhs)
		case *ast.ValueSpec:
			o.assignment(c, names(n), n.Values)
		case *ast.BlockStmt:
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
		switch target := ast.Unparen(target).(type) {
		case *ast.Ident:
			if v, ok := c.info.ObjectOf(target).(*types.Var); ok {
				if _, again := o.definition[v]; again || v.Kind() != types.LocalVar {
					o.definition[v] = nil
				} else {
					o.definition[v] = values[min(i, len(values)-1)]
				}
			}
		case *ast.SelectorExpr:
			if field, ok := c.info.Uses[target.Sel].(*types.Var); ok {
				o.written[field.Origin()] = true
			}
		case *ast.StarExpr:
			o.overwrites = o.overwrites || c.shapeOf(c.info.TypeOf(target)) == record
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
	switch e := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return calleeName(e.X)
	case *ast.IndexListExpr:
		return calleeName(e.X)
	}
	return nil
}
