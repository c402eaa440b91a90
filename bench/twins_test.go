package bench_test

import (
	"flag"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

//go:generate go test -run TestRecycledTwins -update
var update = flag.Bool("update", false, "rewrite the recycled twins")

// Each file named *objects_test.go has a twin with the same code, in which every declared
// name ends in Recycled, and memory is heapobject.Recycled. Type parameters could do the
// same, but generic code does not compile as a user's plain code does.
func TestRecycledTwins(t *testing.T) {
	files, err := filepath.Glob("*objects_test.go")
	if err != nil || len(files) == 0 {
		t.Fatal("no files:", err)
	}
	sources, declared := map[string]string{}, map[string]bool{}
	for _, name := range files {
		text, _ := os.ReadFile(name)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		sources[name] = string(text)
		for name := range file.Scope.Objects { //nolint:staticcheck // only the file's own declarations are needed
			declared[name] = true
		}
	}
	names := regexp.MustCompile(`// .*|\b(` + strings.Join(slices.Collect(maps.Keys(declared)), "|") + `)\b`)
	for name, text := range sources {
		text = names.ReplaceAllStringFunc(strings.Replace(text, "memory = struct{}", "memory = heapobject.Recycled", 1), func(match string) string {
			if declared[match] {
				return match + "Recycled"
			}
			return "" // a comment
		})
		want, err := format.Source([]byte("// Code generated from " + name + " by go generate. DO NOT EDIT.\n\n" + text))
		twin := strings.Replace(name, "_test.go", "_recycled_test.go", 1)
		if err == nil && *update {
			err = os.WriteFile(twin, want, 0o666)
		}
		if got, _ := os.ReadFile(twin); err != nil || string(got) != string(want) {
			t.Errorf("%s is out of date: run go generate ./bench (%v)", twin, err)
		}
	}
}
