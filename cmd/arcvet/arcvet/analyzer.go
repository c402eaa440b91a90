// Package arcvet defines an Analyzer that checks the ownership of swiftrt's handles.
//
// Parameters are borrowed, results are owned, and a variable owns one count. Three
// comments say otherwise:
//
//	//arc:consumes NAME...  in a doc comment: the function takes over these parameters
//	//arc:borrowed          in a doc comment: the caller does not own the result
//	//arc:ignore REASON     on a line or alone above it: report nothing there
//
// The analyzer interprets each function over its syntax tree. Where paths meet, a
// variable keeps each of its possible statuses, with the conditions that led to it,
// so the paths are never enumerated. What it cannot follow, it does not report.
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
	"golang.org/x/tools/go/types/typeutil"
)

// Analyzer reports handles that are leaked, released twice or used too late, and
// classes that the runtime would refuse.
var Analyzer = &analysis.Analyzer{
	Name: "arcvet",
	Doc: `check the ownership of swiftrt's handles

Parameters are borrowed, results are owned, and a variable owns one count. arcvet
reports the paths that break these rules, and the types that the runtime would
refuse. In a doc comment, "//arc:consumes NAME" marks a parameter as consumed and
"//arc:borrowed" marks the result as borrowed. "//arc:ignore REASON" silences a line.`,
	Run:       run,
	FactTypes: []analysis.Fact{new(contract), new(interfaces)},
}

// A checker holds what is known about one package.
type checker struct {
	pass *analysis.Pass
	info *types.Info

	// checking says that the package can use the library. Of any other, all that is
	// wanted is which results point into their arguments.
	checking bool

	methods   interfaces
	contracts map[*types.Func]*contract
	decls     map[*types.Func]*ast.FuncDecl
	ignored   map[line]bool
	shapes    map[types.Type]shape
	classes   typeutil.Map                 // for each class: whether a use that makes an instance has been checked
	onlyGo    map[*types.Func]bool         // for each function in use: only go statements call it
	summaries map[ast.Node]*summary        // nil while the function is being followed
	madeBy    map[*types.Var]*ast.CallExpr // the calls that initialise the package's variables
	findings  []analysis.Diagnostic
}

func run(pass *analysis.Pass) (any, error) {
	c := &checker{
		pass:      pass,
		info:      pass.TypesInfo,
		methods:   interfaces{},
		contracts: map[*types.Func]*contract{},
		decls:     map[*types.Func]*ast.FuncDecl{},
		ignored:   map[line]bool{},
		shapes:    map[types.Type]shape{},
		onlyGo:    map[*types.Func]bool{},
		summaries: map[ast.Node]*summary{},
		madeBy:    map[*types.Var]*ast.CallExpr{},
	}
	c.readContracts()
	defer c.exportContracts()
	if libraryName(pass.Pkg) != "" {
		return nil, nil
	}
	if c.checking = reachesLibrary(pass.Pkg, map[*types.Package]bool{}); c.checking {
		c.checkClasses()
		c.checkFunctions()
	} else {
		for _, fn := range c.functions() {
			if fn.Exported() && slices.ContainsFunc(slices.Collect(fn.Signature().Results().Variables()), func(v *types.Var) bool { return canPoint(v.Type()) }) {
				c.declared(c.decls[fn])
			}
		}
	}
	c.readComments()
	c.flush()
	return nil, nil
}

// functions returns the package's functions in the order of the source.
func (c *checker) functions() []*types.Func {
	return slices.SortedFunc(maps.Keys(c.decls), func(a, b *types.Func) int { return cmp.Compare(a.Pos(), b.Pos()) })
}

func (c *checker) checkFunctions() {
	c.findGoroutines()
	for _, init := range c.info.InitOrder {
		for _, v := range init.Lhs {
			c.madeBy[v], _ = ast.Unparen(init.Rhs).(*ast.CallExpr)
		}
	}
	for _, file := range c.pass.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				c.declared(n)
			case *ast.FuncLit:
				c.literal(n, c.survey(n), nil)
			default:
				return true
			}
			return false
		})
	}
}

// flush reports the first finding at each position, in the order of the source.
func (c *checker) flush() {
	slices.SortStableFunc(c.findings, func(a, b analysis.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
	for _, d := range slices.CompactFunc(c.findings, func(a, b analysis.Diagnostic) bool { return a.Pos == b.Pos }) {
		if !c.ignored[c.lineOf(d.Pos)] {
			c.pass.Report(d)
		}
	}
}

func (c *checker) reportf(pos token.Pos, format string, args ...any) {
	c.findings = append(c.findings, analysis.Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

type line struct {
	file   string
	number int
}

func (c *checker) lineOf(pos token.Pos) line {
	p := c.pass.Fset.PositionFor(pos, false)
	return line{p.Filename, p.Line}
}
