package weak_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"testing"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/checktest"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

type value struct{ deinit func() }

type ref = heapobject.Ref[value]

func (v *value) Deinit() {
	if v.deinit != nil {
		v.deinit()
	}
}

func create() (ref, error) { return heapobject.New(value{}), nil }

func TestWithGivesItsCountBackOnAPanic(t *testing.T) {
	checktest.Both(t, func(t *testing.T) {
		r := heapobject.New(value{})
		defer r.Release()
		w, u := weak.Make(r), weak.MakeUnowned(r)
		defer w.Release()
		defer u.Release()
		boom := errors.New("boom")
		body := func(*value) {
			if r.IsUnique() {
				t.Error("With holds no count")
			}
			panic(boom)
		}
		testutil.WantPanic(t, func() { w.With(body) }, boom)
		testutil.WantPanic(t, func() { u.With(body) }, boom)
		if !r.IsUnique() {
			t.Error("With kept its count")
		}
	})
}

func TestWeakNeverReachesANewTenant(t *testing.T) {
	r := heapobject.New(value{})
	w := weak.Make(r)
	defer w.Release()
	r.Release()
	tenant := heapobject.New(value{})
	defer tenant.Release()
	other := weak.Make(tenant)
	defer other.Release()
	if _, ok := w.Load(); ok {
		t.Error("loaded")
	}
}

func TestMisuse(t *testing.T) {
	checktest.Both(t, func(t *testing.T) {
		r := heapobject.New(value{})
		w, u := weak.Make(r), weak.MakeUnowned(r)
		wCopy, uCopy := w, u
		w.Release()
		u.Release()
		testutil.WantPanic(t, wCopy.Release, refcount.ErrOverRelease, "weak references to weak_test.value")
		testutil.WantPanic(t, uCopy.Release, refcount.ErrOverRelease, "unowned references to weak_test.value")
		if s := heapobject.Snapshot(r); s.Bits != refcount.Initial || s.Weak != 1 {
			t.Errorf("counts = %v", s)
		}

		u = weak.MakeUnowned(r)
		r.Release()
		testutil.WantPanic(t, func() { u.Load() }, weak.ErrDeallocated, "already deallocated", "weak_test.value")
		uCopy = u
		u.Release()
		tenant := heapobject.New(value{})
		defer tenant.Release()
		testutil.WantPanic(t, func() { uCopy.Load() }, weak.ErrDeallocated)
		testutil.WantPanic(t, func() { uCopy.Retain() }, heapobject.ErrStale)
		if testutil.Recover(uCopy.Release) == nil || heapobject.Snapshot(tenant).Bits != refcount.Initial {
			t.Errorf("a stale release left the new tenant at %v", heapobject.Snapshot(tenant))
		}
		testutil.WantPanic(t, func() { u.With(nil) }, heapobject.ErrNil)
	})
}

func TestMapDropsDeadEntries(t *testing.T) {
	checktest.Both(t, func(t *testing.T) {
		var m weak.Map[string, value]
		old, _ := m.LoadOrCreate("k", create)
		alias, _ := m.LoadOrCreate("alias", func() (ref, error) { return old.Retain(), nil })
		alias.Release()
		var replacement ref
		old.Get().deinit = func() {
			if _, ok := m.Load("k"); ok || m.Len() != 0 {
				t.Error("a dying entry is still there")
			}
			replacement, _ = m.LoadOrCreate("k", create)
		}
		old.Release()
		again, _ := m.Load("k")
		if again.IsNil() || !again.Equal(replacement) {
			t.Error("the old object took the new entry with it")
		}
		again.Release()
		m.Delete("k")
		if s := heapobject.Snapshot(replacement); s.Weak != 1 || m.Len() != 0 {
			t.Errorf("Delete left %v", s)
		}
		replacement.Release()
	})
}

