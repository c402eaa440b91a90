package alloc_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"testing"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

func TestPoolReusesPastItsMagazines(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	made := 0
	pool := alloc.Pool[int]{New: func() *int { made++; return new(int) }}
	held := make([]*int, 5000)
	for range 3 {
		for i := range held {
			held[i] = pool.Get()
		}
		for _, x := range held {
			pool.Put(x)
		}
	}
	// Without pinning, a goroutine may change caches and leave two magazines behind.
	if race.Enabled && made != 3*len(held) || !race.Enabled && made > len(held)+1024 {
		t.Errorf("made %d objects for 3 rounds of %d", made, len(held))
	}
}

func TestPoolHandsEachObjectToOneUser(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		pool := alloc.Pool[atomic.Bool]{Size: 4096}
		work := func() {
			var held []*atomic.Bool
			for i := range testutil.Scale(100_000) {
				x := pool.Get()
				if held = append(held, x); x.Swap(true) {
					t.Error("handed out twice")
				}
				if i%20_000 == 0 {
					runtime.GC()
				}
				for i%37 == 0 && len(held) > 0 {
					held[0].Store(false)
					pool.Put(held[0])
					held = held[1:]
				}
			}
		}
		testutil.Together(work, work, work, work)
	})
}

func TestIdlePoolsKeepNothing(t *testing.T) {
	before := testutil.HeapInUse()
	pools := make([]alloc.Pool[[16 << 10]byte], 500)
	for i := range pools {
		for range 6 {
			pools[i].Put(new([16 << 10]byte))
		}
	}
	var kept int64
	for range 20 { // cleanups run some time after a collection
		if kept = testutil.HeapInUse() - before; kept < 1<<20 {
			break
		}
	}
	if runtime.KeepAlive(pools); kept >= 1<<20 {
		t.Errorf("idle pools keep %d bytes", kept)
	}
}

func ExamplePool() {
	var pages alloc.Pool[[4096]byte]
	page := pages.Get()
	defer pages.Put(page)
	fmt.Println(len(page))
	// Output: 4096
}

// Objects come back in the order that they went in, reversed, even after a
// collection. Only the two magazines that a P keeps can be out of place.
func TestPoolKeepsNeighboursTogether(t *testing.T) {
	if race.Enabled {
		t.Skip("race builds reuse nothing")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var pool alloc.Pool[int]
	const n = 100_000
	for i := range n {
		pool.Put(new(i))
	}
	runtime.GC()
	breaks, last := 0, n
	for range n - 2000 {
		x := *pool.Get()
		if x != last-1 {
			breaks++
		}
		last = x
	}
	if breaks > 50 { // there are nearly 400 magazines
		t.Errorf("the order breaks %d times", breaks)
	}
}
