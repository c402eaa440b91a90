package arcvet

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// A summary says what a function does to the variables that it does not declare: its
// parameters, and those that it captures.
type summary struct {
	gave    map[*types.Var]bool // it may release or hand on what the variable holds
	filled  map[*types.Var]bool // it may leave a count there
	took    map[*types.Var]demand
	misused map[*types.Var]bool // it has been reported for taking the count of a borrowed parameter
	emptied map[*types.Var]bool // it releases the variable on every path

	// Which results are sometimes owned, and which are sometimes not.
	owns, lends map[int]bool

	contract contract
	changes  bool // it may take a handle out of a container
}

// A function is the interpreter of one body.
type function struct {
	*checker
	*outline
	summary
	state

	node     ast.Node
	body     *ast.BlockStmt
	sig      *types.Signature
	inferred bool         // the body, not a contract, says what becomes of parameters and results
	callback bool         // it is lent an object by a weak reference
	params   []*types.Var // the receiver or nil, and then the parameters

	mode                   token.Token // of the call under way
	discarded              ast.Expr    // the last call whose results were dropped
	returning              bool        // the variables that end do so because the function returns
	waited                 int         // counts the waits
	lastWait, deferredWait token.Pos
	locked                 map[string]bool // the mutexes that it has locked so far, by their text
	auxiliaries            map[any]*types.Var
	escapes                map[escape]*escape

	tests   map[string]*test
	temps   map[tempKey]*types.Var
	sources map[*types.Var]ast.Expr // of the temporaries
	pending []*types.Var            // the temporaries of the statements under way
	peers   map[*types.Var]bool     // variables that another may depend on
	exposed map[*types.Var]bool     // variables that other code may rely on, so that no fix may release them
	loose   map[*types.Var]bool     // variables that are emptied piecemeal, so that no one path can be blamed
	fickle  map[*types.Var]bool     // variables that other code fills
	spread  map[*types.Var]bool     // variables whose count may pass on without a Move

	origins   map[*types.Var]map[*types.Var]bool // what each variable is ever read from
	deferrals map[*types.Var]ast.Expr            // where each variable's release is deferred
	targets   []*target
	forward   map[types.Object]state // of the gotos, by label
	backward  map[positioned]state   // of the paths that return to each loop and label
	unsettled bool
	exit      state
	found     []analysis.Diagnostic
}

// maxRounds bounds the walks of one body. Each carries the state once more round
// every loop, so the number needed depends on how loops nest, not on their count.
const maxRounds = 24

