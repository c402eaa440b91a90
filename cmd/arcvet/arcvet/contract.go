package arcvet

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A contract is what a function's callers must know beyond its signature.
type contract struct {
	// From its directives.
	Consumes []int // indexes of parameters
	Borrowed bool  // the results

	// From its body. Operand 0 is the receiver.
	NoReturn       bool
	Takes, Retains []int // the operands whose counts it uses without saying so, and those that it retains
	Lends          bool  // it returns a borrowed handle without saying so
	Unsure         bool  // it returns a handle that is not known to be owned
	Waits, Signals bool  // for, and to, other goroutines
	Locks, Unlocks bool  // it locks a mutex; it, or a goroutine of its, unlocks one that another has locked
	Weakens        bool  // it makes a weak, unowned or unmanaged reference to an operand
	Flows          []flow
}

func (*contract) AFact() {}

// String lists the fields that are set.
func (k *contract) String() string {
	var parts []string
	for field, v := range reflect.ValueOf(*k).Fields() {
		if !v.IsZero() && (v.Kind() != reflect.Slice || v.Len() > 0) {
			parts = append(parts, strings.TrimSuffix(fmt.Sprint(strings.ToLower(field.Name), " ", v), " true"))
		}
	}
	return strings.Join(parts, ", ")
}

// interfaces holds the directives of interface methods, by where each is declared. They
// cannot be facts about the methods, which other packages see as copies or cannot name.
type interfaces map[string]contract

func (*interfaces) AFact() {}

func (m *interfaces) String() string { return fmt.Sprint(len(*m), " methods") }

func (c *checker) methodKey(fn *types.Func) string {
	at := c.pass.Fset.Position(fn.Pos())
	return fmt.Sprint(fn.Pkg().Path(), " ", filepath.Base(at.Filename), " ", at.Line, " ", fn.Name())
}

func isAbstract(fn *types.Func) bool {
	return fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type())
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
	} else if fn.Pkg() != nil && isAbstract(fn) {
		*k = c.methods[c.methodKey(fn)]
	} else if fn.Pkg() != nil && fn.Pkg() != c.pass.Pkg {
		c.pass.ImportObjectFact(fn, k)
	}
	return k
}

// readContracts finds the package's functions, and the directives of all interfaces in sight.
func (c *checker) readContracts() {
	for _, imported := range c.pass.AllPackageFacts() {
		maps.Copy(c.methods, *imported.Fact.(*interfaces))
	}
	for _, file := range c.pass.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if fn, ok := c.info.Defs[n.Name].(*types.Func); ok {
					c.decls[fn] = n
				}
			case *ast.Field:
				if n.Doc == nil || len(n.Names) != 1 {
					continue
				}
				if fn, ok := c.info.Defs[n.Names[0]].(*types.Func); ok {
					var k contract
					if c.readDoc(&k, fn, n.Doc); k.String() != "" {
						c.methods[c.methodKey(fn)] = k
					}
				}
			}
		}
	}
	for _, fn := range c.functions() {
		c.contractOf(fn)
	}
}

// exportContracts passes on what other packages can need. Under go vet they see only
// the package facts of their direct imports, so each package repeats those of its own.
func (c *checker) exportContracts() {
	if len(c.methods) > 0 {
		c.pass.ExportPackageFact(&c.methods)
	}
	for fn, k := range c.contracts {
		if c.decls[fn] == nil || !fn.Exported() {
			continue
		}
		if !c.checking { // what such a function stores, it may well drop again
			k = &contract{Consumes: k.Consumes, Borrowed: k.Borrowed, NoReturn: k.NoReturn, Flows: slices.DeleteFunc(k.Flows, func(w flow) bool { return w.Route != returning })}
		}
		if k.String() != "" {
			c.pass.ExportObjectFact(fn, k)
		}
	}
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
