package arcvet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A callee is what a call reaches. If neither fn nor lit is set, it is a function value.
type callee struct {
	fn      *types.Func
	lit     *ast.FuncLit
	foreign bool // a function value that follows no rules of ownership
}

// resolve finds the callee, through a variable that is assigned once if need be.
func (f *function) resolve(call *ast.CallExpr) callee {
	fun := ast.Unparen(call.Fun)
	if v := f.variable(fun); v != nil && f.definition[v] != nil {
		fun = ast.Unparen(f.definition[v])
	} else if v, ok := f.info.Uses[calleeName(fun)].(*types.Var); ok && v.Kind() == types.PackageVar {
		if v.Pkg() != f.pass.Pkg {
			return callee{foreign: true}
		}
		if made := f.madeBy[v]; made != nil {
			fun = made
		}
	}
	if _, generic := f.info.Instances[calleeName(fun)]; generic {
		fun = uninstantiated(fun)
	}
	switch e := fun.(type) {
	case *ast.FuncLit:
		return callee{lit: e}
	case *ast.CallExpr: // such as iter.Pull or sync.OnceValue
		maker, _ := f.info.Uses[calleeName(e.Fun)].(*types.Func)
		return callee{foreign: maker != nil && maker.Signature().TypeParams().Len() > 0}
	case *ast.SelectorExpr:
		if sel := f.info.Selections[e]; sel != nil && sel.Kind() == types.MethodExpr {
			return callee{foreign: true}
		}
	}
	fn, _ := f.info.Uses[calleeName(fun)].(*types.Func)
	return callee{fn: fn}
}

// A site is a call whose operands have been evaluated.
type site struct {
	callee
	*ast.CallExpr
	mode     token.Token      // GO, DEFER, or ILLEGAL for a plain call
	sig      *types.Signature // as called
	declared *types.Signature // with its type parameters
	contract contract
	summary  *summary // of a callee in this package
	library  bool
	recv     value
	args     []value
	exprs    []ast.Expr // the receiver or nil, and then the arguments
}

// isDynamic reports whether the callee's body is chosen at run time.
func (s *site) isDynamic() bool {
	return s.fn == nil && s.lit == nil || s.fn != nil && isAbstract(s.fn)
}

// prints reports whether the callee only looks at its arguments, although they are interfaces.
func (s *site) prints() bool {
	return s.fn != nil && inPackage(s.fn, "fmt", "log", "log/slog", "testing")
}

// methodOf returns x.m if that is what call calls, or else nil.
func (c *checker) methodOf(call *ast.CallExpr) *ast.SelectorExpr {
	if e, ok := uninstantiated(call.Fun).(*ast.SelectorExpr); ok && c.info.Selections[e] != nil && c.info.Selections[e].Kind() == types.MethodVal {
		return e
	}
	return nil
}

// operandsOf returns the receiver of call, or nil, and then its arguments.
func (c *checker) operandsOf(call *ast.CallExpr) []ast.Expr {
	exprs := append([]ast.Expr{nil}, call.Args...)
	if sel := c.methodOf(call); sel != nil {
		exprs[0] = sel.X
	}
	return exprs
}

// call evaluates a call, and returns its results.
func (f *function) call(call *ast.CallExpr, mode token.Token) []value {
	defer func(outer token.Token) { f.mode = outer }(f.mode)
	f.mode = mode
	switch fun := f.info.Types[call.Fun]; {
	case fun.IsType():
		return []value{f.conversion(call, fun.Type)}
	case fun.IsBuiltin():
		return []value{f.builtin(call)}
	}
	s := &site{callee: f.resolve(call), CallExpr: call, mode: mode, exprs: f.operandsOf(call)}
	s.sig, _ = f.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if s.sig == nil { // a type parameter
		s.sig, s.foreign = types.NewSignatureType(nil, nil, nil, nil, nil, false), true
	}
	f.identify(s)
	defer f.passViews(s)
	f.operands(s)
	if f.checking {
		f.touch(s)
		f.synchronize(s)
	}
	if s.library {
		if results, ok := f.primitive(s); ok {
			return results
		}
	}
	passedOn := slices.ContainsFunc(s.args, func(val value) bool {
		return len(val) == 1 && f.temporary(val[0].v) && f.cell(val[0].v).must(owned) && s.sig.Results().Len() == 1 &&
			types.Identical(val[0].v.Type(), s.sig.Results().At(0).Type())
	})
	f.passReceiver(s)
	for i, val := range s.args {
		f.argument(s, min(i, s.sig.Params().Len()-1), val)
	}
	return f.results(s, passedOn)
}

func (f *function) identify(s *site) {
	s.declared = s.sig
	switch {
	case s.lit != nil && f.checking:
		s.summary, s.declared = f.literal(s.lit, f.outline, nil), f.info.TypeOf(s.lit).(*types.Signature)
		if s.foreign = s.summary == nil; !s.foreign {
			k := s.summary.contract
			s.contract = contract{Waits: k.Waits, Signals: k.Signals, Locks: k.Locks, Weakens: k.Weakens}
		}
	case s.fn != nil:
		if decl := f.decls[s.fn.Origin()]; decl != nil && f.checking {
			s.summary = f.declared(decl)
		}
		s.contract, s.declared = *f.contractOf(s.fn), s.fn.Origin().Signature()
		s.library = libraryName(s.fn.Pkg()) != ""
	}
}

