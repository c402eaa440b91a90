package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const root = "../../"

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return file
}

func expect(t *testing.T, status int, mention string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := run(args, &stdout, &stderr); got != status || !strings.Contains(stderr.String(), mention) {
		t.Errorf("silrun %v: status %d and %q, want %d and %q", args, got, stderr.String(), status, mention)
	}
	return stdout.String()
}

func TestStatuses(t *testing.T) {
	lesson := root + "examples/lessons/init.sil"
	text := read(t, lesson)
	expect(t, finished, "", "-leaks", lesson)
	expect(t, finished, "usage", "-h")
	expect(t, badInput, "usage")
	expect(t, badInput, "-fast", "-fast", lesson)
	expect(t, finished, "", "-follow", "Person", lesson)
	expect(t, finished, "", "-follow", "School", root+"examples/lessons/static.sil")
	if out := expect(t, badInput, `cannot follow "upil"`, "-follow", "upil", lesson); out != "" {
		t.Errorf("the program ran, and printed %q", out)
	}
	expect(t, badInput, "absent.sil", "absent.sil")
	expect(t, badInput, "notes.txt:1: this is not SIL", write(t, "notes.txt", "milk"))
	expect(t, badInput, "unknown instruction alloc_reef", write(t, "x.sil", strings.ReplaceAll(text, "alloc_ref", "alloc_reef")))
	overReleased := strings.ReplaceAll(text, "strong_retain", "strong_release")
	expect(t, trapped, "Swift call stack:\n", write(t, "x.sil", overReleased))

	leaky, graph := write(t, "x.sil", strings.ReplaceAll(text, "strong_release", "fix_lifetime")), write(t, "leaks.mmd", "")
	expect(t, finished, "", leaky)
	expect(t, leaked, "Pupil#1, made at init.swift:16", "-graph", graph, leaky)
	if drawing := read(t, graph); !strings.HasPrefix(drawing, "flowchart") || !strings.Contains(drawing, "desk") {
		t.Errorf("the graph is:\n%s", drawing)
	}
}

func TestSwiftFile(t *testing.T) {
	program := root + "examples/lessons/static.swift"
	t.Setenv("PATH", t.TempDir())
	expect(t, badInput, "swift.org/install", program)
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		return
	}
	t.Setenv("PATH", filepath.Dir(write(t, "swiftc", "#!/bin/sh\n[ \"$*\" = '-emit-sil -Onone -g -module-name main ./static.swift' ] && exec /bin/cat static.sil\n")))
	if got, want := expect(t, finished, "", program), "start\ncounting\nwas 30\n31\n"; got != want {
		t.Errorf("output = %q, want %q", got, want)
	}
	expect(t, badInput, "could not compile", root+"examples/lessons/weak.swift")
}

// TestDocs runs each command that the docs show, and compares each lesson with its file.
func TestDocs(t *testing.T) {
	t.Chdir(root)
	manual := read(t, "docs/sil.md")
	sessions := regexp.MustCompile("(?s)```console\n\\$ go run ./cmd/silrun ([^\n]*)\n(.*?)```").FindAllStringSubmatch(manual+read(t, "README.md"), -1)
	if len(sessions) < 3 {
		t.Fatalf("the docs show %d commands", len(sessions))
	}
	for _, session := range sessions {
		var got strings.Builder
		run(strings.Fields(session[1]), &got, &got)
		if diff := cmp.Diff(session[2], got.String()); diff != "" {
			t.Errorf("silrun %s (-docs +got):\n%s", session[1], diff)
		}
	}
	for _, lesson := range []string{"weak", "init", "static"} {
		if !strings.Contains(manual, read(t, "examples/lessons/"+lesson+".swift")) {
			t.Errorf("docs/sil.md does not show %s.swift as it is", lesson)
		}
	}
}
