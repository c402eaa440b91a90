package inspect_test

import (
	"sync"
	"testing"
	"testing/synctest"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
)

func TestFixtureOfALeakIsNotReportedAgain(t *testing.T) {
	for _, leaksToo := range []bool{false, true} {
		var inner, middle string
		outer := check(func() {
			shared := newTree(3)
			defer shared.Release()
			middle = check(func() {
				fixture := heapobject.New(node{Left: shared.Retain()})
				defer fixture.Release()
				inner = check(func() { heapobject.New(node{Left: fixture.Retain()}) })
			})
			if leaksToo {
				shared.Retain() // @ownLeak
			}
		})
		wantText(t, inner, "swiftrt: 1 leaked")
		if wantClean(t, middle); leaksToo {
			wantBlame(t, outer, "never released, at", "ownLeak")
		} else {
			wantClean(t, outer)
		}
	}
}

func TestWorkerThatAParallelTestStarted(t *testing.T) {
	for _, leaks := range []bool{false, true} {
		jobs := make(chan func())
		var worker sync.WaitGroup
		reports := inParallel(func(yield func()) {
			worker.Go(func() {
				for job := range jobs {
					job()
				}
			})
			yield()
		}, func(yield func()) {
			result := make(chan ref)
			jobs <- func() { result <- heapobject.New(node{}) } // @job
			r := <-result
			if yield(); !leaks {
				r.Release()
			}
		})
		close(jobs)
		worker.Wait()
		if wantClean(t, reports[0]); leaks {
			wantBlame(t, reports[1], "never released, at", "job")
		} else {
			wantClean(t, reports[1])
		}
	}
}

func TestStuckGoroutineIsBlamedOnItsTest(t *testing.T) {
	t.Run("paused", func(t *testing.T) {
		inspect.Check(t)
		t.Parallel()
	})
	made, stop := make(chan struct{}), make(chan struct{})
	defer close(stop)
	wantText(t, check(func() {
		go func() { leak(); close(made); <-stop }()
		<-made
	}), "1 leaked")
}

func TestTimerBelongsToItsBubble(t *testing.T) {
	inBubble := func(t *testing.T) { synctest.Test(t, func(*testing.T) { inTimer(leak) }) }
	for name, test := range map[string]func(*testing.T){
		"no check":      inBubble,
		"check outside": func(t *testing.T) { wantText(t, check(func() { inBubble(t) }), "1 leaked") },
		"check inside": func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { wantText(t, check(func() { inTimer(leak) }), "1 leaked") })
		},
	} {
		begun, ended := make(chan struct{}), make(chan struct{})
		testutil.Together(func() {
			t.Run("beside "+name, func(t *testing.T) { wantClean(t, check(func() { close(begun); <-ended })) })
		}, func() {
			defer close(ended)
			<-begun
			t.Run(name, test)
		})
	}
}

func TestEmptyContainersHideNoLeak(t *testing.T) {
	type registry struct {
		ByName map[string]ref `arc:"owned"`
		List   []ref          `arc:"owned"`
		Queue  chan ref
	}
	empty := func() registry { return registry{map[string]ref{}, make([]ref, 0, 4), make(chan ref, 1)} }
	for name, makeStatic := range map[string]func(){
		"object":   func() { once.NewLazy(func() heapobject.Ref[registry] { return heapobject.New(empty()) }).Addr() },
		"pointer":  func() { once.NewLazy(func() *registry { return new(empty()) }).Addr() },
		"immortal": func() { heapobject.NewImmortal(empty()) },
	} {
		t.Run(name, func(t *testing.T) {
			wantText(t, check(func() { heapobject.New(node{}); makeStatic() }), "swiftrt: 1 leaked")
		})
	}
}
