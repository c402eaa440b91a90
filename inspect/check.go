package inspect

import (
	"container/list"
	"fmt"
	"os"

	"github.com/swiftrt/swiftrt/internal/roots"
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
//
// The check covers the calling goroutine and those that it starts, at any depth,
// subtests included. Parallel tests do not see each other's objects, except that
// survivors which a static's map could hold are left to the last check. It finds its
// goroutines by a profiler label, which replaces the caller's labels, and misses
// those that are started under other labels, or by a timer. Immortal objects,
// and what they, a once.Lazy or a property.Static hold, are not leaks.
//
// Under a check, misuse gives more evidence. Releasing one handle twice through a
// copy panics at the second release. The panic for a stale handle says where its
// object was made and released. Freed memory is not reused, and a write to it
// fails the test. The last two hold for the 16,384 objects and blocks that were
// freed last, up to 32 MiB of them.
func Check(t TB) {
	t.Helper()
	s, leave := enterScope()
	t.Cleanup(func() {
		t.Helper()
		leave()
		if report := s.close(); report != "" {
			t.Errorf("%s", report)
		}
	})
}

// CheckMain is [Check] for everything in a package's tests that no other check
// covers. It runs them, prints any report, and returns the exit code:
//
//	func TestMain(m *testing.M) { os.Exit(inspect.CheckMain(m)) }
func CheckMain(m interface{ Run() int }) int {
	s := openScope(nil)
	outer := mainScope.Swap(s)
	code := m.Run()
	mainScope.Store(outer)
	if report := s.close(); report != "" {
		fmt.Fprintf(os.Stderr, "%s\nFAIL\n", report)
		return max(code, 1)
	}
	return code
}

// A scope is one check. tracker.mu guards it.
type scope struct {
	id       int
	parent   *scope
	closed   bool
	inherits bool // it has taken over records that a parallel check could not judge

	live      list.List // of *record, oldest first
	freed     []*record // in quarantine, oldest first
	freedSize int
	written   groups // freed memory that was written to
}

var (
	scopes    = map[int]*scope{} // the open ones; tracker.mu guards it
	lastScope int
)

func openScope(parent *scope) *scope {
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	lastScope++
	s := &scope{id: lastScope, parent: parent}
	scopes[s.id] = s
	tracker.observe(+1)
	roots.Hold(+1)
	return s
}

// open returns s or the nearest scope around it that is still open, or nil.
func (s *scope) open() *scope {
	for s != nil && s.closed {
		s = s.parent
	}
	return s
}

// adopt puts a new object or block under the check, and reports whether there is one.
func (s *scope) adopt(r *record) bool {
	if s = s.open(); s == nil {
		return false
	}
	r.scope, r.live, r.made, r.madeHeld = s, s.live.PushBack(r), callers(), true
	return true
}

// records returns what is alive.
func (s *scope) records() []*record {
	records := make([]*record, 0, s.live.Len())
	for e := s.live.Front(); e != nil; e = e.Next() {
		records = append(records, e.Value.(*record))
	}
	return records
}

// parallel returns an open check whose test may be running now, or nil.
func (s *scope) parallel() *scope {
	waiting := map[*scope]bool{}
	for outer := s; outer != nil; outer = outer.parent {
		waiting[outer] = true
	}
	for _, other := range scopes {
		if !waiting[other] && other != mainScope.Load() {
			return other
		}
	}
	return nil
}

// close ends the check, and returns its report, which is empty if all is well.
func (s *scope) close() string {
	var evicted []*record
	defer func() { freeBlocks(evicted) }()
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	s.closed = true
	delete(scopes, s.id)
	defer tracker.observe(-1)
	defer roots.Hold(-1)

	evicted = s.evict(0, 0)
	live, heir := s.records(), s.parallel()
	leaks, unsure := leaked(live, heir != nil)
	for _, r := range unsure {
		r.scope, r.live, heir.inherits = heir, heir.live.PushBack(r), true
	}
	report := s.report(leaks)
	for _, r := range live {
		if r.scope == s {
			r.scope, r.live = nil, nil
			tracker.forget(r)
		}
	}
	s.live.Init()
	s.freed, s.written = nil, groups{}
	return report
}
