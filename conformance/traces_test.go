package conformance_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A scenario is one run of Swift's runtime, from nothing.
type scenario struct {
	name  string
	steps []step
}

// A step is one line of a trace.
type step struct {
	line      int
	operation string
	outcome   string // the result, then each state that changed
}

func parseTrace(text string) ([]scenario, error) {
	var scenarios []scenario
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if name, ok := strings.CutPrefix(line, "== "); ok {
			scenarios = append(scenarios, scenario{name: name})
		} else if operation, outcome, ok := strings.Cut(line, " => "); ok && scenarios != nil {
			last := &scenarios[len(scenarios)-1]
			last.steps = append(last.steps, step{i + 1, operation, outcome})
		} else if line != "" {
			return nil, fmt.Errorf("line %d: %q is neither a scenario's name nor a recorded step of one", i+1, line)
		}
	}
	if scenarios == nil {
		return nil, errors.New("no scenario")
	}
	return scenarios, nil
}

// check replays s, and describes the first step at which the library and Swift differ.
func (s scenario) check() error {
	operations := make([]string, len(s.steps))
	for i, step := range s.steps {
		operations[i] = step.operation
	}
	outcomes := replay(operations)
	for i, step := range s.steps {
		got := "(not reached)"
		if i < len(outcomes) {
			got = outcomes[i]
		}
		if got != step.outcome {
			return fmt.Errorf("line %d: %s\n  Swift: %s\nswiftrt: %s", step.line, step.operation, step.outcome, got)
		}
	}
	return nil
}

func TestTraces(t *testing.T) {
	folder := cmp.Or(os.Getenv("SWIFTRT_TRACES"), filepath.Join("testdata", "traces"))
	for _, file := range filesIn(t, folder, ".trace") {
		t.Run(file, func(t *testing.T) {
			scenarios, err := parseTrace(readFile(t, folder, file+".trace"))
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range scenarios {
				t.Run(s.name, func(t *testing.T) {
					if err := s.check(); err != nil {
						t.Error(err)
					}
				})
			}
		})
	}
}

func TestChangedTraceIsNoticed(t *testing.T) {
	recorded := readFile(t, "testdata", "traces", "directed.trace")
	for _, c := range []struct{ name, old, changed string }{
		{"word", "live:0x200000003", "live:0x400000003"},
		{"state", "deinited:0x100000003", "deiniting:0x100000003"},
		{"weak count", "freed:weak=1", "freed:weak=2"},
		{"missing state", "ok | o0=dead", "ok"},
		{"result", "unique o0 => true", "unique o0 => false"},
		{"counts", "=> 1 2 2", "=> 1 2 1"},
		{"trap", "non-zero retain count 2", "non-zero retain count 3"},
		{"kinds of access", "[modification, read]", "[read, modification]"},
		{"step after a trap", "[modification, read]", "[modification, read]\nend a0 => ok"},
		{"operation", "tryretain o0", "autorelease o0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			scenarios, err := parseTrace(strings.Replace(recorded, c.old, c.changed, 1))
			if err != nil {
				t.Fatal(err)
			}
			var differences []error
			for _, s := range scenarios {
				if err := s.check(); err != nil {
					differences = append(differences, err)
				}
			}
			if len(differences) != 1 {
				t.Errorf("%d scenarios differ, want 1: %v", len(differences), differences)
			}
		})
	}
}

func TestMalformedTraceIsRefused(t *testing.T) {
	for _, text := range []string{"", "alloc => o0 | o0=live:0x3\n", "== never-recorded\nalloc\n"} {
		if _, err := parseTrace(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// filesIn lists the files in folder that end in suffix, without it, and fails t
// if there are none.
func filesIn(t *testing.T, folder, suffix string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	if names == nil {
		t.Fatalf("%s holds no *%s", folder, suffix)
	}
	return names
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
