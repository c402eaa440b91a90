package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("ARCVET_TEST_MAIN") != "" {
		main()
	}
	m.Run()
}

func TestCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("ARCVET_TEST_MAIN", "1")
	for name, command := range map[string][]string{"alone": {self}, "vettool": {"go", "vet", "-vettool=" + self}} {
		t.Run(name, func(t *testing.T) {
			out, err := exec.Command(command[0], append(command[1:], "./arcvet/testdata/fixes", "./arcvet/testdata/far")...).CombinedOutput()
			// This finding needs a directive from another package, and so does far's silence.
			if err == nil || !strings.Contains(string(out), "r is borrowed, but is consumed") || strings.Count(string(out), ".go:") != 10 {
				t.Errorf("got %v, want failure with ten findings:\n%s", err, out)
			}
		})
	}
}
