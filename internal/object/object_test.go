package object_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

// A cell has no Deinit and no handles, so its release takes every shortcut.
type (
	cell struct {
		_ heapobject.Recycled
		n int
	}
	cellRef = heapobject.Ref[cell]
)

func headerOf[T any](r heapobject.Ref[T]) *object.Header { return object.Unwrap(r).Header() }

// nextInstances returns the memory that n new instances of T are given, and releases them.
func nextInstances[T any](n int) map[*object.Header]bool {
	headers := map[*object.Header]bool{}
	for range n {
		r := heapobject.New(*new(T))
		defer r.Release()
		headers[headerOf(r)] = true
	}
	return headers
}

// deaths are the routes that the only reference to a cell can take to the pool.
var deaths = map[string]func(r *cellRef){
	"Release": (*cellRef).Release,
	"of a later handle": func(r *cellRef) {
		r.Assign(r.Retain())
		r.Release()
	},
	"as a field": func(r *cellRef) {
		parent := heapobject.New([1]cellRef{r.Move()})
		parent.Release()
	},
	"weakly held": func(r *cellRef) {
		w := weak.Make(*r)
		defer w.Release()
		r.Release()
	},
	"unowned": func(r *cellRef) {
		u := weak.MakeUnowned(*r)
		defer u.Release()
		r.Release()
	},
}

func eachDeath(t *testing.T, f func(t *testing.T, die func(*cellRef))) {
	for name, die := range deaths {
		t.Run(name, func(t *testing.T) {
			testutil.Steady(t)
			nextInstances[cell](2) // so that the pool has a stack with room
			f(t, die)
		})
	}
}

// A generation that wrapped round would make old handles valid again.
func TestLastGenerationRetiresTheMemory(t *testing.T) {
	eachDeath(t, func(t *testing.T, die func(*cellRef)) {
		r := object.Wrap[cellRef](object.InLastGeneration(object.Unwrap(heapobject.New(cell{})))) //arc:ignore r takes the count
		stale := heapobject.PassUnretained(r)
		h := headerOf(r)
		die(&r)
		if nextInstances[cell](1000)[h] {
			t.Error("the memory was reused")
		}
		testutil.WantPanic(t, stale.Release, heapobject.ErrStale)
	})
}

func TestFreedMemoryIsVacant(t *testing.T) {
	eachDeath(t, func(t *testing.T, die func(*cellRef)) {
		r := heapobject.New(cell{n: 1})
		h := headerOf(r)
		die(&r)
		testutil.WantPanic(t, heapobject.FromOpaque[cell](h.Address()).Release, heapobject.ErrStale)
		next := heapobject.AllocObject[cell](metadata.Of[cell]())
		defer next.Release()
		if next.Get().n != 0 || heapobject.Snapshot(next) != (refcount.Snapshot{State: refcount.Live, Bits: refcount.Initial, Weak: 1}) {
			t.Errorf("the next object holds %d, and is %v", next.Get().n, heapobject.Snapshot(next))
		}
	})
}

func TestSampleEndsWithItsObject(t *testing.T) {
	eachDeath(t, func(t *testing.T, die func(*cellRef)) {
		stop, err := inspect.StartProfile(inspect.Rates{Objects: 1})
		if err != nil {
			t.Fatal(err)
		}
		defer stop()
		r := heapobject.New(cell{})
		h := headerOf(r)
		if !h.IsSampled() {
			t.Error("the object is not sampled")
		}
		die(&r)
		stop()
		next := heapobject.New(cell{})
		defer next.Release()
		if headerOf(next).IsSampled() {
			t.Error("the flag is left for the next object")
		}
	})
}

func TestUnownedReferenceKeepsTheMemory(t *testing.T) {
	eachDeath(t, func(t *testing.T, die func(*cellRef)) {
		r := heapobject.New(cell{})
		u := weak.MakeUnowned(r)
		defer u.Release()
		h := headerOf(r)
		die(&r)
		if got := h.Snapshot(); got.State != refcount.Deinited || got.Bits.Unowned() != 1 || nextInstances[cell](10)[h] {
			t.Errorf("the object is %v, or its memory is reused", got)
		}
	})
}

// A weak reference that outlives its object must not keep that memory from the collector.
func TestSideTableLetsGoOfAFreedObject(t *testing.T) {
	eachDeath(t, func(t *testing.T, die func(*cellRef)) {
		r := heapobject.New(cell{})
		w := object.MakeWeak(object.Unwrap(r))
		defer w.Release()
		if die(&r); w.Object() != nil {
			t.Error("the side table still points at it")
		}
	})
}

// Each shortcut has its own comparison of generations, and its own state of the
// new object that it applies to.
func TestShortcutsRefuseAStaleHandle(t *testing.T) {
	type stale struct {
		strong  cellRef
		unowned weak.Unowned[cell]
	}
	uses := map[string]func(stale){
		"Retain":       func(s stale) { s.strong.Retain() },                                      //arc:ignore it traps
		"Release":      func(s stale) { s.strong.Release() },                                     //arc:ignore it traps
		"Close":        func(s stale) { t.Error(s.strong.Close()) },                              //arc:ignore it traps
		"field":        func(s stale) { p := heapobject.New([1]cellRef{s.strong}); p.Release() }, //arc:ignore it traps
		"weak.Make":    func(s stale) { weak.Make(s.strong) },                                    //arc:ignore it traps
		"unowned load": func(s stale) { s.unowned.Load() },                                       //arc:ignore it traps
	}
	testutil.Steady(t)
	for name, use := range uses {
		for _, shared := range []bool{false, true} {
			for _, weaklyHeld := range []bool{false, true} {
				r := heapobject.New(cell{})
				u := weak.MakeUnowned(r)
				old := stale{r, u} //arc:ignore these copies are to go stale
				u.Release()        //arc:ignore as above
				r.Release()        //arc:ignore as above

				successor := heapobject.New(cell{})
				var second cellRef
				var w weak.Ref[cell]
				if shared {
					second = successor.Retain()
				}
				if weaklyHeld {
					w.Store(successor)
				}
				before := heapobject.Snapshot(successor)
				if testutil.Recover(func() { use(old) }) == nil || heapobject.Snapshot(successor) != before {
					t.Fatalf("%s did not trap, or changed a successor that was %v", name, before)
				}
				w.Release()
				second.Release()
				successor.Release()
			}
		}
	}
}
