package inspect

import (
	"flag"
	"fmt"
	"os"
	"regexp"
)

// TB is the part of testing.TB that [Check] needs.
type TB interface {
	Helper()
	Errorf(format string, args ...any)
	Cleanup(func())
}

// Check fails t if an object or an off-heap block that the test makes from here on
// is still alive at its end. Call it first, so that it ends after the test's own
// cleanups. The report names each retain that was never released, and each cycle.
// If anything survives, goroutines that are winding down get half a second to release it.
//
// The check covers the calling goroutine and those that it starts, at any depth,
// subtests included. It marks them with a profiler label, which replaces the caller's
// labels. While no other test is running, it covers every other goroutine too.
// A goroutine that outlives the test may be a worker that other tests share. If one
// of those is still under way, a check that ends later answers for that goroutine's counts.
//
// What the test stores in an immortal object, a once.Lazy or a property.Static is no
// leak, if it does so in the initialiser, in Set or in Modify. Pass anything else that
// is meant to live on to [Keep].
//
// Under a check, misuse gives more evidence. Releasing one strong handle twice through
// a copy panics at the second release. The panic for a stale handle says where its
// object was made and released. A use of freed off-heap bytes faults. A freed object
// of a recycled class is not reused but filled with poison, and a write that changes it
// fails the test. The last three hold for the 16,384 objects and blocks that were freed
// last, up to 32 MiB of them.
//
// In a fuzz test, call Check in the target. Given the F while fuzzing, it fails at once.
func Check(t TB) {
	t.Helper()
	if isFuzzing(t) {
		t.Errorf("swiftrt: inspect.Check(f) cannot see the inputs that are fuzzed, since they run in other processes; " +
			"call inspect.Check(t) first in the function that is given to f.Fuzz")
		return
	}
	s, leave := enterScope()
	t.Cleanup(func() {
		t.Helper()
		defer leave()
		if report := s.close(); report != "" {
			t.Errorf("%s", report)
		}
	})
}

// isFuzzing reports whether t is a testing.F that -fuzz selects.
func isFuzzing(t TB) bool {
	f, ok := t.(interface {
		Fuzz(target any)
		Name() string
	})
	if !ok || testFlag("test.fuzz") == "" {
		return false
	}
	selected, err := regexp.MatchString(testFlag("test.fuzz"), f.Name())
	return selected || err != nil
}

func testFlag(name string) string {
	if f := flag.Lookup(name); f != nil {
		return f.Value.String()
	}
	return ""
}

// CheckMain is [Check] for everything in a package's tests that no other check
// covers. It runs them, prints any report, and returns the exit code:
//
//	func TestMain(m *testing.M) { os.Exit(inspect.CheckMain(m)) }
func CheckMain(m interface{ Run() int }) int {
	tracker.mu.Lock()
	s := openScope(mainScope)
	mainScope = s
	tracker.mu.Unlock()

	code := m.Run()
	if testFlag("test.fuzz") != "" && testFlag("test.fuzzworker") != "true" {
		fmt.Fprintln(os.Stderr, "swiftrt: inspect.CheckMain cannot report on the inputs that were fuzzed, since they ran in other processes; "+
			"inspect.Check(t) in the fuzz target can")
	}
	if report := s.close(); report != "" {
		fmt.Fprintf(os.Stderr, "%s\nFAIL\n", report)
		return max(code, 1)
	}
	return code
}
