// Package checktest runs a test with and without a leak check.
package checktest

import (
	"testing"

	"github.com/swiftrt/swiftrt/inspect"
)

// Both runs f twice: as programs run, on the fast paths and with memory reused,
// and under inspect.Check, which finds leaks but does neither.
func Both(t *testing.T, f func(t *testing.T)) {
	t.Run("plain", f)
	t.Run("checked", func(t *testing.T) {
		inspect.Check(t)
		f(t)
	})
}
