// Silrun runs a Swift program on this runtime, and shows its counts as they change.
//
//	silrun [-trace] [-leaks] FILE.sil|FILE.swift
//
// It exits with 0 if the program finished, 1 if it trapped, 2 if the input is bad or
// not supported, and 3 if -leaks found any. docs/sil.md is the manual.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
	"github.com/swiftrt/swiftrt/sil/interp"
)

// The exit statuses.
const (
	finished = iota
	trapped
	badInput
	leaked
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	var options interp.Options
	flags := flag.NewFlagSet("silrun", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.BoolVar(&options.Trace, "trace", false, "write a line for each call to the runtime, among the program's output")
	flags.BoolVar(&options.TraceAll, "trace-all", false, "trace the arrays that carry arguments too")
	flags.StringVar(&options.Follow, "follow", "", "trace only this `class`, with its subclasses and statics")
	flags.BoolVar(&options.Leaks, "leaks", false, "report the objects alive at exit that no global reaches")
	graph := flags.String("graph", "", "draw the leaks in this `file`: Mermaid if it ends in .mmd, and otherwise Graphviz")
	flags.Usage = func() {
		_, _ = fmt.Fprintln(stderr, "usage: silrun [flags] FILE.sil|FILE.swift")
		flags.PrintDefaults()
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return finished
	case err != nil:
		return badInput
	case flags.NArg() != 1:
		flags.Usage()
		return badInput
	}
	options.Leaks = options.Leaks || *graph != ""

	leaks, err := runFile(flags.Arg(0), options, stdout, stderr)
	if leaks != nil {
		_, _ = fmt.Fprint(stderr, leaks)
		err = draw(leaks, *graph)
	}
	var trap *interp.Trap
	switch {
	case errors.As(err, &trap):
		_, _ = fmt.Fprint(stderr, trap.Report())
		return trapped
	case err != nil:
		_, _ = fmt.Fprintln(stderr, "silrun:", err)
		return badInput
	case leaks != nil:
		return leaked
	}
	return finished
}

func runFile(file string, options interp.Options, stdout, stderr io.Writer) (*interp.Leaks, error) {
	module, err := load(file, stderr)
	if err != nil {
		return nil, err
	}
	options.Source = func(name string) ([]byte, error) {
		return os.ReadFile(filepath.Join(filepath.Dir(file), filepath.Base(name)))
	}
	out := &lineWriter{bufio.NewWriter(stdout)}
	options.Stdout = out
	leaks, err := interp.Run(module, options)
	return leaks, errors.Join(err, out.Flush())
}

// A lineWriter writes each line as it ends, so that a program that is killed loses no output.
type lineWriter struct{ *bufio.Writer }

func (w *lineWriter) WriteString(s string) (int, error) {
	n, err := w.Writer.WriteString(s)
	if err == nil && strings.HasSuffix(s, "\n") {
		err = w.Flush()
	}
	return n, err
}

func load(file string, stderr io.Writer) (*sil.Module, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	if filepath.Ext(file) != ".swift" {
		return sil.Parse(file, f)
	}
	swiftc := exec.Command("swiftc", "-emit-sil", "-Onone", "-g", "-module-name", "main", "./"+filepath.Base(file))
	swiftc.Dir, swiftc.Stderr = filepath.Dir(file), stderr
	text, err := swiftc.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%s needs swiftc on PATH: install Swift from https://www.swift.org/install/, "+
			"or run a file made elsewhere with swiftc -emit-sil -Onone -g -module-name main", file)
	}
	if err != nil {
		return nil, fmt.Errorf("swiftc could not compile %s: %w", file, err)
	}
	return sil.Parse("the SIL of "+file, bytes.NewReader(text))
}

func draw(leaks *interp.Leaks, file string) error {
	switch {
	case file == "":
		return nil
	case filepath.Ext(file) == ".mmd":
		return os.WriteFile(file, []byte(leaks.Graph.Mermaid()), 0o666)
	}
	return os.WriteFile(file, []byte(leaks.Graph.DOT()), 0o666)
}
