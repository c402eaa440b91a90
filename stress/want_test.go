package stress

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/swiftrt/swiftrt/internal/testutil"
)

// Failures are collected here, because a Deinit has no testing.T at hand, and
// runs where a panic or a Goexit would be taken for an injected one.
var failures struct {
	sync.Mutex
	list []string
}

func failf(format string, args ...any) {
	failures.Lock()
	defer failures.Unlock()
	text := fmt.Sprintf(format, args...)
	if len(failures.list) == 0 {
		text += "\n" + string(debug.Stack())
	}
	if len(failures.list) < 10 {
		failures.list = append(failures.list, text)
	}
}

func takeFailures() string {
	failures.Lock()
	defer failures.Unlock()
	text := strings.Join(failures.list, "\n")
	failures.list = nil
	return text
}

func want(ok bool, otherwise string) {
	if !ok {
		failf("%s", otherwise)
	}
}

func wantEqual[T comparable](got, want T, what string) {
	if got != want {
		failf("%s: got %v, want %v", what, got, want)
	}
}

func wantIs(err, kind error) {
	if !errors.Is(err, kind) {
		failf("got error %v, want %v", err, kind)
	}
}

func wantTrap(kind error, f func()) { wantIs(testutil.Recover(f), kind) }
