package once_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
)

// together runs f(0) to f(n-1) at once, and returns what each panicked with.
func together(n int, f func(i int)) []error {
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { errs[i] = testutil.Recover(func() { f(i) }) })
	}
	wg.Wait()
	return errs
}

func TestRacingCallersWait(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		for range testutil.Scale(500) {
			runs := 0
			inner := once.NewLazy(func() int { runs++; runtime.Gosched(); return 6 })
			outer := once.NewLazy(func() int { return *inner.Addr() + 1 })
			var got [8]*int
			if err := errors.Join(together(len(got), func(i int) {
				if i%2 == 0 {
					inner.Addr()
				}
				if got[i] = outer.Addr(); *got[i] != 7 {
					t.Errorf("read %d", *got[i])
				}
			})...); err != nil || runs != 1 || got[0] != got[7] {
				t.Fatalf("%d runs, addresses %v, error %v", runs, got, err)
			}
		}
	})
}

var bubbleToken once.Token

// The fake clock moves only if the callers that wait count as blocked.
func TestWaitInABubble(t *testing.T) {
	for _, token := range []*once.Token{new(once.Token), &bubbleToken} {
		synctest.Test(t, func(t *testing.T) {
			if err := errors.Join(together(4, func(int) { token.Do(func() { time.Sleep(time.Hour) }) })...); err != nil {
				t.Error(err)
			}
		})
	}
}

type logger struct{}

func TestRecursion(t *testing.T) {
	var outside once.Token
	var log *once.Lazy[*logger]
	config := once.NewLazy(func() string { log.Addr(); return "" })
	log = once.NewLazy(func() *logger { config.Addr(); return nil })
	err := testutil.Recover(func() { outside.Do(func() { log.Addr() }) })
	if !errors.Is(err, once.ErrRecursive) {
		t.Fatal(err)
	}
	steps := strings.Split(err.Error(), "\n")[1:]
	want := []string{"of *once_test.logger (", "needs the initialiser of string (", "needs the initialiser of *once_test.logger ("}
	if len(steps) != len(want) {
		t.Fatal(err)
	}
	for i := range want {
		if !strings.Contains(steps[i], want[i]) || !strings.Contains(steps[i], "once_test.go:") {
			t.Errorf("step %d lacks %q or its place: %v", i, want[i], err)
		}
	}
	testutil.WantPanic(t, func() { config.Addr() }, err)
}

type box[T any] struct{}

func TestNamesHaveNoImportPaths(t *testing.T) {
	var l *once.Lazy[box[logger]]
	l = once.NewLazy(func() box[logger] { return *l.Addr() })
	testutil.WantPanic(t, func() { l.Addr() }, once.ErrRecursive, "of once_test.box[once_test.logger] (once_test.Test")
}

func TestInitialiserRecoversFromRecursion(t *testing.T) {
	var token once.Token
	token.Do(func() {
		testutil.WantPanic(t, func() { token.Do(func() { t.Error("ran inside") }) }, once.ErrRecursive)
	})
	token.Do(func() { t.Error("ran again") })
}

func TestCycleAcrossGoroutines(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		for round := range 100 {
			n := 2 + round%5
			tokens := make([]once.Token, n)
			var started sync.WaitGroup
			started.Add(n)
			for _, err := range together(n, func(i int) {
				tokens[i].Do(func() {
					started.Done()
					started.Wait()
					tokens[(i+1)%n].Do(func() { t.Error("ran twice") })
				})
			}) {
				if !errors.Is(err, once.ErrRecursive) || strings.Count(err.Error(), "needs") != n {
					t.Fatalf("a cycle of %d gave: %v", n, err)
				}
			}
		}
	})
}

func TestPanicIsRepeated(t *testing.T) {
	boom, runs := errors.New("boom"), 0
	lazy := once.NewLazy(func() int { runs++; runtime.Gosched(); panic(boom) })
	for _, err := range append(together(8, func(int) { lazy.Addr() }), testutil.Recover(func() { lazy.Addr() })) {
		if err != boom {
			t.Errorf("panic = %v, want %v", err, boom)
		}
	}
	if runs != 1 {
		t.Errorf("%d runs", runs)
	}
}

func TestGoexit(t *testing.T) {
	lazy := once.NewLazy(func() int { runtime.Goexit(); return 1 })
	together(1, func(int) { lazy.Addr(); t.Error("Addr returned") })
	for range 2 {
		testutil.WantPanic(t, func() { lazy.Addr() }, once.ErrAbandoned, "initialiser of int", "once_test.go:", "Goexit")
	}
}

func TestNoInitialiser(t *testing.T) {
	testutil.WantPanic(t, func() { new(once.Lazy[int]).Addr() }, once.ErrNoInitialiser, "of int is nil")
	var token once.Token
	testutil.WantPanic(t, func() { token.Do(nil) }, once.ErrNoInitialiser)
	ran := false
	if token.Do(func() { ran = true }); !ran {
		t.Error("a nil initialiser used up the token")
	}
}

func TestTokensLeaveNothingBehind(t *testing.T) {
	before := testutil.HeapInUse()
	for range testutil.Scale(1000) {
		together(50, func(i int) {
			new(once.Token).Do(func() {
				if i%2 == 0 {
					panic("boom")
				}
			})
		})
	}
	if grown := testutil.HeapInUse() - before; grown > 1<<19 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestDonePath(t *testing.T) {
	var token once.Token
	if n := testing.AllocsPerRun(100, func() {
		captured := 0
		token.Do(func() { captured++ })
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
	testutil.WantInlined(t, `once\.\(\*Token\)\.Do`, `once\.\(\*Lazy\[go\.shape\.int\]\)\.Addr`)
}

func ExampleToken() {
	var token once.Token
	for range 3 {
		token.Do(func() { fmt.Println("set up") })
	}
	// Output: set up
}

func ExampleLazy() {
	limit := once.NewLazy(func() int {
		fmt.Println("initialising")
		return 10
	})
	fmt.Println("declared")
	*limit.Addr() += 5
	fmt.Println(*limit.Addr())
	// Output:
	// declared
	// initialising
	// 15
}
