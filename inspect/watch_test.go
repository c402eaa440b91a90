package inspect_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

func TestWatcherFollowsEveryState(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		r := heapobject.New(node{})
		w := inspect.Watch(r, func(e inspect.Event) { log.Add(fmt.Sprint(e.Kind, " ", e.Counts.State)) })
		if got := w.Snapshot(); got.Bits != refcount.Initial || got.HasSideTable || !r.IsUnique() {
			t.Errorf("watching changed the counts to %v", got)
		}
		observer, unowned := weak.Make(r), weak.MakeUnowned(r)
		var states testutil.Log
		for _, step := range []func(){r.Release, unowned.Release, observer.Release} {
			step()
			states.Add(w.Snapshot().State.String())
		}
		states.Want(t, "deinited", "freed", "dead")
		log.Want(t, "side table live", "release deiniting", "deinit deiniting", "deinited deinited", "free freed")

		tenant := heapobject.New(node{})
		defer tenant.Release()
		if w.Stop(); w.Snapshot().State != refcount.Dead {
			t.Errorf("the watcher sees %v", w.Snapshot())
		}
	})
}

func TestStopAndPanics(t *testing.T) {
	boom, handled := errors.New("boom"), 0
	previous := heapobject.SetErrorHandler(func(err error) {
		if errors.Is(err, boom) {
			handled++
		}
	})
	t.Cleanup(func() { heapobject.SetErrorHandler(previous) })
	r := heapobject.New(node{})
	w := inspect.Watch(r, func(inspect.Event) { panic(boom) })
	c := r.Retain()
	c.Release()
	w.Stop()
	r.Release()
	if handled != 2 || w.Snapshot().State != refcount.Dead {
		t.Errorf("%d panics left %v", handled, w.Snapshot())
	}
}

func TestManyWatchers(t *testing.T) {
	r := heapobject.New(node{})
	var events int
	var stops []func()
	for range 100 {
		count := func(inspect.Event) { events++ }
		stops = append(stops, inspect.Watch(r, count).Stop, inspect.WatchNew[int](count))
	}
	for _, stop := range stops[:180] {
		stop()
	}
	r.Retain()
	heapobject.New(1)
	for _, stop := range stops {
		stop()
	}
	if r.Retain(); events != 20 {
		t.Errorf("20 watchers saw %d events", events)
	}
}

func TestWatchNewUnderLoad(t *testing.T) {
	type derived struct{ node }
	var events [inspect.Free + 1]atomic.Int32
	stop := inspect.WatchNew[node](func(e inspect.Event) { events[e.Kind].Inc() })
	work := func() {
		for range 500 {
			a, b := heapobject.New(derived{}), heapobject.New(0)
			c := a.Retain()
			testutil.Together(a.Release, b.Release, c.Release)
		}
	}
	testutil.Together(work, work)
	stop()
	stop()
	work()
	for kind, want := range map[inspect.EventKind]int32{inspect.Alloc: 1000, inspect.Retain: 1000, inspect.Deinit: 1000, inspect.Release: 2000, inspect.Free: 1000} {
		if got := events[kind].Load(); got != want {
			t.Errorf("%d %v events, want %d", got, kind, want)
		}
	}
}

func fillCache(n int) (objects []ref, page heapobject.Ref[heapobject.Bytes]) {
	for range n {
		objects = append(objects, heapobject.New(node{}))
	}
	page, _ = heapobject.NewBytes(1 << 20)
	return objects, page
}

func TestProfile(t *testing.T) {
	stop, err := inspect.StartProfile(inspect.Rates{Objects: 10, Bytes: 1 << 16})
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	for _, rates := range []inspect.Rates{{}, {Bytes: -1}} {
		if _, err := inspect.StartProfile(rates); err == nil {
			t.Errorf("started another with %v", rates)
		}
	}
	objects, page := fillCache(20_000)
	live, offHeap := pprof.Lookup(inspect.ObjectProfile), pprof.Lookup(inspect.OffHeapProfile)
	if n := live.Count(); n < 1600 || n > 2400 || offHeap.Count() != 16 { // over nine standard deviations
		t.Errorf("%d samples of objects, and %d of bytes", n, offHeap.Count())
	}
	if !testing.Short() {
		for _, profile := range []*pprof.Profile{live, offHeap} {
			if top := pprofTop(t, profile); !strings.HasSuffix(top, "fillCache") {
				t.Errorf("the top line is %q", top)
			}
		}
	}
	for i := range objects {
		objects[i].Release()
	}
	if page.Release(); live.Count()+offHeap.Count() != 0 {
		t.Errorf("%d and %d samples are left", live.Count(), offHeap.Count())
	}

	objects, page = fillCache(1000)
	if stop(); live.Count()+offHeap.Count() != 0 {
		t.Error("stop left samples")
	}
	page.Release()
	for i := range objects {
		objects[i].Release()
	}
}

