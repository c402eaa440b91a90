package bench_test

import (
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The speed rests on common paths that make no call. Slow paths are called through
// a parameter, and so do not appear by name.
func TestInlining(t *testing.T) {
	if testing.Short() || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("needs the compiler, and a target whose atomics are intrinsic")
	}
	listing, err := exec.Command("go", "build", "-o", t.TempDir(), "-gcflags=-S", "./testdata/inlined").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	want := map[string][]string{
		"main.strong":   nil,
		"main.element":  {"cow.(*Array"},
		"main.embedded": {"refcount.(*Counts).releaseSlow", "refcount.(*Counts).retainSlow"},
		"main.loads":    {"object.(*Header).newOwner", "object.Unowned.Load", "object.Weak.loadSlow"},
		"main.create":   {"heapobject.admit", "object.AllocObject"},
	}

	name := regexp.MustCompile(`^(?:[^[ ]*/)?([^[ ]*)`)
	got, function := map[string][]string{}, ""
	for line := range strings.Lines(string(listing)) {
		if strings.Contains(line, " STEXT ") {
			function = name.FindStringSubmatch(line)[1]
			if _, wanted := want[function]; !wanted {
				function = ""
			} else {
				got[function] = nil
			}
		} else if _, callee, ok := strings.Cut(line, "\tCALL\tgithub.com/"); ok && function != "" {
			got[function] = append(got[function], strings.TrimSuffix(strings.TrimSpace(name.FindStringSubmatch(callee)[1]), "(SB)"))
			slices.Sort(got[function])
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the calls differ (-want +got):\n%s", diff)
	}
}
