package inspect

import "github.com/swiftrt/swiftrt/internal/goroutine"

// A goroutine's work is put down to a check by the first of these that gives an answer:
//
//  1. It has called Check.
//  2. It has inherited the profiler label of a check (labels.go).
//  3. The goroutine that started it has called Check.
//  4. A census of all goroutines shows such an ancestor, its own or that of the test in its
//     synctest bubble, or shows that every test that is running lies within one check (census.go).
//
// tracker.mu guards everything here.

var (
	entered = map[int64]*scope{} // by the goroutine that called Check
	// enteredChanges counts the changes to entered.
	enteredChanges uint64

	// known caches what is slow to find out, by the goroutine's number.
	known [1024]knownGoroutine
)

type knownGoroutine struct {
	id     int64
	scope  *scope
	origin *origin // nil until it is needed
}

// enterScope opens a check on the calling goroutine. leave takes it off again.
func enterScope() (s *scope, leave func()) {
	id := goroutine.ID()
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	var outer *scope
	if len(entered) > 0 {
		outer = lookUp(id).scope.open()
	}
	s = openScope(outer)
	s.goroutine = id
	enter := func(s *scope) {
		if entered[id] = s; s == nil || s.goroutine != id {
			delete(entered, id)
		}
		enteredChanges++
		*slotOf(id) = knownGoroutine{}
	}
	enter(s)
	setLabel(s)
	return s, func() {
		tracker.mu.Lock()
		defer tracker.mu.Unlock()
		if entered[id] != s { // a later check is still open
			return
		}
		if enter(outer.open()); goroutine.ID() == id {
			setLabel(outer.open())
		}
	}
}

func slotOf(id int64) *knownGoroutine { return &known[uint64(id)%uint64(len(known))] }

// lookUp returns the entry of the calling goroutine, whose number is id.
func lookUp(id int64) *knownGoroutine {
	g := slotOf(id)
	if g.id != id {
		if *g = (knownGoroutine{id: id, scope: entered[id]}); g.scope == nil {
			g.scope = labelledScope()
		}
	}
	return g
}

// currentScope returns the check that answers for the calling goroutine. That is unchecked
// for a test that has none, and nil if the blame is in doubt. It may let go of the lock meanwhile.
func currentScope() *scope {
	if len(entered) == 0 {
		return nil
	}
	id := goroutine.ID()
	g := lookUp(id)
	if g.scope == unchecked {
		return unchecked
	}
	if s := g.scope.open(); s != nil {
		return s
	}
	if g.origin == nil {
		g.origin = new(ownOrigin())
	}
	origin := *g.origin
	if s := entered[origin.parent].open(); s != nil {
		return s
	}
	if !origin.isTest {
		return recentCensus(0).blame(origin)
	}
	// A test's ancestors outlive it, so a census that has its parent settles the matter.
	s := recentCensus(origin.parent).inherited(origin.parent)
	if s == nil {
		s = unchecked
	}
	lookUp(id).scope = s
	return s
}
