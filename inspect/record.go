package inspect

import (
	"container/list"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/object"
)

// A record is what is known of one object or off-heap block. tracker.mu guards it.
type record struct {
	header *object.Header // nil for a block
	memory []byte         // the payload, or the block

	watchers []*Watcher // replaced, never changed in place
	samples  []sample

	// The rest is kept only under a check.
	scope    *scope
	live     *list.Element // in scope.live, until it is freed
	made     stack
	madeHeld bool             // the first owner has not released it
	owners   map[uint32]stack // the other handles that have not been released
	last     uint32           // the last owner's number
	loose    int              // counts that belong to no handle
	looseAt  []stack          // where such counts were taken, since there were last none
	releases []release        // the latest distinct ones, oldest first
	sum      uint64           // of the memory, once it is freed and poisoned
}

type release struct {
	at    stack
	n     int
	owner uint32 // of the latest from this stack
}

const (
	firstOwner   = 1
	keptReleases = 8
)

func (r *record) address() unsafe.Pointer {
	if r.header != nil {
		return r.header.Address()
	}
	return unsafe.Pointer(unsafe.SliceData(r.memory))
}

func (r *record) what() string {
	if r.header != nil {
		return r.header.Class().String()
	}
	return fmt.Sprintf("off-heap block of %d bytes", len(r.memory))
}

// addOwner returns a number for a new handle, or 0 if none is free.
func (r *record) addOwner(at stack) uint32 {
	if len(r.owners) >= object.MaxOwner/2 {
		r.addLoose(at, 1)
		return 0
	}
	if r.owners == nil {
		r.owners = map[uint32]stack{}
	}
	for {
		r.last = max((r.last+1)&object.MaxOwner, firstOwner+1)
		if _, taken := r.owners[r.last]; !taken {
			r.owners[r.last] = at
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
		return r.made, r.madeHeld
	}
	at, ok := r.owners[owner]
	return at, ok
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

// unreleased returns where each outstanding count was taken, apart from those of
// the given owners. Counts that belong to no handle cannot be told apart, so while
// one is outstanding, all their sites are suspects.
func (r *record) unreleased(except map[ownerKey]bool) (stacks []stack) {
	if r.madeHeld && !except[ownerKey{r, firstOwner}] {
		stacks = append(stacks, r.made)
	}
	for _, owner := range slices.Sorted(maps.Keys(r.owners)) {
		if !except[ownerKey{r, owner}] {
			stacks = append(stacks, r.owners[owner])
		}
	}
	return append(stacks, r.looseAt...)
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
	text.WriteString(r.made.describe("  ", "made at"))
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
		text.WriteString(release.at.describe("  ", heading))
	}
	return "\n" + strings.TrimSuffix(text.String(), "\n")
}
