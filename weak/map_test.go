package weak_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"
	goweak "weak"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/weak"
)

type resource struct {
	deinit func()
	part   heapobject.Ref[resource]
}

type resourceRef = heapobject.Ref[resource]

func (r *resource) Deinit() {
	if r.deinit != nil {
		r.deinit()
	}
}

func newResource() (resourceRef, error) { return heapobject.New(resource{}), nil }

func TestMapDelete(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var m weak.Map[string, resource]
		old, _ := m.LoadOrCreate("k", newResource)
		m.Delete("k")
		m.Delete("absent")
		if s := heapobject.Snapshot(old); s.Weak != 1 || m.Len() != 0 {
			t.Errorf("Delete left %v", s)
		}
		var replacement resourceRef
		defer replacement.Release()
		old.Get().deinit = func() { replacement, _ = m.LoadOrCreate("k", newResource) } // the key is no longer its own
		old.Release()
		again, _ := m.Load("k")
		defer again.Release()
		if again.IsNil() || !again.Equal(replacement) {
			t.Error("the old object took the new entry with it")
		}
	})
}

func TestMapCachesNoFailure(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var m weak.Map[float64, resource]
		boom := errors.New("boom")
		for _, key := range []float64{1, math.NaN()} {
			if r, err := m.LoadOrCreate(key, func() (resourceRef, error) { return heapobject.New(resource{}), boom }); err != boom || !r.IsNil() {
				t.Error(r, err)
			}
		}
		testutil.WantPanic(t, func() { use(&m, 1, func() (resourceRef, error) { panic(boom) }) }, boom)
		testutil.Together(func() { use(&m, 1, func() (resourceRef, error) { runtime.Goexit(); return newResource() }) })
		testutil.WantPanic(t, func() {
			use(&m, 1, func() (resourceRef, error) { return m.LoadOrCreate(1, newResource) })
		}, weak.ErrReentered, "key 1")
		empty, _ := m.LoadOrCreate(1, func() (resourceRef, error) { return resourceRef{}, nil })
		nan, _ := m.LoadOrCreate(math.NaN(), newResource)
		defer nan.Release()
		if m.Len() != 0 || !empty.IsNil() || nan.IsNil() {
			t.Errorf("%d entries", m.Len())
		}
	})
}

func TestMapHoldsNoLockForAWatcher(t *testing.T) {
	var m weak.Map[int, resource]
	events := 0
	defer inspect.WatchNew[resource](func(inspect.Event) { m.Delete(0); events++ })()
	r, _ := m.LoadOrCreate(1, newResource)
	use(&m, 1, newResource)
	m.Delete(1)
	use(&m, 2, func() (resourceRef, error) { return r.Move(), nil })
	if events == 0 {
		t.Error("the watcher was not called")
	}
}

func TestMapAll(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var m weak.Map[int, resource]
		var held [4]resourceRef
		deinits := 0
		for i := range held {
			held[i], _ = m.LoadOrCreate(i, creating(func() resource { return resource{deinit: func() { deinits++ }} }))
		}
		held[2].Release()
		var keys []int
		for key, r := range m.All() {
			if keys = append(keys, key); !r.Equal(held[key]) {
				t.Errorf("key %d has another object", key)
			}
		}
		if diff := cmp.Diff([]int{0, 1, 3}, slices.Sorted(slices.Values(keys))); diff != "" {
			t.Error(diff)
		}
		for range m.All() {
			break
		}
		boom := errors.New("boom")
		testutil.WantPanic(t, func() {
			for range m.All() {
				panic(boom)
			}
		}, boom)

		turns := 0
		for range m.All() {
			turns++
			for i := range held {
				held[i].Release()
			}
			if deinits != 3 || m.Len() != 1 {
				t.Errorf("%d deinits and %d entries, want all gone but the one that is lent", deinits, m.Len())
			}
		}
		if turns != 1 || deinits != 4 {
			t.Errorf("%d turns, %d deinits", turns, deinits)
		}
	})
}

// eventually collects until done is true, since cleanups follow collections.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for try := 0; !done(); try++ {
		if try == 1000 {
			t.Fatal("never true:", what)
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
}

func TestDroppedMapIsCollected(t *testing.T) {
	type session struct{ cache weak.Map[any, resource] }
	lasting, _ := newResource()
	defer lasting.Release()
	share := func() (resourceRef, error) { return lasting.Retain(), nil }
	for name, fill := range map[string]func(*session){
		"its key leads to it": func(s *session) { use(&s.cache, any(s), share) },
		"its object leads to it": func(s *session) {
			_, _ = s.cache.LoadOrCreate(1, creating(func() resource { //arc:ignore the object is left to the collector
				return resource{deinit: func() { s.cache.Len() }}
			}))
			use(&s.cache, 2, share)
		},
	} {
		s := new(session)
		fill(s)
		dropped := goweak.Make(s)
		eventually(t, "a Map is collected when "+name, func() bool { return dropped.Value() == nil })
		eventually(t, "it leaves no weak reference", func() bool { return heapobject.Snapshot(lasting).Weak == 1 })
	}
}

func TestMapPassesCheckFinalizers(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a process")
	}
	cmd := exec.Command(os.Args[0], "-test.run=^(TestDroppedMapIsCollected|TestMapAll)$")
	cmd.Env = append(os.Environ(), "GODEBUG=checkfinalizers=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestMapKeepsNoMemory(t *testing.T) {
	before := testutil.HeapInUse()
	var big weak.Map[int, resource]
	held := make([]resourceRef, testutil.Scale(50_000))
	for i := range held {
		held[i], _ = big.LoadOrCreate(i, newResource)
	}
	lasting := held[0].Move()
	defer lasting.Release()
	for i := range held {
		held[i].Release()
		use(new(weak.Map[int, resource]), i, func() (resourceRef, error) { return lasting.Retain(), nil })
	}
	eventually(t, "the dropped Maps leave the object", func() bool { return heapobject.Snapshot(lasting).Weak == 2 })
	if kept := testutil.HeapInUse() - before; kept > 1<<19 || big.Len() != 1 {
		t.Errorf("%d entries keep %d bytes", big.Len(), kept)
	}
}

type Font struct{ Name string }

func (f *Font) Deinit() { fmt.Println("close", f.Name) }

func openSerif() (heapobject.Ref[Font], error) {
	fmt.Println("open Serif")
	return heapobject.New(Font{"Serif"}), nil
}

func ExampleMap() {
	var fonts weak.Map[string, Font]
	a, _ := fonts.LoadOrCreate("body", openSerif)
	b, _ := fonts.LoadOrCreate("body", openSerif)
	a.Release()
	b.Release() // the last release, which removes the entry
	fmt.Println(fonts.Len(), "entries")
	// Output:
	// open Serif
	// close Serif
	// 0 entries
}

func ExampleMap_All() {
	var fonts weak.Map[string, Font]
	body, _ := fonts.LoadOrCreate("body", openSerif)
	defer body.Release()
	for use, font := range fonts.All() { // font is borrowed
		fmt.Println(use, "is set in", font.Get().Name)
	}
	// Output:
	// open Serif
	// body is set in Serif
	// close Serif
}
