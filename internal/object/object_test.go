package object_test

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

// A cell has no Deinit and no handles, so its release takes every shortcut.
type (
	cell    struct{ n int }
	cellRef = heapobject.Ref[cell]
)

// steady keeps the pools from being emptied, or spread over Ps, until t ends.
func steady(t *testing.T) {
	percent, procs := debug.SetGCPercent(-1), runtime.GOMAXPROCS(1)
	t.Cleanup(func() {
		debug.SetGCPercent(percent)
		runtime.GOMAXPROCS(procs)
	})
}

func headerOf[T any](r heapobject.Ref[T]) *object.Header { return object.Unwrap(r).Header() }

// nextTenants returns the memory that n new instances of T are given, and releases them.
func nextTenants[T any](n int) map[*object.Header]bool {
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
			steady(t)
			nextTenants[cell](2) // so that the pool has a stack with room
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
		if nextTenants[cell](1000)[h] {
			t.Error("the memory has a new tenant")
		}
		testutil.WantPanic(t, stale.Release, heapobject.ErrStale)
	})
}

func TestFreedMemoryIsVacant(t *testing.T) {
	eachDeath(t, func(t *testing.T, die func(*cellRef)) {
		r := heapobject.New(cell{1})
		h := headerOf(r)
		die(&r)
		if n := (*cell)(h.Payload()).n; n != 0 || h.Flags() != 0 {
			t.Errorf("payload = %d and flags = %#x, want zeros", n, h.Flags())
		}
		testutil.WantPanic(t, heapobject.FromOpaque[cell](h.Address()).Release, heapobject.ErrStale)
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
		if h.Flags() == 0 {
			t.Error("the object is not sampled")
		}
		if die(&r); h.Flags() != 0 {
			t.Errorf("flags = %#x are left for the next tenant", h.Flags())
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
		if got := h.Snapshot(); got.State != refcount.Deinited || got.Bits.Unowned() != 1 || nextTenants[cell](10)[h] {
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
// new tenant that it applies to.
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
	steady(t)
	for name, use := range uses {
		for _, shared := range []bool{false, true} {
			for _, weaklyHeld := range []bool{false, true} {
				r := heapobject.New(cell{})
				u := weak.MakeUnowned(r)
				old := stale{r, u} //arc:ignore these copies are to go stale
				u.Release()        //arc:ignore as above
				r.Release()        //arc:ignore as above

				tenant := heapobject.New(cell{})
				var second cellRef
				var w weak.Ref[cell]
				if shared {
					second = tenant.Retain()
				}
				if weaklyHeld {
					w.Store(tenant)
				}
				before := heapobject.Snapshot(tenant)
				if testutil.Recover(func() { use(old) }) == nil || heapobject.Snapshot(tenant) != before {
					t.Fatalf("%s did not trap, or changed a tenant that was %v", name, before)
				}
				w.Release()
				second.Release()
				tenant.Release()
			}
		}
	}
}

func TestClassesThatShareABucket(t *testing.T) {
	type victim struct{ n int }
	steady(t)
	class := metadata.Of[victim]()
	key := object.KeyOf((*victim)(nil))
	head := key.Collider()
	for object.Classes.Get(head) != nil { // from an earlier run of this test
		head = head.Collider()
	}
	// A metadata.Class has one field, the runtime's record.
	rival := (*object.Class)(unsafe.Pointer(heapobject.Define(heapobject.Definition[victim]{Name: "Rival"})))
	object.Bind[victim](rival)
	object.Classes.Add(head, &rival.Entry)
	stock := object.AllocObject(rival)
	stock.Release(object.ReleaseSlow)

	if object.Classes.Get(key) != unsafe.Pointer(class) || object.Classes.Get(head) != unsafe.Pointer(rival) {
		t.Error("the cache has lost one of the two")
	}
	r := heapobject.New(victim{1})
	defer r.Release()
	if got := heapobject.ClassOf(r); got != class {
		t.Errorf("New made a %v", got)
	}
}

// After a rise in GOMAXPROCS, a class's row of stacks is too short for the new Ps.
// Here it has none, and what lies beyond it looks like stacks with objects and room.
func TestFastPathsStayInsideAShortRow(t *testing.T) {
	type grown int
	steady(t)
	decoy := heapobject.New(grown(0))
	defer decoy.Release()
	beyond := make([]percpu.Stack, 1+16)
	for i := range beyond[1:] {
		beyond[1+i].Items = append(make([]unsafe.Pointer, 0, 2), headerOf(decoy).Address())
	}
	// The only field of a Stacks is the pointer to its row.
	atomic.StorePointer((*unsafe.Pointer)(unsafe.Pointer(headerOf(decoy).Class().Stacks())), unsafe.Pointer(&beyond[0]))

	untouched := func(step string) {
		if slices.ContainsFunc(beyond[1:], func(s percpu.Stack) bool { return len(s.Items) != 1 }) {
			t.Fatalf("%s used a stack beyond the row", step)
		}
	}
	r := heapobject.New(grown(0))
	untouched("New")
	r.Release()
	untouched("Release")
}
