package arcvet_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/swiftrt/swiftrt/cmd/arcvet/arcvet"
	"github.com/swiftrt/swiftrt/internal/testutil/verdicts"
)

var loaded = map[string][]*checker.Action{}

// load analyses the packages and their tests, and returns the result for each package.
func load(t *testing.T, patterns ...string) []*checker.Action {
	key := strings.Join(patterns, " ")
	if loaded[key] != nil {
		return loaded[key]
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: root(t), Tests: true}, patterns...)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("cannot load ", patterns, err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{arcvet.Analyzer}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	loaded[key] = graph.Roots
	return graph.Roots
}

// recheck analyses a package again with other files, and returns the findings.
func recheck(t *testing.T, act *checker.Action, files []*ast.File) (found []analysis.Diagnostic) {
	pkg := act.Package
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	config := types.Config{Importer: imports(pkg.Imports), Error: func(err error) {
		if !err.(types.Error).Soft { // a deletion may leave a variable unused
			t.Fatal(err)
		}
	}}
	checked, _ := config.Check("example.com/user", pkg.Fset, files, info)
	_, err := arcvet.Analyzer.Run(&analysis.Pass{
		Fset: pkg.Fset, Files: files, Pkg: checked, TypesInfo: info,
		ImportObjectFact:  act.ObjectFact,
		ExportObjectFact:  func(types.Object, analysis.Fact) {},
		AllPackageFacts:   act.AllPackageFacts,
		ExportPackageFact: func(analysis.Fact) {},
		Report:            func(d analysis.Diagnostic) { found = append(found, d) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

type imports map[string]*packages.Package

func (m imports) Import(path string) (*types.Package, error) { return m[path].Types, nil }

func parse(t *testing.T, fset *token.FileSet, name, source string) *ast.File {
	file, err := parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// releases returns the statements of file that call, defer or register a method Release.
func releases(file *ast.File) (found []ast.Stmt) {
	isRelease := func(e ast.Expr) bool {
		sel, ok := e.(*ast.SelectorExpr)
		return ok && sel.Sel.Name == "Release"
	}
	for n := range ast.Preorder(file) {
		var call *ast.CallExpr
		switch s := n.(type) {
		case *ast.ExprStmt:
			call, _ = s.X.(*ast.CallExpr)
		case *ast.DeferStmt:
			call = s.Call
		}
		if call != nil && (isRelease(call.Fun) || slices.ContainsFunc(call.Args, isRelease)) {
			found = append(found, n.(ast.Stmt))
		}
	}
	return found
}

// deleteReleases deletes each Release in turn, and counts how often arcvet notices.
func deleteReleases(t *testing.T, roots []*checker.Action) (caught int, missed []string) {
	done := map[string]bool{}
	for _, act := range roots {
		fset := act.Package.Fset
		for i, file := range act.Package.Syntax {
			name := fset.File(file.Pos()).Name()
			source, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			if done[name] {
				continue
			}
			done[name] = true
			for _, s := range releases(file) {
				from, to := fset.Position(s.Pos()), fset.Position(s.End())
				files := slices.Clone(act.Package.Syntax)
				files[i] = parse(t, fset, name, string(source[:from.Offset])+string(source[to.Offset:]))
				if len(recheck(t, act, files)) > len(act.Diagnostics) {
					caught++
				} else {
					missed = append(missed, fmt.Sprintf("%s/%s: %s", filepath.Base(filepath.Dir(name)), filepath.Base(name), source[from.Offset:to.Offset]))
				}
			}
		}
	}
	return caught, missed
}

func TestPrograms(t *testing.T) {
	roots := load(t, "./examples/...", "./bench/...", "./conformance/...")
	t.Run("silent", func(t *testing.T) {
		for _, act := range roots {
			for _, d := range act.Diagnostics {
				t.Errorf("%s: %s", act.Package.Fset.Position(d.Pos), d.Message)
			}
		}
	})
	t.Run("deletions", func(t *testing.T) {
		examples := slices.DeleteFunc(slices.Clone(roots), func(act *checker.Action) bool { return !strings.Contains(act.Package.PkgPath, "/examples/") })
		caught, missed := deleteReleases(t, examples)
		total := caught + len(missed)
		t.Logf("caught %d of %d deletions; missed %q", caught, total, missed)
		if caught == 0 || caught*10 < total*9 {
			t.Error("want at least 9 in 10")
		}
	})
}

// The work is measured in bytes allocated, which do not depend on the machine's load.
func TestLongFunctions(t *testing.T) {
	act := load(t, testdata+"classes")[0]
	for name, step := range map[string]string{
		"branches":  "if n == # { r.Release() } else if n > # { r.Assign(New()) }",
		"variables": "v#, err := Open(``); if err != nil { return }; defer v#.Release()",
		"flags":     "var v# Ref; f# := n > #; if f# { v# = New() }; if f# { v#.Release() }",
		"fields":    "p.Cur.Assign(New()); if n == # { p.ByName[`#`] = p.Cur.Retain() }; p.Conn.Get().Tick(); p.Data = p.Data[1:]",
		"escapes":   "if c := Dial(); n == # { go c.Get().Tick(); <-c.Get().Quit; c.Release() } else { c.Release() }",
		"loops":     "for range n { for i := range n { v := New(); if i == # { v.Release(); continue }; r.Assign(v) } }",
	} {
		work := func(steps int) float64 {
			var body strings.Builder
			for i := range steps {
				fmt.Fprintln(&body, strings.ReplaceAll(step, "#", fmt.Sprint(i)))
			}
			file := parse(t, act.Package.Fset, "long.go", fmt.Sprintf(
				"package fixes; import . %s; func long(n int, p *Pool) { r := New(); defer r.Release()\n%sNew() }",
				act.Package.Syntax[0].Imports[1].Path.Value, &body))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			found := recheck(t, act, []*ast.File{file})
			runtime.ReadMemStats(&after)
			if len(found) != 1 || !strings.Contains(found[0].Message, "the result of New()") {
				t.Fatalf("%s: got %v, want only the leak on the last line", name, found)
			}
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if ratio := work(1000) / work(100); ratio > 15 {
			t.Errorf("%s: ten times the steps allocate %.0f times the bytes", name, ratio)
		}
	}
}

// TestVerdicts holds arcvet to the table that tests the runtime's layouts.
func TestVerdicts(t *testing.T) {
	act := load(t, "./internal/testutil/verdicts")[0]
	fset := act.Package.Fset
	source, err := os.ReadFile(act.Package.GoFiles[0])
	if err != nil {
		t.Fatal(err)
	}
	file := parse(t, fset, "verdicts.go", strings.ReplaceAll(string(source), "//arc:ignore", "//"))
	found := recheck(t, act, []*ast.File{file})
	declared := map[string]ast.Node{}
	for n := range ast.Preorder(file) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			declared[spec.Name.Name] = spec
		}
	}
	rows := file.Decls[len(file.Decls)-1].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.CompositeLit).Elts
	if len(rows) != len(verdicts.Table) {
		t.Fatalf("found %d of the %d rows", len(rows), len(verdicts.Table))
	}
	for i, row := range rows {
		var messages []string // for the row, or for a type that it names
		for n := range ast.Preorder(row) {
			if id, ok := n.(*ast.Ident); ok {
				n = declared[id.Name]
			} else if n != row {
				continue
			}
			for _, d := range found {
				if n != nil && n.Pos() <= d.Pos && d.Pos < n.End() {
					messages = append(messages, d.Message)
				}
			}
		}
		got := verdicts.Untouched
		if len(messages) > 0 {
			got = verdicts.BadLayout
		}
		if strings.Contains(strings.Join(messages, ""), "Deinit would never run") {
			got = verdicts.BadDeinit
		}
		allowed := map[verdicts.Verdict][]verdicts.Verdict{
			verdicts.Untouched: {verdicts.Runs, verdicts.Untouched, verdicts.BadLayoutLate, verdicts.BadDeinitLate},
			verdicts.BadLayout: {verdicts.BadLayout, verdicts.BadLayoutLate},
			verdicts.BadDeinit: {verdicts.BadDeinit, verdicts.BadDeinitLate},
		}
		if !slices.Contains(allowed[got], verdicts.Table[i].Verdict) {
			t.Errorf("%s: got %q", fset.Position(row.Pos()), messages)
		}
	}
}

// A value that moves one variable further on each turn takes a round for each variable.
func TestGivingUp(t *testing.T) {
	act := load(t, testdata+"classes")[0]
	var body strings.Builder
	for i := 40; i > 0; i-- {
		fmt.Fprintf(&body, "v%d = v%d\n", i, i-1)
	}
	var names []string
	for i := range 41 {
		names = append(names, fmt.Sprint("v", i))
	}
	file := parse(t, act.Package.Fset, "long.go", fmt.Sprintf(
		"package fixes; import . %s; func long(r Ref) { var %s Ref; for { %s v0 = r } }; func short() { New() }",
		act.Package.Syntax[0].Imports[1].Path.Value, strings.Join(names, ", "), &body))
	found := recheck(t, act, []*ast.File{file})
	if len(found) != 2 || !strings.Contains(found[0].Message, "gave up") || !strings.Contains(found[1].Message, "the result of New()") {
		t.Errorf("got %v, want a notice for one function and a leak in the other", found)
	}
}

// Each call of these chains has two ways to look at the one before it.
func TestLongExpressions(t *testing.T) {
	act := load(t, testdata+"classes")[0]
	file := parse(t, act.Package.Fset, "long.go", fmt.Sprintf(`package fixes; import . %s; import %q
		type box struct{ inner *box }
		func (b *box) wrap(n int) *box { if n > 0 { return b }; return &box{b} }
		func chain(b *box) *box { return b%s }
		func nest() Ref { return %sRef{}%s }
		func leak() { New() }`,
		act.Package.Syntax[0].Imports[1].Path.Value, "github.com/swiftrt/swiftrt/heapobject",
		strings.Repeat(".wrap(1)", 100), strings.Repeat("heapobject.New(Item{Next: ", 100), strings.Repeat("})", 100)))
	if found := recheck(t, act, []*ast.File{file}); len(found) != 1 {
		t.Errorf("got %v, want only the leak", found)
	}
}