// declared checks a declared function. It returns nil if that is already under way.
func (c *checker) declared(decl *ast.FuncDecl) *summary {
	fn, ok := c.info.Defs[decl.Name].(*types.Func)
	if s, begun := c.summaries[decl]; begun || !ok || decl.Body == nil {
		return s
	}
	k := c.contractOf(fn)
	f := &function{outline: c.survey(decl), node: decl, body: decl.Body, sig: fn.Signature(), summary: summary{contract: *k}, inferred: c.onlyGo[fn]}
	s := c.follow(f)
	*k = s.contract
	slices.SortFunc(k.Flows, func(a, b flow) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for i, v := range f.params {
		if s.misused[v] {
			k.Takes = append(k.Takes, i)
		}
		if len(f.marks[markKey{retained, v}]) > 0 && f.shapeOf(v.Type()) == handle {
			k.Retains = append(k.Retains, i)
		}
	}
	return s
}

// literal is declared for a function literal. If a function of the library calls it,
// its parameters are borrowed and its results are owned.
func (c *checker) literal(lit *ast.FuncLit, o *outline, caller *types.Func) *summary {
	if s, begun := c.summaries[lit]; begun {
		return s
	}
	return c.follow(&function{
		outline: o, node: lit, body: lit.Body, sig: c.info.TypeOf(lit).(*types.Signature),
		inferred: caller == nil, callback: caller != nil && libraryName(caller.Pkg()) == "weak",
	})
}

func (f *function) isLiteral() bool {
	_, ok := f.node.(*ast.FuncLit)
	return ok
}

func (c *checker) follow(f *function) *summary {
	c.summaries[f.node] = nil
	f.checker = c
	f.tests, f.temps, f.sources = map[string]*test{}, map[tempKey]*types.Var{}, map[*types.Var]ast.Expr{}
	for _, set := range []*map[*types.Var]bool{&f.gave, &f.filled, &f.misused, &f.peers, &f.exposed, &f.loose, &f.fickle, &f.spread} {
		*set = map[*types.Var]bool{}
	}
	f.took, f.owns, f.lends = map[*types.Var]demand{}, map[int]bool{}, map[int]bool{}
	f.backward, f.deferrals = map[positioned]state{}, map[*types.Var]ast.Expr{}
	f.origins = map[*types.Var]map[*types.Var]bool{}
	f.auxiliaries, f.escapes = map[any]*types.Var{}, map[escape]*escape{}
	f.params = slices.AppendSeq([]*types.Var{f.sig.Recv()}, f.sig.Params().Variables())
	if err := f.settle(); err != nil {
		f.contract.Flows, f.contract.Unsure = nil, true
		f.found = []analysis.Diagnostic{{Pos: f.node.Pos(), Message: "arcvet gave up on this function, which is not checked: " + err.Error()}}
	}
	if c.checking {
		c.findings = append(c.findings, f.found...)
	}
	f.emptied = map[*types.Var]bool{}
	for v, cell := range f.exit.cells {
		f.emptied[v] = cell.may(released) && cell.must(released, empty)
	}
	s := f.summary
	c.summaries[f.node] = &s
	return &s
}

// settle walks the body until it learns no more. A fault in arcvet costs only this function.
func (f *function) settle() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	for range maxRounds {
		if f.round() {
			return nil
		}
	}
	return fmt.Errorf("its loops do not settle in %d rounds; split it", maxRounds)
}

// round walks the body once, and reports whether another walk would learn nothing.
func (f *function) round() bool {
	learnt := func() int {
		return len(f.gave) + len(f.loose) + len(f.fickle) + len(f.spread) + len(f.took) + len(f.exposed) + f.marked + int(f.lastWait)
	}
	before := learnt()
	f.state, f.exit = state{cells: map[*types.Var]cell{}}, state{}
	f.forward, f.found, f.unsettled = map[types.Object]state{}, nil, false
	f.contract.Flows, f.deferredWait, f.contract.Lends, f.contract.Unsure = nil, token.NoPos, false, false
	f.contract.Unlocks, f.locked = false, map[string]bool{}
	clear(f.misused)
	f.enter()
	f.statements(f.body.List)
	if f.reachable() {
		f.returnStmt(&ast.ReturnStmt{Return: f.body.Rbrace})
	}
	if learnt() != before {
		clear(f.backward) // those paths were followed knowing less
		clear(f.owns)
		clear(f.lends)
		return false
	}
	return !f.unsettled
}

func (f *function) enter() {
	for _, v := range f.params {
		if v != nil && canPoint(v.Type()) && f.shapeOf(v.Type()) != handle {
			k := kind{status: view, peer: v, memory: parameter, held: is[*types.Struct](v.Type())}
			if f.callback {
				k.memory = memoryOf(v.Type())
			}
			f.setViews(v, cell{{kind: k}})
		}
	}
	if recv := f.sig.Recv(); recv != nil && f.shapeOf(recv.Type()) != plain {
		f.put(recv, outerCell)
	}
	for i := range f.sig.Params().Len() {
		v := f.sig.Params().At(i)
		switch shape := f.shapeOf(v.Type()); {
		case shape == plain:
		case f.contract.consumes(i), f.inferred && f.took[v].verb == releasing && !isPredicate(f.sig):
			f.put(v, only(owned, &ast.Ident{NamePos: v.Pos(), Name: v.Name()}))
		case f.inferred, shape == pointer, shape == collection:
			f.put(v, outerCell)
		default:
			f.put(v, only(borrowed, nil))
		}
	}
	for v := range f.sig.Results().Variables() {
		if f.shapeOf(v.Type()) != plain {
			f.put(v, only(empty, nil))
		}
	}
}

// isPredicate reports whether a function's one result is a bool. That may tell the
// caller whether an argument was taken, as it tells slices.DeleteFunc.
func isPredicate(sig *types.Signature) bool {
	return sig.Results().Len() == 1 && isBool(sig.Results().At(0).Type())
}

