package arcvet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A contract is what a function's callers must know beyond its signature.
type contract struct {
	Consumes []int // indexes of parameters
	Borrowed bool  // the results
	NoReturn bool
}

func (*contract) AFact() {}

func (k *contract) String() string {
	var parts []string
	if len(k.Consumes) > 0 {
		parts = append(parts, fmt.Sprint("consumes ", k.Consumes))
	}
	if k.Borrowed {
		parts = append(parts, "borrowed")
	}
	if k.NoReturn {
		parts = append(parts, "noreturn")
	}
	return strings.Join(parts, ", ")
}

func (k *contract) consumes(param int) bool { return slices.Contains(k.Consumes, param) }

// contractOf returns the contract of a function from any package.
func (c *checker) contractOf(fn *types.Func) *contract {
	fn = fn.Origin()
	k := c.contracts[fn]
	if k != nil {
		return k
	}
	k = new(contract)
	c.contracts[fn] = k
	if decl := c.decls[fn]; decl != nil {
		c.readDoc(k, fn, decl.Doc)
		k.NoReturn = c.neverReturns(decl.Body)
	} else if fn.Pkg() != nil && fn.Pkg() != c.pass.Pkg {
		c.pass.ImportObjectFact(fn, k)
	}
	return k
}

// readContracts finds the package's contracts, and exports those that others can need.
func (c *checker) readContracts() {
	var all []*types.Func
	for _, file := range c.pass.Files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if fn, ok := c.info.Defs[decl.Name].(*types.Func); ok {
					c.decls[fn] = decl
					all = append(all, fn)
				}
			case *ast.GenDecl:
				if decl.Tok == token.TYPE {
					all = append(all, c.readInterfaces(decl)...)
				}
			}
		}
	}
	for _, fn := range all {
		if k := c.contractOf(fn); fn.Exported() && k.String() != "" {
			c.pass.ExportObjectFact(fn, k)
		}
	}
}

func (c *checker) readInterfaces(decl *ast.GenDecl) (methods []*types.Func) {
	ast.Inspect(decl, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok && field.Doc != nil && len(field.Names) == 1 {
			if fn, ok := c.info.Defs[field.Names[0]].(*types.Func); ok {
				c.readDoc(c.contractOf(fn), fn, field.Doc)
				methods = append(methods, fn)
			}
		}
		return true
	})
	return methods
}

// directive splits "//arc:verb words". A further comment on the line is not part of it.
func directive(comment *ast.Comment) (verb string, words []string, ok bool) {
	text, ok := strings.CutPrefix(comment.Text, "//arc:")
	if !ok {
		return "", nil, false
	}
	text, _, _ = strings.Cut(text, " //")
	words = strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(words) == 0 {
		return "", nil, true
	}
	return words[0], words[1:], true
}

func (c *checker) readDoc(k *contract, fn *types.Func, doc *ast.CommentGroup) {
	if doc == nil {
		return
	}
	for _, comment := range doc.List {
		switch verb, names, _ := directive(comment); verb {
		case "borrowed":
			k.Borrowed = true
		case "consumes":
			params := slices.Collect(fn.Signature().Params().Variables())
			for _, name := range names {
				if i := slices.IndexFunc(params, func(p *types.Var) bool { return p.Name() == name }); i >= 0 {
					k.Consumes = append(k.Consumes, i)
				} else {
					c.reportf(comment.Pos(), "%s has no parameter %s; name the parameters that it consumes", fn.Name(), name)
				}
			}
		}
	}
}

// readComments finds the silenced lines, and the directives that are misspelt.
func (c *checker) readComments() {
	for _, file := range c.pass.Files {
		var code map[line]bool
		for _, group := range file.Comments {
			for _, comment := range group.List {
				switch verb, words, ok := directive(comment); {
				case !ok, verb == "borrowed", verb == "consumes" && len(words) > 0:
				case verb == "ignore" && len(words) > 0:
					if code == nil {
						code = c.linesOfCode(file)
					}
					at := c.lineOf(comment.Pos())
					if !code[at] {
						at.number = c.lineOf(group.End()).number + 1
					}
					c.ignored[at] = true
				default:
					c.reportf(comment.Pos(), "malformed directive; write //arc:consumes NAME, //arc:borrowed or //arc:ignore REASON")
				}
			}
		}
	}
}

func (c *checker) linesOfCode(file *ast.File) map[line]bool {
	code := map[line]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if _, comment := n.(*ast.CommentGroup); comment || n == nil {
			return false
		}
		code[c.lineOf(n.Pos())], code[c.lineOf(n.End())] = true, true
		return true
	})
	return code
}

// neverReturns reports whether body has no return statement, and ends in a call that stops.
func (c *checker) neverReturns(body *ast.BlockStmt) bool {
	if body == nil || len(body.List) == 0 {
		return false
	}
	last, ok := body.List[len(body.List)-1].(*ast.ExprStmt)
	if !ok {
		return false
	}
	if call, ok := last.X.(*ast.CallExpr); !ok || !c.stops(call) {
		return false
	}
	for n := range ast.Preorder(body) {
		if _, ok := n.(*ast.ReturnStmt); ok {
			return false
		}
	}
	return true
}

// stops reports whether call panics, or ends the goroutine or the program.
func (c *checker) stops(call *ast.CallExpr) bool {
	switch fn := typeutil.Callee(c.info, call).(type) {
	case *types.Builtin:
		return fn.Name() == "panic"
	case *types.Func:
		// Loggers and tests are often behind interfaces, so these go by name.
		switch fn.Name() {
		case "Fatal", "Fatalf", "Fatalln", "Panic", "Panicf", "Panicln", "FailNow", "SkipNow", "Skipf":
			return true
		case "Exit", "Goexit", "Skip":
			if inPackage(fn, "os", "syscall", "runtime", "testing") {
				return true
			}
		}
		return c.contractOf(fn).NoReturn
	}
	return false
}
