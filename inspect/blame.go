package inspect

import (
	"reflect"

	"github.com/swiftrt/swiftrt/internal/layout"
)

// Two kinds of survivor are not the fault of the test that is ending: what only a leak holds that
// another check has reported, and what a shared worker may have made for another test.
//
// tracker.mu guards everything here.

// allCounts reports whether each count of r belongs to a handle, and matches.
func (r *record) allCounts(matches func(count) bool) bool {
	if r.loose > 0 || r.madeHeld && !matches(r.made) {
		return false
	}
	for _, c := range r.owners {
		if !matches(c) {
			return false
		}
	}
	return r.madeHeld || len(r.owners) > 0
}

func (r *record) heldOnlyByLeaks() bool {
	return r.allCounts(func(c count) bool { return c.inLeak })
}

// noteHeldByLeaks marks the counts that leaked objects hold on the objects of other checks.
func noteHeldByLeaks(leaks []*record) {
	for _, leak := range leaks {
		if leak.header == nil {
			continue
		}
		w := walker{unread: func(reflect.Type) {}, found: func(ref reference) {
			r := tracker.records[uintptr(ref.target.Address())]
			if ref.kind != layout.Strong || !r.isLive() || r.scope == leak.scope {
				return
			}
			if ref.owner == firstOwner {
				r.made.inLeak = true
			} else if c, held := r.owners[ref.owner]; held {
				c.inLeak = true
				r.owners[ref.owner] = c
			}
		}}
		w.object(leak.header)
	}
}

// passOnDoubtful gives a later check the records whose counts were all taken by goroutines that
// have outlived the test, if another test is under way. A pool that this test happened to start
// has its label, whoever it works for. passOnDoubtful returns the rest.
func (s *scope) passOnDoubtful(records []*record, c *census) (rest []*record) {
	other := s.otherTest(c)
	if other == nil || s == mainScope {
		return records
	}
	rest, doubtful := split(records, func(r *record) bool {
		return r.allCounts(func(taken count) bool {
			g, alive := c.goroutines[taken.goroutine]
			return taken.inLeak || alive && !g.isTest && entered[taken.goroutine] == nil
		})
	})
	heir := s.parent.orMain()
	if heir == nil {
		heir = other.open()
	}
	for _, r := range doubtful {
		r.moveTo(heir)
	}
	return rest
}

// otherTest returns the check of a test that has run alongside s and is not over. That is
// unchecked if no such test has a check, and nil if there is no such test.
func (s *scope) otherTest(c *census) (found *scope) {
	own := map[int64]bool{} // the test's goroutine, and those that wait for it
	for id := s.goroutine; id != 0; id = c.goroutines[id].parent {
		own[id] = true
	}
	for id, g := range c.goroutines {
		other := entered[id].open()
		if other == nil && g.isTest {
			other = c.inherited(id)
		}
		switch {
		case own[id], other != nil && other.ending:
		case other == nil || other.encloses(s):
			if g.isTest && !g.paused {
				found = unchecked
			}
		case !g.paused || other.id > s.id: // an older one that is paused has not run meanwhile
			return other
		}
	}
	return found
}
