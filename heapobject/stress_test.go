package heapobject_test

import (
	syncatomic "sync/atomic"
	"testing"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

// A guarded object counts its deinits, and notices one that runs under a holder.
type guarded struct {
	tally   *tally
	holders int32 // plain in Deinit, so that the race detector checks the ordering
}

type guardedRef = heapobject.Ref[guarded]

type tally struct{ made, deinits, faults atomic.Int64 }

func (g *guarded) Deinit() {
	if g.tally.deinits.Inc(); g.holders != 0 {
		g.tally.faults.Inc()
	}
}

func (c *tally) make() guardedRef {
	c.made.Inc()
	return heapobject.New(guarded{tally: c})
}

// use consumes r.
func (c *tally) use(r guardedRef) {
	defer r.Release()
	syncatomic.AddInt32(&r.Get().holders, 1)
	if heapobject.IsDeallocating(r) {
		c.faults.Inc()
	}
	syncatomic.AddInt32(&r.Get().holders, -1)
}

// stress runs rounds of a test, at each GOMAXPROCS.
func stress(t *testing.T, round func(t *testing.T, c *tally)) {
	testutil.EachProcs(t, func(t *testing.T) {
		var c tally
		for range testutil.Scale(400) {
			round(t, &c)
		}
		if c.made.Load() != c.deinits.Load() || c.faults.Load() > 0 {
			t.Errorf("%d made, %d deinits, %d under a holder", c.made.Load(), c.deinits.Load(), c.faults.Load())
		}
	})
}

const batch = 200

// lockstep runs each step on every index, on a goroutine of its own. One that gets
// ahead waits a little for the others, so that they meet on the same object.
func lockstep(steps ...func(i int)) {
	var arrived [batch]atomic.Int32
	var workers []func()
	for _, step := range steps {
		workers = append(workers, func() {
			for i := range batch {
				arrived[i].Inc()
				for spin := 0; spin < 2000 && arrived[i].Load() < 2; {
					spin++
				}
				step(i)
			}
		})
	}
	testutil.Together(workers...)
}

func TestSideTableFormsUnderRetainsAndASecondFormer(t *testing.T) {
	stress(t, func(t *testing.T, c *tally) {
		var objects, extra [batch]guardedRef
		var weaks [2][batch]weak.Ref[guarded]
		for i := range objects {
			objects[i] = c.make()
			extra[i] = objects[i].Retain()
		}
		lockstep(
			func(i int) { weaks[0][i] = weak.Make(objects[i]) },
			func(i int) {
				for range 4 {
					c.use(objects[i].Retain())
				}
				extra[i].Release()
			},
			func(i int) { weaks[1][i] = weak.Make(objects[i]) },
			func(i int) { u := weak.MakeUnowned(objects[i]); c.use(u.Take()) })
		for i := range objects {
			if s := heapobject.Snapshot(objects[i]); s.Bits != refcount.Initial || s.Weak != 3 {
				t.Fatalf("counts = %v", s)
			}
		}
		heapobject.Destroy(&objects)
		heapobject.Destroy(&weaks)
	})
}

func TestWeakLoadsAgainstTheLastRelease(t *testing.T) {
	stress(t, func(t *testing.T, c *tally) {
		var objects [batch]guardedRef
		var weaks [batch]weak.Ref[guarded]
		var unowned [batch]weak.Unowned[guarded]
		var tables [batch]weak.Ref[guarded] // borrowed, to see the counts afterwards
		for i := range objects {
			objects[i] = c.make()
			weaks[i], unowned[i] = weak.Make(objects[i]), weak.MakeUnowned(objects[i])
			tables[i] = weaks[i]
		}
		load := func(i int) {
			for range 3 {
				if r, ok := weaks[i].Load(); ok {
					c.use(r)
				}
			}
		}
		lockstep(load, func(i int) { objects[i].Release() }, func(i int) { unowned[i].Release() }, load)
		for i, table := range tables {
			if s := table.Snapshot(); s.State != refcount.Freed || s.Weak != 1 {
				t.Fatalf("counts = %v", s)
			}
			weaks[i].Release()
		}
	})
}

func TestLastReleasesRace(t *testing.T) {
	stress(t, func(_ *testing.T, c *tally) {
		var first, second [batch]guardedRef
		for i := range first {
			first[i] = c.make()
			second[i] = first[i].Retain()
		}
		lockstep(func(i int) { c.use(first[i].Move()) }, func(i int) { c.use(second[i].Move()) })
	})
}

func TestAtomicLoadsAgainstSwaps(t *testing.T) {
	stress(t, func(_ *testing.T, c *tally) {
		var slot heapobject.Atomic[guarded]
		defer slot.Release()
		slot.Store(c.make())
		lockstep(
			func(int) { c.use(slot.Load()) },
			func(int) { slot.Store(c.make()) },
			func(int) { c.use(slot.Swap(c.make())) },
			func(int) {
				old := slot.Load()
				slot.CompareAndSwap(old, c.make())
				c.use(old)
			})
	})
}

func TestAtomicReleasesOutsideItsLock(t *testing.T) {
	var slot heapobject.Atomic[probe]
	var log testutil.Log
	reader := func(name string) probeRef {
		return newProbe(func(probeRef) error {
			current := slot.Load()
			current.Release()
			log.Add(name)
			return nil
		})
	}
	slot.Store(reader("first"))
	second := reader("second")
	slot.Store(second.Retain())
	if slot.CompareAndSwap(probeRef{}, reader("refused")) || !slot.CompareAndSwap(second, reader("third")) {
		t.Error("CompareAndSwap compared wrongly")
	}
	second.Release()
	slot.Release()
	log.Want(t, "first", "refused", "second", "third")
}
