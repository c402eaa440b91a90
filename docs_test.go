package swiftrt_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/swiftrt/swiftrt/"

var (
	packages = []string{"alloc", "cow", "exclusivity", "heapobject", "inspect", "metadata", "once", "property", "refcount", "weak"}
	others   = []string{"context", "fmt", "io", "os", "runtime", "runtime/pprof", "sync", "testing", "time", "github.com/google/go-cmp/cmp"}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func eachPage(t *testing.T, f func(t *testing.T, page, text string)) {
	for _, page := range append(must(filepath.Glob("docs/*.md")), "README.md") {
		t.Run(page, func(t *testing.T) { f(t, page, string(must(os.ReadFile(page)))) })
	}
}

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// The Go blocks of a page make up one file. Each text block is a part of what its
// main function and its tests print.
func TestCodeInDocs(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the compiler")
	}
	eachPage(t, func(t *testing.T, page, text string) {
		code := strings.Join(blocks(text, "go"), "\n")
		if code == "" {
			return
		}
		if string(must(format.Source([]byte(code)))) != code {
			t.Error("the code is not formatted")
		}
		output := run(t, code)
		for _, want := range blocks(text, "text") {
			if !strings.Contains(normalise(output), normalise(want)) {
				t.Errorf("the page shows\n%s\nbut the code prints\n%s", want, output)
			}
		}
	})
}

// normalise drops indentation and folders.
func normalise(output string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`\S*page_test\.go`).ReplaceAllString(output, "page_test.go")), " ")
}

func run(t *testing.T, code string) string {
	if strings.Contains(code, "func main()") {
		code += "\nfunc TestPage(*testing.T) { main() }\n"
	}
	source := "package page\n"
	for i, name := range append(packages, others...) {
		if i < len(packages) {
			name = module + name
		}
		if regexp.MustCompile(`\b` + path.Base(name) + `\.[A-Z]`).MatchString(code) {
			source += fmt.Sprintf("import %q\n", name)
		}
	}
	dir := t.TempDir()
	file, overlay, binary := filepath.Join(dir, "page_test.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "page.exe")
	for name, content := range map[string][]byte{
		file:    []byte(source + "//line page_test.go:1\n" + code),
		overlay: must(json.Marshal(map[string]map[string]string{"Replace": {"page/page_test.go": file}})),
	} {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-o", binary, "-overlay", overlay, "./page").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out, _ := exec.Command(binary).CombinedOutput() // some pages show tests that fail
	return string(out)
}

func TestNamesAndLinksInDocs(t *testing.T) {
	declared := map[string]bool{}
	for _, pkg := range packages {
		for _, file := range must(filepath.Glob(pkg + "/*.go")) {
			if !strings.HasSuffix(file, "_test.go") {
				declare(declared, pkg, must(parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)))
			}
		}
	}
	mention := regexp.MustCompile("`((?:" + strings.Join(packages, "|") + `)\.[A-Z]\w*)`)
	link := regexp.MustCompile(`\]\(([\w./-]+\.(?:md|svg))`)
	eachPage(t, func(t *testing.T, page, text string) {
		for _, match := range mention.FindAllStringSubmatch(text, -1) {
			if name := match[1]; !declared[name] && name != "weak.Pointer" { // that one is the standard library's
				t.Errorf("%s does not exist", name)
			}
		}
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Error(err)
			}
		}
	})
}

func declare(declared map[string]bool, pkg string, file *ast.File) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				declared[pkg+"."+n.Name.Name] = true
			}
			return false
		case *ast.TypeSpec:
			declared[pkg+"."+n.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range n.Names {
				declared[pkg+"."+name.Name] = true
			}
		}
		return true
	})
}
