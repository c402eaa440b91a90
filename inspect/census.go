package inspect

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/swiftrt/swiftrt/internal/goroutine"
)

// An origin says who started a goroutine.
type origin struct {
	parent int64 // 0 for a timer's callback
	isTest bool  // package testing did
	bubble int64 // of package synctest, or 0
}

// A sighting is what a stack trace says of its goroutine.
type sighting struct {
	origin
	isBubbleTest bool // it runs the function that was given to synctest.Test
	blocked      bool // it does nothing until another goroutine or a timer wakes it
	paused       bool // package testing runs none of its test's code
}

// A census lists the goroutines that were alive at one moment. It never changes.
type census struct {
	goroutines map[int64]sighting
	bubbles    map[int64]int64 // the goroutine of each synctest bubble's test
	tests      int             // paused or not
	running    *scope          // the innermost check around all tests that are not paused, or nil

	unsettled bool   // a paused test was not blocked, and may be running by now
	changes   uint64 // enteredChanges then
	ended     time.Time
	took      time.Duration
}

var lastCensus = new(census) // tracker.mu guards it

func stackTraces(all bool) string {
	size := 4 << 10
	if all {
		size += runtime.NumGoroutine() << 10
	}
	for ; ; size *= 4 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, all); n < size {
			return string(buffer[:n])
		}
	}
}

// parseTrace reads one goroutine's trace, which looks like this:
//
//	goroutine 7 [chan receive]:
//	testing.(*T).Parallel(0xc000102000)
//		...
//	created by testing.(*T).Run in goroutine 1
func parseTrace(trace string) (id int64, s sighting) {
	head, frames, _ := strings.Cut(trace, "\n")
	number, _, _ := strings.Cut(strings.TrimPrefix(head, "goroutine "), " ")
	id, _ = strconv.ParseInt(number, 10, 64)
	_, state, _ := strings.Cut(head, "[")

	_, creator, _ := strings.Cut(frames, "\ncreated by ")
	creator, _, _ = strings.Cut(creator, "\n")
	function, parent, _ := strings.Cut(creator, " in goroutine ")
	s.parent, _ = strconv.ParseInt(parent, 10, 64)
	s.isBubbleTest = function == "testing/synctest.testingSynctestTest"
	s.isTest = s.isBubbleTest || strings.HasPrefix(function, "testing.")
	if _, bubble, ok := strings.Cut(state, "synctest bubble "); ok {
		_, _ = fmt.Sscanf(bubble, "%d", &s.bubble) // it stays 0 on failure
	}

	s.blocked = !strings.HasPrefix(state, "runn") && !strings.HasPrefix(state, "sleep") && !strings.HasPrefix(state, "preempted")
	s.paused = isPaused(frames, s.blocked)
	return id, s
}

// isPaused reports whether a test with these frames has not begun, is over, or waits for its
// subtests or its turn. It need not have blocked yet.
func isPaused(frames string, blocked bool) bool {
	has := func(function string) bool { return strings.Contains(frames, function) }
	switch {
	case has("testing.(*T).Run(") || has("testing.(*T).Parallel(") || has("internal/synctest.Run("):
		return true
	case has("testing.(*common).runCleanup("):
		return false
	case has("created by testing.(*T).Run "):
		return has("testing.tRunner.func1(") || strings.HasPrefix(frames, "testing.tRunner(") || !has("testing.tRunner(")
	}
	return blocked && strings.HasPrefix(frames, "testing.") // a benchmark or a fuzz test
}

func ownOrigin() origin {
	_, s := parseTrace(stackTraces(false))
	return s.origin
}

// takeCensus needs tracker.mu, and lets go of it meanwhile.
func takeCensus() *census {
	c := &census{goroutines: map[int64]sighting{}, bubbles: map[int64]int64{}, changes: enteredChanges}
	unlocked(func() {
		start := time.Now()
		for trace := range strings.SplitSeq(stackTraces(true), "\n\n") {
			id, s := parseTrace(trace)
			c.goroutines[id] = s
		}
		c.ended = time.Now()
		c.took = c.ended.Sub(start)
	})
	first := true
	for id, g := range c.goroutines {
		if !g.isTest && entered[id] == nil {
			continue
		}
		if g.isBubbleTest {
			c.bubbles[g.bubble] = id
		}
		if c.tests++; g.paused {
			c.unsettled = c.unsettled || !g.blocked
			continue
		}
		s := c.inherited(id)
		if first {
			c.running, first = s, false
		}
		for c.running != nil && !c.running.encloses(s) {
			c.running = c.running.parent
		}
	}
	return c
}

// recentCensus returns a census that lists the goroutine needed, unless that is 0. A census
// stops the world, so one serves for ten times as long as it took, if no check has begun or
// ended. Among many tests it serves even then, and leaves the blame in doubt.
func recentCensus(needed int64) *census {
	const manyTests = 32
	c := lastCensus
	if age := time.Since(c.ended); age >= 0 && age < 10*c.took {
		if _, listed := c.goroutines[needed]; c.changes == enteredChanges && !c.unsettled && (listed || needed == 0) {
			return c
		}
		if c.tests > manyTests && runtime.NumGoroutine() > manyTests {
			return &census{goroutines: c.goroutines}
		}
	}
	c = takeCensus()
	lastCensus = c
	return c
}

// inherited returns the check that a goroutine or its nearest live ancestor has called, or nil.
func (c *census) inherited(id int64) *scope {
	for ; id != 0; id = c.goroutines[id].parent {
		if s := entered[id].open(); s != nil {
			return s
		}
	}
	return nil
}

// blame returns the check that answers for a goroutine that has no label, or nil.
func (c *census) blame(o origin) *scope {
	if s := c.inherited(o.parent); s != nil {
		return s
	}
	if s := c.inherited(c.bubbles[o.bubble]); s != nil {
		return s
	}
	if s := c.running.open(); s != nil && !s.ending {
		return s
	}
	return nil
}

// isQuiet reports whether the objects that s leaked are left alone. It tries a few times,
// since a goroutine may be about to exit.
func (s *scope) isQuiet() bool {
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	for pause := time.Millisecond; !takeCensus().isQuietFor(s); pause *= 4 {
		if pause > 100*time.Millisecond {
			return false
		}
		unlocked(func() { time.Sleep(pause) })
	}
	return true
}

// isQuietFor reports whether no other test is running, the goroutines that s may have
// started have exited, and all others are blocked.
func (c *census) isQuietFor(s *scope) bool {
	self := goroutine.ID()
	for id, g := range c.goroutines {
		// Numbers are handed out in batches, so they give the order of starts only roughly.
		mayBeOwn := s.goroutine != 0 && g.parent >= s.goroutine
		if id != self && !g.paused && (!g.blocked || g.isTest || entered[id] != nil || mayBeOwn) {
			return false
		}
	}
	return true
}
