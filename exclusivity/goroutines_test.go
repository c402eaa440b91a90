package exclusivity_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

var shortGoroutines = 1_000_000

// Half of the goroutines exit with their access open.
func TestShortGoroutines(t *testing.T) {
	var x int
	run := func(n int) {
		var wg sync.WaitGroup
		for i := range n {
			wg.Go(func() {
				if a := exclusivity.Begin(&x, modify); i%2 == 0 {
					a.End()
				}
			})
			if i%100 == 99 {
				wg.Wait()
			}
		}
		wg.Wait()
	}
	run(2000)
	before := testutil.HeapInUse()
	run(testutil.Scale(shortGoroutines))
	if grown := testutil.HeapInUse() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

// Nothing orders these goroutines but the reuse of their descriptors, which the
// race detector cannot see.
func TestUnorderedSuccessors(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		var x int
		var wg sync.WaitGroup
		for range 5000 {
			wg.Go(func() {
				exclusivity.Check(&x, modify)
				exclusivity.Begin(&x, modify)
				if n := len(exclusivity.Current().Open()); n != 1 {
					t.Errorf("%d accesses open, want 1", n)
				}
			})
		}
		wg.Wait()
	})
}

func TestManyGoroutinesAtOnce(t *testing.T) {
	var x int
	var holding, finished sync.WaitGroup
	n := testutil.Scale(100_000)
	holding.Add(n)
	for i := range n {
		finished.Go(func() {
			a := exclusivity.Begin(&x, modify)
			holding.Done()
			holding.Wait()
			if i%100 == 0 && !errors.Is(testutil.Recover(func() { exclusivity.Check(&x, read) }), exclusivity.ErrConflict) {
				t.Error("an access was forgotten")
			}
			a.End()
		})
	}
	finished.Wait()
}

func deepen(n int, f func()) {
	if n == 0 {
		f()
		return
	}
	deepen(n-1, f)
}

func TestStackGrowsDuringAccess(t *testing.T) {
	result := make(chan error)
	go func() {
		var local, other int
		a := exclusivity.Begin(&local, modify)
		deepen(50_000, func() {
			exclusivity.Check(&other, modify)
			err := testutil.Recover(func() { exclusivity.Check(&local, read) })
			a.End()
			exclusivity.Check(&local, modify)
			result <- err
		})
	}()
	if err := <-result; !errors.Is(err, exclusivity.ErrConflict) {
		t.Errorf("panic = %v, want a conflict", err)
	}
}

func TestOwnSetMovesBetweenGoroutines(t *testing.T) {
	var set exclusivity.AccessSet
	var x int
	begun := make(chan exclusivity.Access)
	go func() { begun <- exclusivity.BeginIn(&set, &x, modify) }()
	a := <-begun
	exclusivity.Check(&x, modify) // another set
	testutil.WantPanic(t, func() { exclusivity.BeginIn(&set, &x, read) }, exclusivity.ErrConflict)
	a.End()
	if open := set.Open(); len(open) != 0 {
		t.Errorf("open after End: %v", open)
	}
}
