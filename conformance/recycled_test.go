package conformance_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/internal/testutil"
)

func TestWithRecycledClasses(t *testing.T) { testutil.AgainRecycled(t, "TestTraces|TestBehaviours") }