func (f *function) returnStmt(s *ast.ReturnStmt) {
	results := f.sig.Results()
	values := make([]value, results.Len())
	switch {
	case len(s.Results) == 0:
		for i := range values {
			values[i] = f.read(results.At(i), &ast.Ident{NamePos: s.Pos(), Name: results.At(i).Name()})
		}
	case len(s.Results) < len(values):
		values = f.tuple(s.Results[0], len(values))
	default:
		for i, e := range s.Results {
			if _, bare := e.(*ast.Ident); !bare || !isFlag(f.info.TypeOf(e)) {
				values[i] = f.expr(e)
			}
		}
	}
	for i, v := range values {
		f.result(i, v, s)
	}
	for i := range values {
		var e ast.Expr = &ast.Ident{NamePos: s.Pos(), Name: results.At(i).Name()}
		views := f.viewsIn(results.At(i))
		if n := min(i, len(s.Results)-1); n >= 0 {
			e, views = s.Results[n], f.viewsOf(s.Results[n], i-n)
		}
		if canPoint(results.At(i).Type()) {
			f.escapeViews(views, escape{at: e, route: returning, to: i})
		}
	}
	f.leaveViews()
	f.returning = true
	f.drop(s, func(v *types.Var) bool { return within(v.Pos(), f.node) })
	f.returning = false
	for v, c := range f.cells {
		if c.may(owned) {
			f.filled[v] = true
		}
	}
	f.exit, f.state = f.join(f.exit, f.state), state{}
}

// result hands val to the caller.
func (f *function) result(i int, val value, s *ast.ReturnStmt) {
	named := f.sig.Results().At(i)
	shape := f.shapeOf(named.Type())
	if f.cell(named).isDeferred() && f.may(val, owned, alias) {
		f.reportf(s, "the deferred Release empties the named result %s before the caller gets it; "+
			"keep the handle in another variable, and return its Move()", named.Name())
		f.escape(val)
	}
	ours := f.may(val, owned) || f.may(val, alias) && shape != collection
	if ours {
		f.owns[i] = true
	}
	if f.may(val, unknown, outer, shared, borrowed, given, immortal) && !ours {
		f.lends[i] = true
	}
	if shape == handle && slices.ContainsFunc(val, func(o operand) bool { return !f.isSurelyOwned(o.v) }) {
		f.contract.Unsure = true
	}
	switch {
	case f.contract.Borrowed:
		f.borrow(val)
	case shape == plain, f.inferred && !ours:
		f.escape(val)
	default:
		f.give(val, returning)
	}
}

// closure applies what a function literal does to the variables that it captures.
func (f *function) closure(lit *ast.FuncLit, caller *types.Func, deferred bool) {
	if !f.checking {
		return
	}
	s := f.literal(lit, f.outline, caller)
	if s == nil {
		return
	}
	f.changes = f.changes || s.changes
	f.contract.Unlocks = f.contract.Unlocks || s.contract.Unlocks && !deferred
	f.noteExposed(f.captures(lit))
	captured := slices.Concat(slices.Collect(maps.Keys(s.gave)), slices.Collect(maps.Keys(s.filled)))
	for _, v := range slices.Compact(byPosition(captured)) {
		if within(v.Pos(), lit) {
			continue
		}
		if deferred && s.emptied[v] && s.took[v].v != nil {
			f.deferRelease(s.took[v].operand)
			continue
		}
		if d, ok := s.took[v]; ok && f.cell(v).must(borrowed, outer) && (!f.reassigned(v) || f.cell(v).must(outer)) {
			f.demand(d)
		}
		f.expose(v, s.gave[v], s.filled[v], lit)
	}
}

func (f *function) reassigned(v *types.Var) bool {
	_, ok := f.definition[v]
	return ok
}

func byPosition(vars []*types.Var) []*types.Var {
	slices.SortFunc(vars, func(a, b *types.Var) int {
		return cmp.Or(cmp.Compare(a.Pos(), b.Pos()), cmp.Compare(a.Name(), b.Name()))
	})
	return vars
}
