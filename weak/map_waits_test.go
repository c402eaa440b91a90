package weak_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/weak"
)

// use gets the key's object, and releases it at once.
func use[K comparable](m *weak.Map[K, resource], key K, create func() (resourceRef, error)) {
	r, _ := m.LoadOrCreate(key, create)
	r.Release()
}

// inBubble is checktest.Both in a bubble, where a hang fails the test.
func inBubble(t *testing.T, f func(t *testing.T)) {
	testutil.Both(t, inspect.Check, func(t *testing.T) { synctest.Test(t, f) })
}

// The places where an object's teardown can run a user's code.
var duringTeardown = map[string]func(f func()) resource{
	"Deinit":         func(f func()) resource { return resource{deinit: f} },
	"field's Deinit": func(f func()) resource { return resource{part: heapobject.New(resource{deinit: f})} },
}

func creating(r func() resource) func() (resourceRef, error) {
	return func() (resourceRef, error) { return heapobject.New(r()), nil }
}

func TestMapOldTeardownSparesNewDirectory(t *testing.T) {
	for name, with := range duringTeardown {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T) {
				var m weak.Map[string, resource]
				dir := filepath.Join(t.TempDir(), "layer")
				open := creating(func() resource {
					if err := os.Mkdir(dir, 0o700); err != nil {
						t.Error(err)
					}
					return with(func() {
						time.Sleep(time.Hour)
						if err := os.Remove(dir); err != nil {
							t.Error(err)
						}
					})
				})
				go use(&m, dir, open)
				synctest.Wait()
				if r, ok := m.Load(dir); ok || m.Len() != 0 {
					r.Release()
					t.Error("a dying entry is still there")
				}
				m.Delete(dir) // does not end the wait
				fresh, _ := m.LoadOrCreate(dir, open)
				defer fresh.Release()
				time.Sleep(2 * time.Hour)
				if _, err := os.Stat(dir); err != nil {
					t.Errorf("the directory of a live object is gone: %v", err)
				}
			})
		})
	}
}

// A watcher holds open the moment between the last release and the teardown.
func TestMapWaitsBeforeTheTeardownStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m weak.Map[int, resource]
		var gone atomic.Bool
		old, _ := m.LoadOrCreate(1, creating(func() resource { return resource{deinit: func() { gone.Store(true) }} }))
		defer inspect.Watch(old, func(inspect.Event) { time.Sleep(time.Second) }).Stop()
		var releaser sync.WaitGroup
		defer releaser.Wait()
		releaser.Go(old.Release)
		synctest.Wait()
		m.Delete(1) // comes too late to free the key
		use(&m, 1, creating(func() resource {
			if !gone.Load() {
				t.Error("created before the old object had gone")
			}
			return resource{}
		}))
	})
}

func TestMapKeyIsFreeAfterAFailedTeardown(t *testing.T) {
	boom := errors.New("boom")
	for _, fail := range []func(){func() { panic(boom) }, runtime.Goexit} {
		for _, with := range duringTeardown {
			synctest.Test(t, func(t *testing.T) {
				var m weak.Map[int, resource]
				old := creating(func() resource { return with(func() { time.Sleep(time.Hour); fail() }) })
				go func() { _ = testutil.Recover(func() { use(&m, 1, old) }) }()
				synctest.Wait()
				r, _ := m.LoadOrCreate(1, newResource)
				defer r.Release()
				if r.IsNil() {
					t.Error("no new object")
				}
			})
		}
	}
}

func TestMapWaitersShareOneCreate(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so the maker releases before a waiter runs
	for failures := range int32(3) {
		inBubble(t, func(t *testing.T) {
			var m weak.Map[string, resource]
			var creates, deinits, served atomic.Int32
			var callers sync.WaitGroup
			for range 8 {
				callers.Go(func() {
					r, err := m.LoadOrCreate("m", func() (resourceRef, error) {
						if time.Sleep(time.Hour); creates.Inc() <= failures {
							return resourceRef{}, errors.New("boom")
						}
						return heapobject.New(resource{deinit: func() { deinits.Inc() }}), nil
					})
					defer r.Release()
					if err == nil && !r.IsNil() && deinits.Load() == 0 {
						served.Inc()
					}
				})
			}
			callers.Wait()
			if creates.Load() != failures+1 || served.Load() != 8-failures || deinits.Load() != 1 {
				t.Errorf("with %d failures: %d creates, %d served, %d deinits", failures, creates.Load(), served.Load(), deinits.Load())
			}
		})
	}
}

