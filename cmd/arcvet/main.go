// Arcvet reports ownership mistakes in programs that use swiftrt's handles.
//
// With a tool line for this package in go.mod:
//
//	go tool arcvet [-fix] packages
//	go vet -vettool="$(go tool -n arcvet)" packages
//
// The rules and directives are in docs/arcvet.md.
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/swiftrt/swiftrt/cmd/arcvet/arcvet"
)

func main() { singlechecker.Main(arcvet.Analyzer) }
