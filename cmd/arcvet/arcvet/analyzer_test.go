package arcvet_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/swiftrt/swiftrt/cmd/arcvet/arcvet"
)

// root returns the module's folder. Tests that load packages from there run the go
// command, so -short skips them.
func root(t *testing.T) string {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	dir, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestRules(t *testing.T) {
	var patterns []string
	for _, name := range []string{"store", "right", "wrong", "classes"} {
		patterns = append(patterns, "./cmd/arcvet/arcvet/testdata/"+name)
	}
	analysistest.Run(t, root(t), arcvet.Analyzer, patterns...)
}

func TestFixes(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, root(t), arcvet.Analyzer, "./cmd/arcvet/arcvet/testdata/fixes")
}