func pprofTop(t *testing.T, profile *pprof.Profile) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "profile"))
	if err == nil {
		err = errors.Join(profile.WriteTo(file, 0), file.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "tool", "pprof", "-top", "-nodecount=1", file.Name()).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.TrimSuffix(strings.TrimSpace(string(out)), " (inline)")
}

func ExampleWatchNew() {
	type Order struct{}
	defer inspect.WatchNew[Order](func(e inspect.Event) { fmt.Println(e) })()

	order := heapobject.New(Order{})
	w := weak.Make(order)
	defer w.Release()
	w.With(func(*Order) { fmt.Println("the call") })
	order.Release()
	// Output:
	// alloc      live 0x0000000000000003 [strong=1 unowned=1]
	// side table live 0x0000000000000003 [strong=1 unowned=1] side table weak=2
	// weak load  live 0x0000000200000003 [strong=2 unowned=1] side table weak=2
	// the call
	// release    live 0x0000000000000003 [strong=1 unowned=1] side table weak=2
	// release    deiniting 0x0000000100000003 [deiniting strong=0 unowned=1] side table weak=2
	// deinit     deiniting 0x0000000100000003 [deiniting strong=0 unowned=1] side table weak=2
	// deinited   deinited 0x0000000100000003 [deiniting strong=0 unowned=1] side table weak=2
	// free       freed side table weak=1
}

func ExampleGraphOf() {
	ann := heapobject.New(Person{})
	defer ann.Release()
	ann.Get().Apartment = heapobject.New(Apartment{Tenant: ann.Retain()})
	fmt.Println(inspect.GraphOf(ann).Cycles())
	ann.Get().Apartment.Release()
	// Output: [Person.Apartment -> Apartment.Tenant -> Person]
}

func ExampleByPayload() {
	a, b := heapobject.New("same"), heapobject.New("same")
	defer a.Release()
	defer b.Release()
	fmt.Println(cmp.Equal(a, b), cmp.Equal(a, b, inspect.ByPayload()))
	// Output: false true
}

func ExampleCheck() {
	t := new(recorder) // a *testing.T in a real test
	inspect.Check(t)

	r := heapobject.New("forgotten")
	r.Retain()
	r.Release()

	t.cleanup()
	for line := range strings.Lines(t.report) {
		if !strings.Contains(line, ".go:") {
			fmt.Print(line)
		}
	}
	// Output:
	// swiftrt: 1 leaked
	//
	// 1 × string
	//   made at
	//   retained, and never released, at
	//
	// If an object is meant to live on, as in a plain global, a channel or a sync.Map, pass it to inspect.Keep.
}

// A watcher that arrives just before another owner's release still sees the object freed.
func TestWatchAgainstTheLastRelease(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		firsts := make([]heapobject.Ref[int], testutil.Scale(10_000))
		seconds := make([]heapobject.Ref[int], len(firsts))
		for i := range firsts {
			firsts[i] = heapobject.New(i)
			seconds[i] = firsts[i].Retain()
		}
		var freed, reached atomic.Int64
		testutil.Together(func() {
			for i := range seconds {
				reached.Store(int64(i))
				inspect.Watch(seconds[i], func(e inspect.Event) {
					if e.Kind == inspect.Free {
						freed.Inc()
					}
				})
				seconds[i].Release()
			}
		}, func() {
			for i := range firsts {
				for reached.Load() < int64(i) {
					runtime.Gosched()
				}
				firsts[i].Release()
			}
		})
		if freed.Load() != int64(len(firsts)) {
			t.Errorf("%d of %d objects were seen freed", freed.Load(), len(firsts))
		}
	})
}

func TestPanickingHandlerDoesNotStopATeardown(t *testing.T) {
	previous := heapobject.SetErrorHandler(func(err error) { panic(err) })
	t.Cleanup(func() { heapobject.SetErrorHandler(previous) })
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	r := heapobject.New(0)
	w := inspect.Watch(r, func(inspect.Event) { panic("watcher") })
	if r.Release(); w.Snapshot().State != refcount.Dead {
		t.Errorf("the object is %v", w.Snapshot())
	}
}
