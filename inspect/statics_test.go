package inspect_test

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

func TestStaticsAndImmortalsAreNotLeaks(t *testing.T) {
	type registry struct{ byName map[string]ref }
	static := property.Static(func() cow.Array[ref] { return cow.Array[ref]{} })
	static.Storage() // before the check
	lazy := once.NewLazy(func() any { return &registry{map[string]ref{"a": heapobject.New(node{})}} })
	page := once.NewLazy(func() heapobject.Ref[heapobject.Bytes] { r, _ := heapobject.NewBytes(8); return r })
	wantClean(t, check(func() {
		static.Modify(func(a *cow.Array[ref]) { a.Append(heapobject.New(node{Left: heapobject.New(node{})})) })
		lazy.Addr()
		page.Addr()
		heapobject.NewImmortal(node{Left: heapobject.New(node{})})
	}))
	page.Addr().Release()
	*lazy.Addr() = nil
	runtime.KeepAlive(static)

	observer := property.Static(func() weak.Ref[node] { return weak.Make(heapobject.New(node{})) })
	wantText(t, check(func() { observer.Storage() }), "1 leaked")
	runtime.KeepAlive(observer)
}

func TestMoreShapesOfStatic(t *testing.T) {
	type arena struct{ block unsafe.Pointer }
	var arenas *once.Lazy[*arena]
	var table map[string]any
	dynamic := once.NewLazy(func() map[string]any { return table })
	wantClean(t, check(func() {
		table = map[string]any{"a": heapobject.New(node{})}
		dynamic.Addr()
		once.NewLazy(func() ref { return heapobject.New(node{}) }).Addr()
		arenas = once.NewLazy(func() *arena { p, _ := alloc.SlowAlloc(8, 15); return &arena{p} })
		arenas.Addr()
		testutil.HeapInUse() // the verdict on the dropped one must not depend on this
	}))
	alloc.SlowDealloc((*arenas.Addr()).block, 8, 15)
}

func zeroStatic[T any]() *property.Global[T] { return property.Static(func() (zero T) { return zero }) }

func TestEveryWayIntoAStatic(t *testing.T) {
	type registry struct {
		mu     sync.Mutex
		ByName map[string]ref `arc:"owned"`
	}
	observed := property.ObservedStatic(func() ref { return ref{} }, property.Observers[*property.Global[ref], ref]{})
	for name, store := range map[string]func(r ref){
		"Set":             func(r ref) { zeroStatic[ref]().Set(r) },
		"Storage":         func(r ref) { zeroStatic[ref]().Storage().Set(r) },
		"observed Set":    func(r ref) { observed.Set(r) },
		"observed Modify": func(r ref) { observed.Modify(func(p *ref) { p.Assign(r) }) },
		"panic": func(r ref) {
			_ = testutil.Recover(func() { zeroStatic[ref]().Modify(func(p *ref) { *p = r; panic("after") }) })
		},
		"dictionary": func(r ref) {
			zeroStatic[cow.Dictionary[int, ref]]().Modify(func(d *cow.Dictionary[int, ref]) { d.Set(1, r) })
		},
		"Any":     func(r ref) { zeroStatic[heapobject.AnyValue]().Set(heapobject.ToAnyValue(r)) },
		"channel": func(r ref) { once.NewLazy(func() chan ref { c := make(chan ref, 1); c <- r; return c }).Addr() },
		"map in an object": func(r ref) {
			s := property.Static(func() heapobject.Ref[registry] { return heapobject.New(registry{}) })
			s.Modify(func(p *heapobject.Ref[registry]) {
				p.Get().mu.Lock()
				defer p.Get().mu.Unlock()
				p.Get().ByName = map[string]ref{"a": r}
			})
		},
		"Keep": func(r ref) { inspect.Keep(r) },
	} {
		t.Run(name, func(t *testing.T) {
			report := check(func() {
				store(heapobject.New(node{Left: newTree(3)}))
				heapobject.New(node{}) // @besides
			})
			wantText(t, report, "swiftrt: 1 leaked", "inspect.Keep")
			wantBlame(t, report, "never released, at", "besides")
		})
	}
}

func TestKeepCoversBlocks(t *testing.T) {
	var page heapobject.Ref[heapobject.Bytes]
	var block unsafe.Pointer
	wantClean(t, check(func() {
		page, _ = heapobject.NewBytes(8)
		block, _ = alloc.SlowAlloc(8, 15)
		inspect.Keep(page, block)
	}))
	page.Release()
	alloc.SlowDealloc(block, 8, 15)
}

