package inspect

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/trap"
	"github.com/swiftrt/swiftrt/refcount"
)

// A ledger keeps the records, and is what the runtime reports to.
type ledger struct {
	mu      sync.Mutex
	records map[uintptr]*record // by address; of the dead, only blocks and watched objects
	spare   *record             // one that nothing refers to any more
	serial  uint64              // of the newest record

	live, liveBlocks int // under all checks; the first includes the second
}

var tracker = &ledger{records: map[uintptr]*record{}}

func init() { hooks.Objects, hooks.Blocks, hooks.Statics = tracker, tracker, tracker }

// add makes r the record of its address, and puts it under the check s, which may be nil.
// It needs the lock.
func (l *ledger) add(r *record, s *scope) {
	l.records[r.address] = r
	if s != nil {
		l.serial++
		r.serial, r.made, r.madeHeld = l.serial, newCount(s), true
		r.moveTo(s)
	}
}

// objectRecord returns a new record. It needs the lock.
func (l *ledger) objectRecord(h *object.Header) (r *record) {
	if r, l.spare = l.spare, nil; r == nil {
		r = new(record)
	}
	*r = record{address: uintptr(h.Address()), class: h.Class(), header: h, releases: r.releases[:0]}
	return r
}

func (l *ledger) countLive(r *record, delta int) {
	if l.live += delta; r.class == nil {
		l.liveBlocks += delta
	}
}

// forget unlists a listed record, unless it is still to be found by its address. It needs the lock.
func (l *ledger) forget(r *record) {
	if (r.scope == nil || r.freed && r.class != nil) && r.watchers.list == nil {
		delete(l.records, r.address)
	}
}

// Adopt implements hooks.Tracer.
func (l *ledger) Adopt(p unsafe.Pointer) hooks.Interest {
	h := (*object.Header)(p)
	sampled := sampleObject(h)
	switch {
	case (hooks.Checking() || classWatchers.count.Load() > 0) && l.trace(h):
		if !sampled {
			samples.orphan(uintptr(p))
		}
		return hooks.Traced
	case sampled:
		return hooks.Sampled
	}
	return hooks.Ignored
}

// trace makes a record of a new object, and reports whether a check or a watcher wants one.
func (l *ledger) trace(h *object.Header) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, watchers := currentScope().orMain(), watchersOfNew(h)
	if s == nil && watchers.list == nil {
		return false
	}
	r := l.objectRecord(h)
	r.watchers = watchers
	l.add(r, s)
	return true
}

// Retained implements hooks.Tracer.
func (l *ledger) Retained(p unsafe.Pointer, event hooks.Event, n int, toHandle bool) (owner uint32) {
	var by *scope
	l.mu.Lock()
	if event != hooks.Alloc {
		by = currentScope()
	}
	r := l.records[uintptr(p)]
	switch {
	case !r.isLive():
	case event == hooks.Alloc:
		owner = firstOwner
	case toHandle:
		owner = r.addOwner(newCount(by))
	default:
		r.addLoose(callers(), n)
	}
	watchers := r.watching()
	l.mu.Unlock()
	tell(watchers, (*object.Header)(p), event)
	return owner
}

// Releasing implements hooks.Tracer.
func (l *ledger) Releasing(p unsafe.Pointer, owner uint32, n int) (released func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.records[uintptr(p)]
	if watchers := r.watching(); watchers != nil {
		released = func() { tell(watchers, (*object.Header)(p), hooks.Release) }
	}
	if !r.isLive() {
		return released, nil
	}
	if !r.removeOwner(owner, n) {
		return nil, trap.New(refcount.ErrOverRelease, "one handle to %s was released twice, through a copy or a borrow; "+
			"Retain gives each owner a handle of its own%s\n%s", r.what(), r.history(owner),
			strings.TrimSuffix(callers().describe("released again at"), "\n"))
	}
	r.noteRelease(callers(), owner)
	return released, nil
}

// Notify implements hooks.Tracer.
func (l *ledger) Notify(p unsafe.Pointer, event hooks.Event) {
	if event == hooks.Deinited {
		samples.remove(uintptr(p))
	}
	var evicted []*record
	l.mu.Lock()
	r := l.records[uintptr(p)]
	watchers := r.watching()
	switch {
	case event == hooks.Deinited && r.isLive():
		evicted = quarantine.admit(r)
	case event == hooks.Free && watchers != nil:
		r.watchers = watcherList{}
		l.forget(r)
	}
	l.mu.Unlock()
	freeBlocks(evicted)
	tell(watchers, (*object.Header)(p), event)
}

// History implements hooks.Tracer.
func (l *ledger) History(p unsafe.Pointer) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.records[uintptr(p)]
	if !r.isLive() {
		r = quarantine.find((*object.Header)(p))
	}
	if r != nil {
		return r.history(0)
	}
	return ""
}

// WantsPages implements hooks.BlockTracer.
func (l *ledger) WantsPages() bool {
	if !hooks.Checking() {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return currentScope().orMain() != nil
}

// Allocated implements hooks.BlockTracer.
func (l *ledger) Allocated(p unsafe.Pointer, size int, ownPages bool) {
	sampleBlock(p, size)
	if !hooks.Checking() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if s := currentScope().orMain(); s != nil {
		l.add(&record{address: uintptr(p), block: unsafe.Slice((*byte)(p), size), ownPages: ownPages}, s)
	}
}

// Freeing implements hooks.BlockTracer.
func (l *ledger) Freeing(p unsafe.Pointer, size int) (keep bool) {
	samples.remove(uintptr(p))
	if !hooks.Checking() {
		return false
	}
	var evicted []*record
	defer func() { freeBlocks(evicted) }()
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.records[uintptr(p)]
	switch {
	case r == nil || r.class != nil || size != len(r.block): // the allocator traps a wrong size
		return false
	case r.freed:
		panic(trap.New(alloc.ErrNotAllocated, "an %s was freed twice%s", r.what(), r.history(0)))
	case r.size() > quarantineBytes:
		r.moveTo(nil)
		return false
	}
	r.noteRelease(callers(), 0)
	evicted = quarantine.admit(r)
	return true
}

// Flush implements hooks.BlockTracer.
func (l *ledger) Flush() {
	l.mu.Lock()
	evicted := quarantine.shrink(0, 0)
	l.mu.Unlock()
	freeBlocks(evicted)
}
