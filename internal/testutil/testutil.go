// Package testutil holds the helpers that the tests of several packages share.
package testutil

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/internal/race"
)

// Recover runs f and returns what it panicked with, as an error, or nil.
func Recover(f func()) (err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case error:
			err = v
		default:
			err = fmt.Errorf("%v", v)
		}
	}()
	f()
	return nil
}

// WantPanic fails t unless f panics with an error that matches kind and whose
// text holds each of parts.
func WantPanic(t testing.TB, f func(), kind error, parts ...string) {
	t.Helper()
	err := Recover(f)
	if !errors.Is(err, kind) {
		t.Fatalf("panic = %v, want one that matches %q", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("panic lacks %q:\n%v", part, err)
		}
	}
}

// EachProcs runs f as a subtest at GOMAXPROCS 2 and 16.
func EachProcs(t *testing.T, f func(t *testing.T)) {
	for _, procs := range []int{2, 16} {
		t.Run(fmt.Sprint("procs=", procs), func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
			f(t)
		})
	}
}

// Scale returns n, or a twentieth of it under -short or -race.
func Scale(n int) int {
	if testing.Short() || race.Enabled {
		return max(n/20, 1)
	}
	return n
}

// HeapInUse returns the bytes of live Go objects after two collections.
func HeapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// SeedRapid fixes the seed of property-based tests, unless -rapid.seed is given.
func SeedRapid(t testing.TB) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := errors.Join(seed.Value.Set("1"), flag.Set("rapid.nofailfile", "true")); err != nil {
			t.Fatal(err)
		}
	}
}

// WantInlined fails t unless the compiler inlines a call that matches each of
// the patterns, while it builds the tests of the package in the current folder.
func WantInlined(t *testing.T, patterns ...string) {
	if testing.Short() || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("needs the compiler, and a target whose atomics are intrinsic")
	}
	out, err := exec.Command("go", "test", "-c", "-o", os.DevNull, "-gcflags=-m", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)inlining call to ` + pattern + `$`).Match(out) {
			t.Errorf("no call to %s is inlined", pattern)
		}
	}
}

// A Log is a list of what has happened, in order, on one goroutine.
type Log []string

// Add appends an entry.
func (l *Log) Add(entry string) { *l = append(*l, entry) }

// Want fails t unless the log holds exactly these entries, and empties it.
func (l *Log) Want(t testing.TB, entries ...string) {
	t.Helper()
	if diff := cmp.Diff(entries, []string(*l)); diff != "" {
		t.Errorf("log differs (-want +got):\n%s", diff)
	}
	*l = nil
}

// Together runs the functions at once, and waits for them.
func Together(fs ...func()) {
	var wg sync.WaitGroup
	start := make(chan struct{})
	for _, f := range fs {
		wg.Go(func() {
			<-start
			f()
		})
	}
	close(start)
	wg.Wait()
}