func TestMapCachesNoFailure(t *testing.T) {
	checktest.Both(t, func(t *testing.T) {
		var m weak.Map[float64, value]
		boom := errors.New("boom")
		if _, err := m.LoadOrCreate(1, func() (ref, error) { return heapobject.New(value{}), boom }); err != boom {
			t.Error(err)
		}
		testutil.WantPanic(t, func() { t.Error(m.LoadOrCreate(1, func() (ref, error) { panic(boom) })) }, boom)
		testutil.Together(func() { t.Error(m.LoadOrCreate(1, func() (ref, error) { runtime.Goexit(); return create() })) })
		testutil.WantPanic(t, func() {
			t.Error(m.LoadOrCreate(1, func() (ref, error) { return m.LoadOrCreate(1, create) }))
		}, weak.ErrReentered, "key 1")
		empty, _ := m.LoadOrCreate(1, func() (ref, error) { return ref{}, nil })
		nan, _ := m.LoadOrCreate(math.NaN(), create)
		defer nan.Release()
		if m.Len() != 0 || !empty.IsNil() || nan.IsNil() {
			t.Errorf("%d entries", m.Len())
		}
	})
}

func TestMapCycleAcrossGoroutines(t *testing.T) {
	var m weak.Map[int, value]
	var started [2]chan struct{}
	var cycles atomic.Int32
	worker := func(key int) func() {
		started[key] = make(chan struct{})
		return func() {
			if errors.Is(testutil.Recover(func() {
				r, _ := m.LoadOrCreate(key, func() (ref, error) {
					close(started[key])
					<-started[1-key]
					return m.LoadOrCreate(1-key, create)
				})
				r.Release()
			}), weak.ErrReentered) {
				cycles.Inc()
			}
		}
	}
	if testutil.Together(worker(0), worker(1)); cycles.Load() != 1 {
		t.Errorf("%d panics", cycles.Load())
	}
}

func TestMapHasOneLiveObjectPerKey(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		var m weak.Map[int, value]
		work := func() {
			for i := range testutil.Scale(20_000) {
				a, _ := m.LoadOrCreate(i%3, create)
				b, _ := m.LoadOrCreate(i%3, create)
				if !a.Equal(b) || heapobject.IsDeallocating(a) {
					t.Error("two objects under one key, or a dying one")
				}
				a.Release()
				b.Release()
			}
		}
		if testutil.Together(work, work, work, work); m.Len() != 0 {
			t.Errorf("%d entries are left", m.Len())
		}
	})
}

func TestMapKeepsNoMemory(t *testing.T) {
	before := testutil.HeapInUse()
	var big weak.Map[int, value]
	held := make([]ref, testutil.Scale(200_000))
	for i := range held {
		held[i], _ = big.LoadOrCreate(i, create)
	}
	lasting := held[0].Move()
	defer lasting.Release()
	for i := range held {
		held[i].Release()
		var brief weak.Map[int, value]
		r, _ := brief.LoadOrCreate(i, func() (ref, error) { return lasting.Retain(), nil })
		r.Release()
	}
	for try := 0; try < 1000 && heapobject.Snapshot(lasting).Weak > 2; try++ { // cleanups follow collections
		runtime.GC()
	}
	if kept := testutil.HeapInUse() - before; kept > 1<<20 || big.Len() != 1 {
		t.Errorf("%d entries keep %d bytes", big.Len(), kept)
	}
}

type School struct{ Name string }

func (s *School) Deinit() { fmt.Println("deinit", s.Name) }

func ExampleRef() {
	school := heapobject.New(School{"Hill"})
	w := weak.Make(school)
	defer w.Release()

	if s, ok := w.Load(); ok { // if let s = w
		school.Release()
		fmt.Println("still have", s.Get().Name)
		s.Release()
	}
	fmt.Println("called:", w.With(func(s *School) { fmt.Println(s.Name) })) // w?.print()
	// Output:
	// still have Hill
	// deinit Hill
	// called: false
}

func ExampleUnowned() {
	school := heapobject.New(School{"Hill"})
	u := weak.MakeUnowned(school)
	defer u.Release()
	u.With(func(s *School) { fmt.Println(s.Name) })
	school.Release()

	defer func() { fmt.Println("trap:", errors.Is(recover().(error), weak.ErrDeallocated)) }()
	u.Check()
	// Output:
	// Hill
	// deinit Hill
	// trap: true
}

func ExampleMap() {
	var schools weak.Map[string, School]
	open := func() (heapobject.Ref[School], error) {
		fmt.Println("open Hill")
		return heapobject.New(School{"Hill"}), nil
	}
	a, _ := schools.LoadOrCreate("Hill", open)
	b, _ := schools.LoadOrCreate("Hill", open)
	a.Release()
	b.Release()
	fmt.Println(schools.Len(), "entries")
	// Output:
	// open Hill
	// deinit Hill
	// 0 entries
}
