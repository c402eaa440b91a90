package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A record is what is known of one object or off-heap block. tracker.mu guards it.
type record struct {
	address uintptr
	class   *class.Class // nil for a block
	// header is nil for a block. It is nil too once an ordinary object is deinitialised,
	// unless it is watched, so that the collector can have it.
	header   *object.Header
	block    []byte
	ownPages bool // the block shares its pages with no other
	watchers watcherList

	// The rest is kept only under a check.
	scope          *scope
	previous, next *record // in scope.live or scope.freed
	serial         uint64  // records that are made later have higher ones

	made     count
	madeHeld bool             // the first owner has not released it
	owners   map[uint32]count // the other handles that have not been released
	last     uint32           // the last owner's number
	loose    int              // counts that belong to no handle
	looseAt  []stack          // where such counts were taken, since there were last none
	releases []release        // the latest distinct ones, oldest first

	kept    bool    // it is meant to live on
	holders int     // how many statics hold it
	holder  *static // the last one that did

	freed    bool
	slot     int      // in the quarantine
	poisoned [][]byte // memory that must not change
	sum      uint64   // of that memory
}

// A count says where a strong count was taken, and under which check.
type count struct {
	at        stack
	by        *scope
	goroutine int64
	inLeak    bool // an object that has been reported holds it
}

func newCount(by *scope) count { return count{at: callers(), by: by, goroutine: goroutine.ID()} }

type release struct {
	at    stack
	n     int
	owner uint32 // of the latest from this stack
}

const (
	firstOwner   = 1
	keptReleases = 8
)

// A recordList is a doubly linked list, oldest first. The zero value is empty.
type recordList struct{ first, last *record }

func (l *recordList) push(r *record) {
	if r.previous = l.last; l.last == nil {
		l.first = r
	} else {
		l.last.next = r
	}
	l.last = r
}

func (l *recordList) remove(r *record) {
	if r.previous == nil {
		l.first = r.next
	} else {
		r.previous.next = r.next
	}
	if r.next == nil {
		l.last = r.previous
	} else {
		r.next.previous = r.previous
	}
	r.previous, r.next = nil, nil
}

func (l *recordList) all(yield func(*record) bool) {
	for r := l.first; r != nil && yield(r); r = r.next {
	}
}

// isLive reports whether r, which may be nil, is alive under a check.
func (r *record) isLive() bool { return r != nil && r.scope != nil && !r.freed }

// moveTo puts a live record under the check s, or under none if s is nil.
func (r *record) moveTo(s *scope) {
	if r.scope != nil {
		r.scope.live.remove(r)
		tracker.countLive(r, -1)
	}
	if r.scope = s; s != nil {
		s.live.push(r)
		tracker.countLive(r, +1)
	}
	tracker.forget(r)
}

func (r *record) what() string {
	if r.class != nil {
		return oneLine(r.class.String())
	}
	return fmt.Sprintf("off-heap block of %d bytes", len(r.block))
}

// addOwner returns a number for a new handle, or 0 if none is free.
func (r *record) addOwner(c count) uint32 {
	if len(r.owners) >= object.MaxOwner/2 {
		r.addLoose(c.at, 1)
		return 0
	}
	if r.owners == nil {
		r.owners = map[uint32]count{}
	}
	for {
		r.last = max((r.last+1)&object.MaxOwner, firstOwner+1)
		if _, taken := r.owners[r.last]; !taken {
			r.owners[r.last] = c
			return r.last
		}
	}
}

func (r *record) addLoose(at stack, n int) {
	if r.loose += n; len(r.looseAt) < keptReleases && !slices.Contains(r.looseAt, at) {
		r.looseAt = append(r.looseAt, at)
	}
}

// retainedAt returns where an owner that has not released got its count.
func (r *record) retainedAt(owner uint32) (stack, bool) {
	if owner == firstOwner {
		return r.made.at, r.madeHeld
	}
	c, ok := r.owners[owner]
	return c.at, ok
}

// removeOwner accounts for the release of n counts. It reports false if they are
// those of an owner that has already released.
func (r *record) removeOwner(owner uint32, n int) bool {
	if _, held := r.retainedAt(owner); held {
		r.madeHeld = r.madeHeld && owner != firstOwner
		delete(r.owners, owner)
		return true
	}
	if owner != 0 {
		return false
	}
	if r.loose = max(r.loose-n, 0); r.loose == 0 {
		r.looseAt = nil
	}
	return true
}

// heldOnlyByOthers returns another test that has taken a count, if r's own has none left.
// Otherwise it returns nil. A count whose blame is in doubt is taken to be another test's
// only if a static has shared the object.
func (r *record) heldOnlyByOthers() (other *scope) {
	if r.loose > 0 || r.madeHeld && !r.made.inLeak {
		return nil
	}
	for _, c := range r.owners {
		switch {
		case c.inLeak:
		case r.scope.encloses(c.by):
			return nil
		case c.by == unchecked, c.by.open() != nil && c.by.open() != r.scope:
			other = c.by
		case r.holder == nil:
			return nil
		case other == nil:
			other = unchecked
		}
	}
	return other
}

// unreleased returns where each count that may be outstanding was taken, apart from those of
// the given owners, and how many are outstanding. That is fewer if counts were released by
// hand, since those cannot be told apart.
func (r *record) unreleased(except map[ownerKey]bool) (suspects []stack, n int) {
	if r.madeHeld && !except[ownerKey{r, firstOwner}] {
		suspects = append(suspects, r.made.at)
	}
	for _, owner := range slices.Sorted(maps.Keys(r.owners)) {
		if !except[ownerKey{r, owner}] {
			suspects = append(suspects, r.owners[owner].at)
		}
	}
	if n = len(suspects); r.header != nil {
		handles := len(r.owners)
		if r.madeHeld {
			handles++
		}
		n = max(n+r.header.Snapshot().Bits.Strong()-handles, 1)
	}
	for _, at := range slices.Backward(r.looseAt) {
		suspects = append(suspects, at)
	}
	return suspects, n
}

type ownerKey struct {
	*record
	owner uint32
}

func (r *record) noteRelease(at stack, owner uint32) {
	n := 1
	if i := slices.IndexFunc(r.releases, func(old release) bool { return old.at == at }); i >= 0 {
		n += r.releases[i].n
		r.releases = slices.Delete(r.releases, i, i+1)
	} else if len(r.releases) == keptReleases {
		r.releases = slices.Delete(r.releases, 0, 1)
	}
	r.releases = append(r.releases, release{at, n, owner})
}

// history says where the object was made and released. It marks the release of
// the given owner, if that is not 0.
func (r *record) history(owner uint32) string {
	var text strings.Builder
	text.WriteString(r.made.at.describe("made at"))
	for i, release := range r.releases {
		heading := "released at"
		switch {
		case owner != 0 && release.owner == owner:
			heading = "this handle was first released at"
		case i == len(r.releases)-1:
			heading = "last released at"
		case release.n > 1:
			heading = fmt.Sprintf("released %d times at", release.n)
		}
		text.WriteString(release.at.describe(heading))
	}
	return "\n" + strings.TrimSuffix(text.String(), "\n")
}