// The larger static is not searched after each change.
func TestWhatLeavesAStaticCanLeak(t *testing.T) {
	for _, n := range []int{3, testutil.Scale(40_000)} {
		list := zeroStatic[cow.Array[ref]]()
		report := check(func() {
			heapobject.New(node{})
			for range n {
				list.Modify(func(a *cow.Array[ref]) { a.Append(heapobject.New(node{})) })
			}
			list.Modify(func(a *cow.Array[ref]) { a.Remove(a.Len() - 1) })
		})
		wantText(t, report, "swiftrt: 2 leaked")
	}
}

func TestTwoStaticsHoldOneObject(t *testing.T) {
	a, b := zeroStatic[ref](), zeroStatic[ref]()
	wantClean(t, check(func() {
		a.Set(newTree(200))
		b.Set(a.Get())
		a.Set(ref{})
	}))
}

func TestLongListInAStatic(t *testing.T) {
	wantClean(t, check(func() {
		var head ref
		for range 1000 {
			head = heapobject.New(node{Left: head})
		}
		zeroStatic[ref]().Set(head)
	}))
}

func TestParallelTestsShareStatics(t *testing.T) {
	inspect.WaitAsUsual(t)
	var mu sync.Mutex
	current, registry := zeroStatic[ref](), property.Static(func() map[int]ref { return map[int]ref{} })
	use := func(i int) {
		mu.Lock()
		current.Set(newTree(3))
		registry.Modify(func(m *map[int]ref) {
			old := (*m)[i%100]
			(*m)[i%100] = newTree(2)
			old.Release()
		})
		mu.Unlock()
		runtime.Gosched()
		mu.Lock()
		r := current.Get()
		mu.Unlock()
		runtime.Gosched()
		r.Release()
	}
	t.Run("all", func(t *testing.T) {
		for i := range 600 {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				if i%3 == 0 {
					inspect.Check(t)
				}
				t.Parallel()
				if i%3 == 1 {
					inspect.Check(t)
				}
				use(i)
			})
		}
	})
}

// inParallel runs first and second as tests on goroutines of their own. Each calls yield to
// let the other run. It returns their reports.
func inParallel(first, second func(yield func())) (reports [2]string) {
	turn := [2]chan struct{}{make(chan struct{}, 2), make(chan struct{}, 2)}
	run := func(i int, f func(func())) func() {
		return func() {
			<-turn[i]
			reports[i] = check(func() { f(func() { turn[1-i] <- struct{}{}; <-turn[i] }) })
			close(turn[1-i])
		}
	}
	turn[0] <- struct{}{}
	testutil.Together(run(0, first), run(1, second))
	return reports
}

type service struct {
	stop  func()
	Child ref
}

func (s *service) Deinit() { s.stop() }

func TestParallelTestTearsDownAStatic(t *testing.T) {
	current, stop := zeroStatic[heapobject.Ref[service]](), new(func())
	reports := inParallel(func(yield func()) {
		current.Set(heapobject.New(service{func() { (*stop)() }, newTree(1)}))
		yield()
	}, func(yield func()) {
		*stop = yield
		current.Set(heapobject.Ref[service]{})
	})
	wantClean(t, reports[0]+reports[1])
}

func TestCountOfAParallelTestIsItsOwn(t *testing.T) {
	for _, leaks := range []bool{false, true} {
		var shared ref
		reports := inParallel(func(yield func()) {
			shared = newTree(3)
			yield()
			shared.Release()
		}, func(yield func()) {
			mine := shared.Retain() // @theirs
			if yield(); !leaks {
				mine.Release()
			}
		})
		if wantClean(t, reports[0]); leaks {
			wantBlame(t, reports[1], "never released, at", "theirs")
		} else {
			wantClean(t, reports[1])
		}
	}
}

// To read the map would be fatal, and the race detector would object.
func TestObjectsInUseAreNotSearched(t *testing.T) {
	type cache struct {
		ByKey map[int]ref `arc:"owned"`
	}
	stop := make(chan struct{})
	var writers sync.WaitGroup
	inUse := func() heapobject.Ref[cache] {
		r := heapobject.New(cache{map[int]ref{}})
		byKey := r.Get().ByKey
		writers.Go(func() {
			for i := 0; ; i++ {
				select {
				case <-stop:
					return
				default:
					byKey[i%100] = ref{}
					runtime.Gosched()
				}
			}
		})
		return r
	}
	report := check(func() { property.Static(inUse).Storage() })
	leak := check(func() { inUse() })
	close(stop)
	writers.Wait()
	wantClean(t, report)
	wantText(t, leak, "1 leaked", "not searched")
}

func TestDroppedLaziesGo(t *testing.T) {
	before := testutil.HeapInUse()
	check(func() {
		for range 200 {
			once.NewLazy(func() []byte { return make([]byte, 64<<10) }).Addr()
		}
		if held := testutil.HeapInUse() - before; held > 4<<20 {
			t.Errorf("the check holds %d bytes", held)
		}
	})
}
