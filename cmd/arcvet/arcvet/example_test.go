package arcvet_test

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/passes/copylock"

	"github.com/swiftrt/swiftrt/cmd/arcvet/arcvet"
)

// This is the main function of a linter that runs arcvet beside another analyzer.
func Example() {
	multichecker.Main(arcvet.Analyzer, copylock.Analyzer)
}
