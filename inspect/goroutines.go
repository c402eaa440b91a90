package inspect

import (
	"bytes"
	"context"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/goroutine"
)

// A goroutine inherits the profiler labels of the one that starts it, so a label
// that lists the enclosing checks marks every goroutine of a test. The only public
// way for a goroutine to read its labels is from the head of its own stack trace.
// That is slow, so the answer is cached.

const labelPrefix = "swiftrtcheck"

var labelPattern = regexp.MustCompile(labelPrefix + `((?:_\d+)+)`)

var (
	mainScope  atomic.Pointer[scope]
	testScopes atomic.Int32 // how many calls of Check are open

	// tracker.mu guards these two.
	entered = map[int64]*scope{} // by the goroutine that called Check
	cached  [1024]struct {
		goroutine int64
		scope     *scope
	}
)

// enterScope opens a check on the calling goroutine. leave takes it off again.
func enterScope() (s *scope, leave func()) {
	id, outer := goroutine.ID(), currentScope()
	s = openScope(outer)
	testScopes.Inc()
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	previous := entered[id]
	entered[id] = s
	setLabel(s)
	return s, func() {
		testScopes.Dec()
		tracker.mu.Lock()
		defer tracker.mu.Unlock()
		if entered[id] = previous; previous == nil {
			delete(entered, id)
		}
		if goroutine.ID() == id {
			setLabel(outer)
		}
	}
}

func setLabel(s *scope) {
	ctx, ids := context.Background(), ""
	for ; s != nil; s = s.parent {
		ids += "_" + strconv.Itoa(s.id)
	}
	if ids != "" {
		ctx = pprof.WithLabels(ctx, pprof.Labels("swiftrt", labelPrefix+ids))
	}
	pprof.SetGoroutineLabels(ctx)
}

// currentScope returns the check that covers the calling goroutine, or nil.
func currentScope() *scope {
	if testScopes.Load() == 0 {
		return mainScope.Load()
	}
	id := goroutine.ID()
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	s := entered[id]
	if s == nil {
		slot := &cached[id%int64(len(cached))]
		if slot.goroutine != id {
			slot.goroutine, slot.scope = id, labelledScope()
		}
		s = slot.scope
	}
	if s = s.open(); s == nil {
		return mainScope.Load()
	}
	return s
}

// labelledScope returns the innermost open check in the goroutine's label.
func labelledScope() *scope {
	const setting = "tracebacklabels=1"
	if settings := os.Getenv("GODEBUG"); !slices.Contains(strings.Split(settings, ","), setting) {
		if err := os.Setenv("GODEBUG", strings.TrimPrefix(settings+","+setting, ",")); err != nil {
			panic(err)
		}
	}
	trace := make([]byte, 1024)
	head, _, _ := bytes.Cut(trace[:runtime.Stack(trace, false)], []byte("\n"))
	if match := labelPattern.FindSubmatch(head); match != nil {
		for field := range strings.SplitSeq(string(match[1][1:]), "_") {
			if id, err := strconv.Atoi(field); err == nil && scopes[id] != nil {
				return scopes[id]
			}
		}
	}
	return nil
}
