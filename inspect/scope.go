package inspect

import (
	"reflect"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/refcount"
)

// A scope is one check. tracker.mu guards it, and the variables below.
type scope struct {
	id        int
	parent    *scope
	goroutine int64 // the one that called Check
	ending    bool  // its test is over
	closed    bool

	live, freed recordList
	written     groups // freed memory that was written to

	// presumed lists the containers that the test stored in statics, and that the check
	// could not read. They may hold any record up to the given serial number.
	presumed map[reflect.Type]uint64
}

var (
	scopes    = map[int]*scope{} // the open ones
	lastScope int
	mainScope *scope // of CheckMain

	// unchecked stands for any test that has no check.
	unchecked = &scope{closed: true}
)

func openScope(parent *scope) *scope {
	lastScope++
	s := &scope{id: lastScope, parent: parent}
	scopes[s.id] = s
	addUsers(+1, &hooks.Checks, &hooks.ObjectUsers, &hooks.BlockUsers)
	return s
}

// addUsers changes counters of package hooks.
func addUsers(delta int32, counters ...*int32) {
	for _, counter := range counters {
		atomic.AddInt32(counter, delta)
	}
}

// open returns s or the nearest scope around it that is still open, or nil.
func (s *scope) open() *scope {
	for s != nil && s.closed {
		s = s.parent
	}
	return s
}

// orMain is open, but falls back on the scope of CheckMain.
func (s *scope) orMain() *scope {
	if s = s.open(); s == nil {
		return mainScope
	}
	return s
}

// encloses reports whether inner is s, or lies within it.
func (s *scope) encloses(inner *scope) bool {
	for inner != nil && inner != s {
		inner = inner.parent
	}
	return inner == s
}

// gracePeriod is how long a check waits for its survivors to become fewer.
var gracePeriod = 500 * time.Millisecond

// close ends the check, and returns its report, which is empty if all is well.
func (s *scope) close() string {
	leaks, evicted := s.finish()
	freeBlocks(evicted)
	return s.report(leaks)
}

// finish takes every record off the check. It returns those that leaked, and the blocks to free.
func (s *scope) finish() (leaks, evicted []*record) {
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	s.ending = true
	leaks = s.survivors()
	// Pauses are counted, not the clock, so that a starved machine gets more time.
	for waited, fewest := time.Duration(0), len(leaks); len(leaks) > 0 && waited < gracePeriod; {
		pause := min(waited+50*time.Microsecond, gracePeriod/10)
		unlocked(func() { time.Sleep(pause) })
		waited += pause
		if leaks = s.survivors(); len(leaks) < fewest {
			waited, fewest = min(waited, gracePeriod/10), len(leaks)
		}
	}
	if len(leaks) > 0 {
		c := takeCensus()
		s.presumeUnsearched()
		leaks, _ = split(s.passOnDoubtful(s.survivors(), c), func(r *record) bool {
			return r.header != nil && r.header.Snapshot().State != refcount.Live // its teardown is under way
		})
		noteHeldByLeaks(leaks)
	}

	for s.live.first != nil {
		s.live.first.moveTo(nil)
	}
	for s.freed.first != nil {
		evicted = quarantine.evict(s.freed.first, evicted)
	}
	if s.closed = true; s == mainScope {
		mainScope = s.parent
	}
	delete(scopes, s.id)
	addUsers(-1, &hooks.Checks, &hooks.ObjectUsers, &hooks.BlockUsers)
	if len(scopes) == 0 {
		resetStatics()
	}
	return leaks, evicted
}

// unlocked calls f without tracker.mu, which the caller holds.
func unlocked(f func()) {
	tracker.mu.Unlock()
	defer tracker.mu.Lock()
	f()
}

// survivors returns the live records for which the test has no excuse. Those that only
// other tests hold, it passes on to them.
func (s *scope) survivors() (records []*record) {
	s.searchStatics()
	for r := range s.live.all {
		if !r.kept && r.holders == 0 {
			records = append(records, r)
		}
	}
	records, _ = split(records, s.presumes)
	records, reported := split(records, (*record).heldOnlyByLeaks)
	noteHeldByLeaks(reported)

	for s != mainScope {
		var heir *scope
		rest, theirs := split(records, func(r *record) bool {
			other := r.heldOnlyByOthers()
			if heir == nil {
				heir = other
			}
			return other != nil && other == heir
		})
		if heir == nil {
			break
		}
		for _, r := range theirs {
			r.moveTo(heir.orMain())
		}
		records = rest
	}
	return records
}

// split separates the records that match, with all that they hold, from the rest.
func split(records []*record, matches func(*record) bool) (rest, matched []*record) {
	var roots []*record
	for _, r := range records {
		if matches(r) {
			roots = append(roots, r)
		}
	}
	if len(roots) == 0 {
		return records, nil
	}
	left := make(map[uintptr]bool, len(records))
	for _, r := range records {
		left[r.address] = true
	}
	w := searcher{blocks: tracker.liveBlocks > 0, reached: func(p unsafe.Pointer) (enter bool) {
		enter = left[uintptr(p)]
		delete(left, uintptr(p))
		return enter
	}}
	for _, r := range roots {
		if r.header != nil {
			w.object(r.header)
		}
		delete(left, r.address)
	}
	for _, r := range records {
		if left[r.address] {
			rest = append(rest, r)
		} else {
			matched = append(matched, r)
		}
	}
	return rest, matched
}

// liveObjects returns the objects that are alive under the calling goroutine's check.
func liveObjects() (objects []*object.Header) {
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	if s := currentScope().orMain(); s != nil {
		for r := range s.live.all {
			if r.header != nil {
				objects = append(objects, r.header)
			}
		}
	}
	return objects
}
