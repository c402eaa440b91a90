package weak_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

type value struct{ deinit func() }

func (v *value) Deinit() {
	if v.deinit != nil {
		v.deinit()
	}
}

func TestWithGivesItsCountBackOnAPanic(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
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

func TestWeakNeverReachesASuccessor(t *testing.T) {
	r := heapobject.New(value{})
	w := weak.Make(r)
	defer w.Release()
	r.Release()
	successor := heapobject.New(value{})
	defer successor.Release()
	other := weak.Make(successor)
	defer other.Release()
	if _, ok := w.Load(); ok {
		t.Error("loaded")
	}
}

func TestMisuse(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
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
		successor := heapobject.New(value{})
		defer successor.Release()
		testutil.WantPanic(t, func() { uCopy.Load() }, weak.ErrDeallocated)
		testutil.WantPanic(t, func() { uCopy.Retain() }, heapobject.ErrStale)
		if testutil.Recover(uCopy.Release) == nil || heapobject.Snapshot(successor).Bits != refcount.Initial {
			t.Errorf("a stale release left the new successor at %v", heapobject.Snapshot(successor))
		}
		testutil.WantPanic(t, func() { u.With(nil) }, heapobject.ErrNil)
	})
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

func TestWithRecycledClasses(t *testing.T) { testutil.AgainRecycled(t, "Successor|Misuse") }
