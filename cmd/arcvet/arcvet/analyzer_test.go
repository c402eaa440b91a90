package arcvet_test

import (
	"fmt"
	"os"
	"os/exec"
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

const testdata = "./cmd/arcvet/arcvet/testdata/"

func TestRules(t *testing.T) {
	results := analysistest.Run(t, root(t), arcvet.Analyzer, testdata+"store", testdata+"right", testdata+"wrong", testdata+"classes")
	for _, result := range results {
		for _, d := range result.Action.Diagnostics {
			if at := result.Action.Package.Fset.Position(d.Pos); filepath.Base(at.Filename) == "nofix.go" && len(d.SuggestedFixes) > 0 {
				t.Errorf("%s: offers the fix %q", at, d.SuggestedFixes[0].Message)
			}
		}
	}
}

// TestFixes applies every fix in a program that has mistakes of each kind, and runs it.
func TestFixes(t *testing.T) {
	act := analysistest.RunWithSuggestedFixes(t, root(t), arcvet.Analyzer, testdata+"fixes")[0].Action
	for _, d := range act.Diagnostics {
		if len(d.SuggestedFixes) != 1 {
			t.Errorf("%s: has no fix", act.Package.Fset.Position(d.Pos))
		}
	}
	source := filepath.Join(root(t), testdata, "fixes", "fixes.go")
	overlay := filepath.Join(t.TempDir(), "overlay.json")
	if err := os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {%q: %q}}`, source, source+".golden"), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "run", "-overlay", overlay, source).CombinedOutput(); err != nil || string(out) != "finished\n" {
		t.Errorf("the fixed program: %v\n%s", err, out)
	}
	if out, _ := exec.Command("go", "run", source).CombinedOutput(); string(out) == "finished\n" {
		t.Error("the program runs clean without its fixes")
	}
}
