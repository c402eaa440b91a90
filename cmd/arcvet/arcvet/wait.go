package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// deinitWaits reports whether the class of the handle v waits for something in its Deinit.
func (f *function) deinitWaits(v *types.Var) bool {
	if v == nil {
		return false
	}
	deinit, _ := f.method(classOf(v.Type()), "Deinit")
	if deinit != nil && f.decls[deinit.Origin()] != nil {
		f.declared(f.decls[deinit.Origin()])
	}
	return deinit != nil && f.contractOf(deinit).Waits
}

// synchronize records whether a call may wait for other goroutines, or signal to them.
func (f *function) synchronize(s *site) {
	name, v := calleeName(s.Fun).String(), f.variable(s.Fun)
	isMethod, isValue := s.exprs[0] != nil, s.fn == nil && s.lit == nil
	if s.contract.Signals || isValue || isMethod && name == "Done" && s.sig.Results().Len() == 0 {
		f.contract.Signals = true
	}
	switch {
	case s.mode == token.GO:
	case s.contract.Waits,
		isMethod && slices.Contains([]string{"Wait", "Stop", "Shutdown", "Join", "Acquire"}, name),
		s.fn != nil && (inPackage(s.fn, "testing/synctest", "runtime") || inPackage(s.fn, "io") && (name == "Copy" || name == "ReadAll")),
		v != nil && v.Kind() == types.LocalVar && isValue && v.Type().String() != "context.CancelFunc": // such as AfterFunc's stop
		f.wait(s.CallExpr)
	}
}

// wait records that the function waits at n, presumably for all that it has started or sent.
func (f *function) wait(n ast.Node) {
	f.contract.Waits, f.lastWait = true, max(f.lastWait, n.Pos())
	if f.mode == token.DEFER {
		f.deferredWait = max(f.deferredWait, n.Pos())
		return
	}
	f.waited++
	f.updateAll(func(p possibility) bool { return p.escape.canWait() }, func(p *possibility) { p.become(unknown, nil) })
}

// isTimeout reports whether the case of a select gives up waiting.
func (c *checker) isTimeout(comm ast.Stmt) bool {
	s, ok := comm.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, _ := ast.Unparen(s.X).(*ast.UnaryExpr).X.(*ast.CallExpr)
	return types.TypeString(c.info.TypeOf(s.X), nil) == "time.Time" || call != nil && calleeName(call.Fun).String() == "Done"
}
