package inspect

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"runtime/pprof"
	"sync"

	"go.uber.org/atomic"
)

// The names of the profiles, for pprof.Lookup and for /debug/pprof.
const (
	ObjectProfile  = "swiftrt.objects"
	OffHeapProfile = "swiftrt.offheap"
)

// Rates says how much one sample stands for. The profiles count samples, so
// multiply their figures by these. A zero field has its default.
type Rates struct {
	Objects int // live objects; 4096 by default
	Bytes   int // live bytes from alloc.SlowAlloc; 1 MiB by default
}

var (
	objectProfile = sync.OnceValue(func() *pprof.Profile { return pprof.NewProfile(ObjectProfile) })
	byteProfile   = sync.OnceValue(func() *pprof.Profile { return pprof.NewProfile(OffHeapProfile) })
	rates         atomic.Pointer[Rates] // nil while no profile runs
)

// StartProfile samples the objects and off-heap blocks that are made from now on,
// and keeps each in a runtime/pprof profile, under the stack that made it, for as
// long as it is alive. stop empties the profiles. StartProfile fails if a rate is
// negative, or if a profile is already running.
func StartProfile(r Rates) (stop func(), err error) {
	if r.Objects < 0 || r.Bytes < 0 {
		return nil, errors.New("swiftrt: a profile's rates must not be negative")
	}
	objectProfile()
	byteProfile()
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	if !rates.CompareAndSwap(nil, &Rates{cmp.Or(r.Objects, 4096), cmp.Or(r.Bytes, 1<<20)}) {
		return nil, errors.New("swiftrt: a profile is already running")
	}
	tracker.observe(+1)
	return sync.OnceFunc(func() {
		tracker.mu.Lock()
		defer tracker.mu.Unlock()
		rates.Store(nil)
		for _, r := range tracker.records {
			removeSamples(r)
			tracker.forget(r)
		}
		tracker.observe(-1)
	}), nil
}

func sampleObject() bool {
	r := rates.Load()
	return r != nil && rand.IntN(r.Objects) == 0
}

// sampleBytes returns how many samples a block gets: size / rate, on average.
func sampleBytes(size int) int {
	r := rates.Load()
	if r == nil {
		return 0
	}
	return int((uint64(size) + rand.Uint64N(uint64(r.Bytes))) / uint64(r.Bytes))
}

// A sample is one entry in a profile, and its address is that entry's key.
type sample struct{ profile *pprof.Profile }

// addSamples needs the lock.
func addSamples(profile func() *pprof.Profile, r *record, n int) {
	if n == 0 || rates.Load() == nil {
		return
	}
	skip := libraryDepth()
	r.samples = make([]sample, n)
	for i := range r.samples {
		r.samples[i].profile = profile()
		profile().Add(&r.samples[i], skip)
	}
}

// removeSamples needs the lock.
func removeSamples(r *record) {
	for i := range r.samples {
		r.samples[i].profile.Remove(&r.samples[i])
	}
	r.samples = nil
}
