package conformance_test

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// Each row of the language table names a program, which must use every function, method and
// type that the row's Go column does. So a row cannot be wrong unnoticed.
func TestEveryRowOfTheMappingIsUsed(t *testing.T) {
	_, table, _ := strings.Cut(readFile(t, filepath.Join("..", "docs"), "swift-to-go.md"), "\n## Language\n")
	table, _, _ = strings.Cut(table, "\n## ")
	var (
		code        = regexp.MustCompile("`[^`]*`")
		name        = regexp.MustCompile(`\b(?:cow|exclusivity|heapobject|metadata|once|property|weak)\.[A-Z]\w*|\.[A-Z]\w+\(|\bDeinit\b`)
		portSources = parsePorts(t)
		rows        = 0
	)
	for line := range strings.Lines(table) {
		cells := strings.Split(strings.TrimSpace(line), " | ")
		if !strings.HasPrefix(line, "| ") || cells[0] == "| Swift" {
			continue
		}
		if rows++; len(cells) != 3 || !code.MatchString(cells[2]) {
			t.Errorf("this row names no program: %s", line)
			continue
		}
		used := map[string]bool{}
		for _, program := range code.FindAllString(cells[2], -1) {
			port := ports[strings.Trim(program, "`")]
			if port == nil {
				t.Fatalf("there is no port of %s", program)
			}
			function := runtime.FuncForPC(reflect.ValueOf(port).Pointer()).Name()
			portSources.reach(strings.TrimPrefix(filepath.Ext(function), "."), used, map[string]bool{})
		}
		for _, want := range name.FindAllString(strings.Join(code.FindAllString(cells[1], -1), " "), -1) {
			if !used[strings.Trim(want, ".(")] {
				t.Errorf("%s is not used by the program of this row: %s", want, line)
			}
		}
	}
	if rows == 0 {
		t.Error("found no table")
	}
}

// sources holds a package's declarations by name. A type's include its methods.
type sources map[string][]ast.Node

func parsePorts(t *testing.T) sources {
	s := sources{}
	for _, name := range filesIn(t, ".", ".go") {
		file, err := parser.ParseFile(gotoken.NewFileSet(), name, readFile(t, name+".go"), parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			s.add(declaration)
		}
	}
	delete(s, "ports") // which leads to every port
	return s
}

func (s sources) add(declaration ast.Decl) {
	ast.Inspect(declaration, func(n ast.Node) bool {
		var name *ast.Ident
		switch n := n.(type) {
		case *ast.FuncDecl:
			if name = n.Name; n.Recv != nil {
				name = firstName(n.Recv.List[0].Type)
			}
		case *ast.TypeSpec:
			name = n.Name
		case *ast.ValueSpec:
			name = n.Names[0]
		default:
			return true
		}
		s[name.Name] = append(s[name.Name], n)
		return false
	})
}

func firstName(e ast.Expr) *ast.Ident {
	for n := range ast.Preorder(e) {
		if name, ok := n.(*ast.Ident); ok {
			return name
		}
	}
	return nil
}

// reach notes the methods and the qualified names in a declaration, and in those that it mentions.
func (s sources) reach(name string, used, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	for _, declaration := range s[name] {
		for n := range ast.Preorder(declaration) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				used[n.Name.Name] = true
			case *ast.SelectorExpr:
				if used[n.Sel.Name] = true; n.X == firstName(n.X) {
					used[firstName(n.X).Name+"."+n.Sel.Name] = true
				}
			case *ast.Ident:
				s.reach(n.Name, used, seen)
			}
		}
	}
}
