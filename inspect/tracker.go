package inspect

import (
	"strings"
	"sync"
	"unsafe"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/blockhook"
	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/trap"
	"github.com/swiftrt/swiftrt/refcount"
)

// A ledger keeps the records, and is what the runtime reports to.
type ledger struct {
	mu      sync.Mutex
	records map[unsafe.Pointer]*record

	// blocks counts the recorded blocks by a hash of their address, so that most
	// frees under a profile take no lock.
	blocks    [1 << 12]atomic.Int32
	observers int // checks and profiles, which need to see blocks
}

var tracker = &ledger{records: map[unsafe.Pointer]*record{}}

func init() { hooks.Objects = tracker }

// observe starts or stops one user's view of new objects and blocks. It needs the lock.
func (l *ledger) observe(delta int) {
	hooks.AddAdopters(int32(delta))
	if l.observers += delta; l.observers == 0 {
		blockhook.Current.Store(nil)
	} else {
		blockhook.Current.Store(&blockhook.Observer{Allocated: l.allocated, Freeing: l.freeing, Flush: l.flush})
	}
}

func (l *ledger) blockCount(p unsafe.Pointer) *atomic.Int32 {
	return &l.blocks[uint64(uintptr(p))*0x9e3779b97f4a7c15>>52]
}

// recordOf returns the record of an object, which it makes if need be. It needs the lock.
func (l *ledger) recordOf(h *object.Header) *record {
	r := l.records[h.Address()]
	if r == nil {
		r = &record{header: h, memory: payload(h)}
		l.records[h.Address()] = r
	}
	return r
}

func payload(h *object.Header) []byte {
	return unsafe.Slice((*byte)(h.Payload()), h.Class().Type.Size())
}

// forget drops a record that nothing needs any more. It needs the lock.
func (l *ledger) forget(r *record) {
	if r.scope == nil && r.watchers == nil && r.samples == nil && l.records[r.address()] == r {
		delete(l.records, r.address())
		if r.header == nil {
			l.blockCount(r.address()).Dec()
		}
	}
}

// Adopt implements hooks.Tracer.
func (l *ledger) Adopt(p unsafe.Pointer) hooks.Interest {
	h := (*object.Header)(p)
	s, watchers, sampled := currentScope(), watchersOfNew(h), sampleObject()
	if s == nil && watchers == nil && !sampled {
		return hooks.Ignored
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.recordOf(h)
	defer l.forget(r)
	if r.watchers = watchers; sampled {
		addSamples(objectProfile, r, 1)
	}
	if s.adopt(r) || watchers != nil {
		return hooks.Traced
	}
	return hooks.Sampled
}

// Retained implements hooks.Tracer.
func (l *ledger) Retained(p unsafe.Pointer, event hooks.Event, n int, toHandle bool) (owner uint32) {
	h := (*object.Header)(p)
	l.mu.Lock()
	r := l.records[h.Address()]
	switch {
	case r == nil || r.scope == nil:
	case event == hooks.Alloc:
		owner = firstOwner
	case toHandle:
		owner = r.addOwner(callers())
	default:
		r.addLoose(callers(), n)
	}
	watchers := r.watching()
	l.mu.Unlock()
	tell(watchers, h, event)
	return owner
}

// Releasing implements hooks.Tracer.
func (l *ledger) Releasing(p unsafe.Pointer, owner uint32, n int) (released func(), err error) {
	h := (*object.Header)(p)
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.records[h.Address()]
	if watchers := r.watching(); watchers != nil {
		released = func() { tell(watchers, h, hooks.Release) }
	}
	if r == nil || r.scope == nil {
		return released, nil
	}
	if !r.removeOwner(owner, n) {
		return nil, trap.New(refcount.ErrOverRelease, "one handle to %s was released twice, through a copy or a borrow; "+
			"Retain gives each owner a handle of its own%s\n%s", r.what(), r.history(owner),
			strings.TrimSuffix(callers().describe("  ", "released again at"), "\n"))
	}
	r.noteRelease(callers(), owner)
	return released, nil
}

// Notify implements hooks.Tracer.
func (l *ledger) Notify(p unsafe.Pointer, event hooks.Event) {
	h := (*object.Header)(p)
	var evicted []*record
	l.mu.Lock()
	r := l.records[h.Address()]
	watchers := r.watching()
	switch {
	case r == nil:
	case event == hooks.Deinited:
		evicted = l.retire(r)
	case event == hooks.Free:
		r.watchers = nil
		l.forget(r)
	}
	l.mu.Unlock()
	freeBlocks(evicted)
	tell(watchers, h, event)
}

// retire notes that an object is deinitialised or a block is freed. It needs the
// lock, and returns the records to pass to freeBlocks without it.
func (l *ledger) retire(r *record) (evicted []*record) {
	removeSamples(r)
	if r.scope != nil {
		return r.scope.quarantine(r)
	}
	l.forget(r)
	return nil
}

// History implements hooks.Tracer.
func (l *ledger) History(p unsafe.Pointer) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.records[p]; r != nil && r.scope != nil {
		return r.history(0)
	}
	return ""
}

func (l *ledger) allocated(p unsafe.Pointer, size, _ int) {
	s, samples := currentScope(), sampleBytes(size)
	if s == nil && samples == 0 {
		return
	}
	r := &record{memory: unsafe.Slice((*byte)(p), size)}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.records[p] = r
	l.blockCount(p).Inc()
	addSamples(byteProfile, r, samples)
	s.adopt(r)
	l.forget(r)
}

func (l *ledger) freeing(p unsafe.Pointer, size, _ int) (keep bool) {
	if l.blockCount(p).Load() == 0 {
		return false
	}
	var evicted []*record
	defer func() { freeBlocks(evicted) }()
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.records[p]
	if r == nil || r.header != nil || size != len(r.memory) { // the allocator traps a wrong size
		return false
	}
	if keep = r.scope != nil; keep {
		if r.live == nil {
			panic(trap.New(alloc.ErrNotAllocated, "an %s was freed twice%s", r.what(), r.history(0)))
		}
		r.noteRelease(callers(), 0)
	}
	evicted = l.retire(r)
	return keep
}

func (l *ledger) flush() {
	var evicted []*record
	l.mu.Lock()
	for _, s := range scopes {
		evicted = append(evicted, s.evict(0, 0)...)
	}
	l.mu.Unlock()
	freeBlocks(evicted)
}

// freeBlocks gives the allocator the blocks among records that have left quarantine.
func freeBlocks(records []*record) {
	for _, r := range records {
		if r.header == nil {
			alloc.SlowDealloc(r.address(), len(r.memory), alloc.DefaultAlignMask)
		}
	}
}