func TestMapTeardownThatNeedsItsOwnKey(t *testing.T) {
	for _, with := range duringTeardown {
		inBubble(t, func(t *testing.T) {
			var first, second weak.Map[string, resource]
			var errs []error
			r, _ := first.LoadOrCreate("a", creating(func() resource {
				return with(func() {
					use(&first, "other", newResource)
					errs = append(errs,
						testutil.Recover(func() { use(&first, "a", newResource) }),
						testutil.Recover(func() { use(&first, "alias", newResource) }),
						testutil.Recover(func() { use(&second, "b", newResource) }))
				})
			}))
			share := func() (resourceRef, error) { return r.Retain(), nil }
			use(&first, "alias", share)
			use(&second, "b", share)
			r.Release()
			for i, key := range []string{"a", "alias", "b"} {
				testutil.WantPanic(t, func() { panic(errs[i]) }, weak.ErrReentered,
					fmt.Sprintf("tearing down key %q of a weak.Map of weak_test.resource", key))
				use(&first, key, newResource)
				use(&second, key, newResource)
			}
		})
	}
}

// A step is something that one goroutine does and others wait for. run does it, and
// calls f in the middle. need waits for it.
type step struct {
	name string
	kind error
	run  func(f func())
	need func()
}

var newSteps = []func() step{
	func() step {
		m := new(weak.Map[int, resource])
		run := func(f func()) { use(m, 1, creating(func() resource { f(); return resource{} })) }
		return step{"creating key 1", weak.ErrReentered, run, func() { use(m, 1, newResource) }}
	},
	func() step {
		m := new(weak.Map[int, resource])
		run := func(f func()) { use(m, 1, creating(func() resource { return resource{deinit: f} })) }
		return step{"tearing down key 1", weak.ErrReentered, run, func() { use(m, 1, newResource) }}
	},
	func() step {
		token := new(once.Token)
		return step{"the initialiser", once.ErrRecursive, token.Do, func() { token.Do(func() {}) }}
	},
}

// Each goroutine does one step, and needs the next goroutine's.
func TestCycleThroughAnyMix(t *testing.T) {
	var try func(mix []func() step)
	try = func(mix []func() step) {
		if len(mix) > 0 {
			synctest.Test(t, func(t *testing.T) { wantCycle(t, mix) })
		}
		for _, next := range newSteps {
			if len(mix) < 3 {
				try(append(mix, next))
			}
		}
	}
	try(nil)
}

func wantCycle(t *testing.T, mix []func() step) {
	var steps []step
	for _, newStep := range mix {
		steps = append(steps, newStep())
	}
	errs := make([]error, len(steps))
	var group sync.WaitGroup
	for i, s := range steps {
		group.Go(func() {
			s.run(func() {
				time.Sleep(time.Hour) // until all have started
				errs[i] = testutil.Recover(steps[(i+1)%len(steps)].need)
			})
		})
	}
	group.Wait()
	err := errors.Join(errs...)
	for _, s := range steps {
		testutil.WantPanic(t, func() { panic(err) }, s.kind, s.name)
	}
	if n := strings.Count(err.Error(), "needs"); n != len(steps) {
		t.Errorf("want one panic that names %d steps: %v", len(steps), err)
	}
}

// A goroutine outside a bubble may wait for one inside.
func TestMapSharedWithABubble(t *testing.T) {
	var m weak.Map[int, resource]
	var started, outside sync.WaitGroup
	started.Add(1)
	var inCreate atomic.Bool
	outside.Go(func() {
		for !inCreate.Load() {
			runtime.Gosched()
		}
		started.Done()
		use(&m, 1, creating(func() resource { t.Error("created twice"); return resource{} }))
	})
	var held resourceRef
	defer held.Release()
	synctest.Test(t, func(*testing.T) {
		held, _ = m.LoadOrCreate(1, creating(func() resource {
			inCreate.Store(true)
			started.Wait()
			for range 100 { // lets the other begin to wait
				runtime.Gosched()
			}
			return resource{}
		}))
	})
	outside.Wait()
}

func TestMapHasOneObjectPerKey(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		var m weak.Map[int, resource]
		var exists [3]bool // with no lock, so that the race detector checks the Map's ordering
		work := func() {
			for i := range testutil.Scale(10_000) {
				key := i % len(exists)
				open := creating(func() resource {
					if exists[key] {
						t.Error("created before the old object had gone")
					}
					exists[key] = true
					return resource{part: heapobject.New(resource{deinit: func() { exists[key] = false }})}
				})
				a, _ := m.LoadOrCreate(key, open)
				b, _ := m.LoadOrCreate(key, open)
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
