package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/inspect"
)

func TestPrintsWhatSwiftDid(t *testing.T) {
	inspect.Check(t)
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	func() {
		defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
		os.Stdout = out
		main()
	}()
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(read(t, "original.out"), read(t, out.Name())); diff != "" {
		t.Errorf("output differs (-Swift +Go):\n%s", diff)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
