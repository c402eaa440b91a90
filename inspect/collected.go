package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"runtime"
	"strings"
	"sync"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A Leak is an object that the program lost before its last release, so that its Deinit never ran.
type Leak struct {
	Class string
	// Stack is where it was made: the program's own frames, innermost first.
	Stack []runtime.Frame
}

// String gives the class and the first few frames.
func (l Leak) String() string {
	return strings.TrimSuffix(fmt.Sprintf("swiftrt: a %s was collected with its Deinit never run\n%s",
		oneLine(l.Class), describeFrames("made at", l.Stack)), "\n")
}

// ReportLeaks follows one in rate of the objects that are made from now on, and calls f for each
// that the collector finds unreachable before its last release. That covers cycles too. A rate of
// 0 means 4096, and a nil f logs each leak. No Deinit is run for them. A leaked object that a
// weak reference, a weak.Map or a goroutine can still reach is not found: [StartProfile] shows those.
//
// f runs on a goroutine of the Go runtime's, as a cleanup does, and may be called from several at
// once. A panic goes to the error handler of package heapobject. stop ends the reports.
// ReportLeaks fails if rate is negative, or if it is already on.
func ReportLeaks(rate int, f func(Leak)) (stop func(), err error) {
	if rate < 0 {
		return nil, errors.New("swiftrt: the rate of a leak report must not be negative")
	}
	if f == nil {
		f = func(l Leak) { log.Print(l) }
	}
	if !leakReporter.CompareAndSwap(nil, &reporter{cmp.Or(rate, defaultObjectRate), f}) {
		return nil, errors.New("swiftrt: leaks are already being reported")
	}
	addUsers(+1, &hooks.ObjectUsers)
	return sync.OnceFunc(func() {
		addUsers(-1, &hooks.ObjectUsers)
		leakReporter.Store(nil)
	}), nil
}

type reporter struct {
	rate   int
	report func(Leak)
}

var leakReporter atomic.Pointer[reporter] // nil while it is off

// follow arranges the report on h, whose sample is s.
func (r *reporter) follow(h *object.Header, s *sample) runtime.Cleanup {
	class, made := h.Class().String(), callers()
	return runtime.AddCleanup(h, func(address uintptr) {
		samples.with(address, func(listed *sample) {
			if listed == s {
				samples.take(address)
			}
		})
		if leakReporter.Load() == r {
			object.Guard(func() { r.report(Leak{class, made.frames(len(returnAddresses{}))}) })
		}
	}, uintptr(h.Address()))
}
