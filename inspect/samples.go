package inspect

import (
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"sync"
	"unsafe"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/object"
)

// A sampleTable lists what a profile or a leak report follows. It keeps no object from the
// collector, so the address of one that has leaked may come to be another's.
type sampleTable struct {
	mu        sync.Mutex
	byAddress map[uintptr]*sample
	entries   map[*profileEntry]bool // all that are in the profiles

	// counts has the number of samples by a hash of their address, so that most frees take no lock.
	counts [1 << 12]atomic.Int32
}

var samples = sampleTable{byAddress: map[uintptr]*sample{}, entries: map[*profileEntry]bool{}}

// A sample is one object or block.
type sample struct {
	entries []profileEntry
	cleanup runtime.Cleanup // reports the object when the collector finds it
}

// A profileEntry's address is its key in its profile.
type profileEntry struct{ profile *pprof.Profile }

// sampleObject offers a new object to the profile and to the leak report, and reports whether
// either follows it.
func sampleObject(h *object.Header) bool {
	r, reporter, entries := rates.Load(), leakReporter.Load(), 0
	if r != nil && rand.IntN(r.Objects) == 0 {
		entries = 1
	}
	if reporter != nil && rand.IntN(reporter.rate) != 0 {
		reporter = nil
	}
	if entries == 0 && reporter == nil {
		return false
	}
	s := new(sample)
	if reporter != nil {
		s.cleanup = reporter.follow(h, s)
	}
	samples.add(uintptr(h.Address()), s, objectProfile, entries)
	return true
}

// sampleBlock gives a new block size / rate entries in the profile, on average.
func sampleBlock(p unsafe.Pointer, size int) {
	if r := rates.Load(); r != nil {
		if n := (uint64(size) + rand.Uint64N(uint64(r.Bytes))) / uint64(r.Bytes); n > 0 {
			samples.add(uintptr(p), new(sample), byteProfile, int(n))
		}
	}
}

func (t *sampleTable) count(address uintptr) *atomic.Int32 { return &t.counts[spread(uint64(address))] }

// add lists s, with n entries in the profile.
func (t *sampleTable) add(address uintptr, s *sample, profile func() *pprof.Profile, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.take(address)
	t.byAddress[address] = s
	t.count(address).Inc()
	if n == 0 || rates.Load() == nil {
		return
	}
	skip := libraryDepth()
	s.entries = make([]profileEntry, n)
	for i := range s.entries {
		s.entries[i].profile, t.entries[&s.entries[i]] = profile(), true
		profile().Add(&s.entries[i], skip)
	}
}

// take unlists the sample at address, if there is one. It needs the lock.
func (t *sampleTable) take(address uintptr) {
	if t.byAddress[address] != nil {
		delete(t.byAddress, address)
		t.count(address).Dec()
	}
}

// with calls f, under the lock, if there is a sample at address.
func (t *sampleTable) with(address uintptr, f func(*sample)) {
	if t.count(address).Load() == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.byAddress[address]; s != nil {
		f(s)
	}
}

// remove ends the sample of an object that is deinitialised, or of a block that is freed.
func (t *sampleTable) remove(address uintptr) {
	t.with(address, func(s *sample) {
		t.take(address)
		s.cleanup.Stop()
		for i := range s.entries {
			t.removeEntry(&s.entries[i])
		}
	})
}

func (t *sampleTable) removeEntry(e *profileEntry) {
	e.profile.Remove(e)
	delete(t.entries, e)
}

// orphan unlists the sample of a leaked object whose address a new one has got. It stays in the profile.
func (t *sampleTable) orphan(address uintptr) { t.with(address, func(*sample) { t.take(address) }) }

// excuse keeps an object out of the leak report.
func (t *sampleTable) excuse(address uintptr) { t.with(address, func(s *sample) { s.cleanup.Stop() }) }

// emptyProfiles needs the lock.
func (t *sampleTable) emptyProfiles() {
	for e := range t.entries {
		t.removeEntry(e)
	}
	for address, s := range t.byAddress {
		if s.cleanup == (runtime.Cleanup{}) {
			t.take(address)
		}
	}
}
