package testutil

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/swiftrt/swiftrt/internal/hooks"
)

const recycleVariable = "SWIFTRT_TEST_RECYCLED"

func init() { hooks.RecycleEveryClass = os.Getenv(recycleVariable) != "" }

// AgainRecycled runs the tests that match pattern in a new process, in which every
// class is recycled.
func AgainRecycled(t *testing.T, pattern string) {
	if testing.Short() {
		t.Skip("needs a second process")
	}
	cmd := exec.Command(os.Args[0], "-test.run="+pattern, "-test.skip="+t.Name())
	cmd.Env = append(os.Environ(), recycleVariable+"=1")
	if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "no tests to run") {
		t.Errorf("%v\n%s", err, out)
	}
}

// Steady keeps the pools from being emptied, or spread over Ps, until t ends.
func Steady(t *testing.T) {
	percent, procs := debug.SetGCPercent(-1), runtime.GOMAXPROCS(1)
	t.Cleanup(func() {
		debug.SetGCPercent(percent)
		runtime.GOMAXPROCS(procs)
	})
}

// Both runs f twice: as programs run, on the fast paths, and under check, which finds leaks
// but takes none of them. check is inspect.Check, which this package cannot import, since
// the packages below inspect use it in their own tests.
func Both[TB any](t *testing.T, check func(TB), f func(t *testing.T)) {
	t.Run("plain", f)
	t.Run("checked", func(t *testing.T) {
		check(any(t).(TB))
		f(t)
	})
}
