package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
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
	locks, unlocks := s.contract.Locks, s.contract.Unlocks && (s.mode == token.GO || len(f.locked) == 0)
	switch {
	case !isMethod:
	case name == "Lock", name == "RLock", name == "TryLock", name == "TryRLock":
		locks, f.contract.Locks, f.locked[text(s.exprs[0])] = true, true, true
	case name == "Unlock", name == "RUnlock":
		unlocks = !f.locked[text(s.exprs[0])]
	}
	f.contract.Unlocks = f.contract.Unlocks || unlocks
	if s.contract.Signals || unlocks || isValue || isMethod && name == "Done" && s.sig.Results().Len() == 0 {
		f.contract.Signals = true
	}
	switch {
	case s.mode == token.GO:
	case s.contract.Waits, locks && f.contract.Unlocks,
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
	f.updateAll(func(p possibility) bool { return p.escape.canWait() || p.status == vacant }, func(p *possibility) { p.become(unknown, nil) })
}

// polls reports whether a loop with no counter sleeps, locks or loads an atomic, and so
// may go round until another goroutine has finished.
func (f *function) polls(s *ast.ForStmt) bool {
	if s.Post != nil {
		return false
	}
	for n := range ast.Preorder(s) {
		id, _ := n.(*ast.Ident)
		if fn, ok := f.info.Uses[id].(*types.Func); ok && (inPackage(fn, "sync/atomic", "go.uber.org/atomic") && strings.HasPrefix(fn.Name(), "Load") ||
			inPackage(fn, "sync", "time") && (fn.Name() == "Sleep" || strings.HasSuffix(fn.Name(), "Lock"))) {
			return true
		}
	}
	return false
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