func (f *function) operands(s *site) {
	if lit, ok := ast.Unparen(s.Fun).(*ast.FuncLit); ok {
		defer f.closure(lit, nil, s.mode == token.DEFER)
	} else if s.exprs[0] != nil && s.fn != nil {
		s.recv = f.receiver(s.exprs[0], s.declared.Recv().Type())
		if slices.ContainsFunc([]string{"Read", "Write", "Scan", "Decode"}, func(verb string) bool { return strings.HasPrefix(s.fn.Name(), verb) }) {
			f.useViews(s.exprs[0], true)
		}
	} else {
		f.expr(s.Fun)
	}
	if len(s.Args) == 1 {
		if tuple, ok := f.info.TypeOf(s.Args[0]).(*types.Tuple); ok {
			s.args = f.tuple(s.Args[0], tuple.Len())
			return
		}
	}
	s.args = make([]value, len(s.Args))
	for i, arg := range s.Args {
		if lit, ok := arg.(*ast.FuncLit); ok && s.library {
			f.closure(lit, s.fn, false)
		} else {
			s.args[i] = f.expr(arg)
		}
	}
}

func (f *function) passReceiver(s *site) {
	switch recv := s.declared.Recv(); {
	case len(s.recv) == 0:
	case s.library:
		f.libraryReceiver(s)
	case s.mode != token.GO && isCloser(s.fn.Name()) && f.shapeOf(s.recv[0].v.Type()) == record:
		f.abandon(s.recv[0].v)
	default:
		f.lend(s, recv, s.recv)
	}
}

// argument passes val as parameter i.
func (f *function) argument(s *site, i int, val value) {
	if len(val) == 0 {
		return
	}
	if s.foreign {
		f.escape(val)
		return
	}
	param := s.declared.Params().At(i)
	inferred := s.lit != nil || s.fn != nil && f.onlyGo[s.fn.Origin()]
	switch shape := f.shapeOf(param.Type()); {
	case s.contract.consumes(i):
		f.give(val, consuming)
	case s.library, s.prints():
		f.borrow(val)
	case isOpaque(param.Type()):
		f.escape(val)
	case shape >= pointer:
		f.lend(s, param, val)
	case inferred && s.summary != nil && s.summary.took[param].verb == releasing && !isPredicate(s.declared):
		f.give(val, consuming)
	case slices.Contains(s.contract.Takes, i+1), s.summary != nil && s.summary.gave[param] && (inferred || shape == record):
		f.escape(val)
	case s.fn == nil && s.lit == nil && (s.mode == token.GO || f.temporary(val[0].v)):
		f.escape(val) // a function value has no doc comment to say that it consumes
	default:
		f.borrow(val)
	}
}

// lend passes val to a parameter through which the callee can change it.
func (f *function) lend(s *site, param *types.Var, val value) {
	inout := s.mode == token.ILLEGAL && len(val) == 1 && val[0].address && f.cell(val[0].v).must(owned)
	if inout && s.fn == nil && s.lit == nil && isContainer(val[0].v.Type()) {
		return // a callback edits the array, which still needs its release
	}
	if s.summary == nil || s.summary.gave[param] || f.shapeOf(param.Type()) == plain || isOpaque(param.Type()) {
		f.escape(val)
		return
	}
	f.borrow(val)
	for _, o := range val {
		if s.summary.filled[param] && !inout && (o.address || f.shapeOf(o.v.Type()) >= pointer) {
			f.expose(o.v, false, true, s.CallExpr)
		}
	}
}

// results returns what the call gives. passedOn says that an argument was an owned
// result of the same type, as in must(open()).
func (f *function) results(s *site, passedOn bool) []value {
	results := make([]value, s.sig.Results().Len())
	for i := range results {
		t := s.sig.Results().At(i).Type()
		shape := f.shapeOf(t)
		if shape == plain {
			continue
		}
		seenOwned := s.summary != nil && s.summary.owns[i] && !s.summary.lends[i]
		p := possibility{at: s.CallExpr}
		switch {
		case s.foreign, s.contract.Lends: // the fault is the callee's
		case s.contract.Borrowed && shape < pointer:
			if p.status = borrowed; s.library {
				p.peer, p.from = f.ownerOf(f.views(s.CallExpr)), f.pathOf(s.CallExpr)
			}
		case s.library:
			if shape < pointer {
				p.status = owned
			}
		case isOpaque(s.declared.Results().At(i).Type()):
			if shape < pointer && passedOn {
				p.status = owned
			}
		case seenOwned, shape == handle && s.lit == nil, shape == record && s.summary == nil && hasMethod(t, "Release"):
			p.status = owned
		}
		results[i] = f.temp(s.CallExpr, i, t, cell{p})
	}
	return results
}

func (f *function) conversion(call *ast.CallExpr, to types.Type) value {
	val := f.expr(call.Args[0])
	if f.shapeOf(to) != plain {
		return val
	}
	f.escape(val)
	return nil
}

func (f *function) builtin(call *ast.CallExpr) (val value) {
	name := calleeName(call.Fun).Name
	for i, arg := range call.Args {
		switch {
		case name == "len", name == "cap", name == "delete" && i == 1:
			f.identity(arg)
		case name == "append" && f.shapeOf(f.info.TypeOf(call)) != plain:
			val = append(val, f.expr(arg)...)
		default:
			f.escape(f.expr(arg))
		}
	}
	switch name {
	case "delete":
		t := f.info.TypeOf(call.Args[0])
		f.overwrite(f.pathOf(call.Args[0]).then(step{of: t, index: call.Args[len(call.Args)-1]}, call), elem(t), call)
	case "clear", "copy":
		f.overwrite(f.pathOf(call.Args[0]), f.info.TypeOf(call.Args[0]), call)
		if v := f.variable(call.Args[0]); v != nil && name == "clear" {
			f.setViews(v, nil)
		}
	case "close":
		f.contract.Signals = true
	}
	return val
}
