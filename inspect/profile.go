package inspect

import (
	"cmp"
	"errors"
	"runtime/pprof"
	"sync"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/internal/hooks"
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

const defaultObjectRate = 4096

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
	if !rates.CompareAndSwap(nil, &Rates{cmp.Or(r.Objects, defaultObjectRate), cmp.Or(r.Bytes, 1<<20)}) {
		return nil, errors.New("swiftrt: a profile is already running")
	}
	addUsers(+1, &hooks.ObjectUsers, &hooks.BlockUsers)
	return sync.OnceFunc(func() {
		samples.mu.Lock()
		defer samples.mu.Unlock()
		rates.Store(nil)
		samples.emptyProfiles()
		addUsers(-1, &hooks.ObjectUsers, &hooks.BlockUsers)
	}), nil
}
