package goroutine

import (
	"runtime"
	"sync"
	"testing"

	"github.com/swiftrt/swiftrt/internal/testutil"
)

func newID() *int64 { return new(ID()) }

// checkLocal runs goroutines at once and then one after another, and fails if one
// loses its value or gets another's.
func checkLocal(t *testing.T) {
	var local Local[int64]
	mine := local.Get(Here(), newID)
	use := func(between func()) {
		if v := local.Find(Here()); v != nil {
			t.Errorf("goroutine %d inherited the value of %d", ID(), *v)
		}
		v := local.Get(Here(), newID)
		between()
		if found := local.Find(Here()); *v != ID() || local.Get(Here(), newID) != v || found != nil && found != v {
			t.Errorf("goroutine %d lost its value", ID())
		}
	}
	var started, finished sync.WaitGroup
	started.Add(1000)
	for range 1000 {
		finished.Go(func() { use(func() { started.Done(); started.Wait() }) })
	}
	finished.Wait()
	for range 3 * sweepSlack {
		finished.Go(func() { use(runtime.Gosched) })
		finished.Wait()
	}
	if local.Get(Here(), newID) != mine {
		t.Error("the first goroutine lost its value")
	}
	if n := len(local.byID.values); n > sweepSlack+100 {
		t.Errorf("%d values are kept for one goroutine", n)
	}
}

func TestLocal(t *testing.T) { testutil.EachProcs(t, checkLocal) }

func deepen(n int, f func()) {
	if n == 0 {
		f()
		return
	}
	deepen(n-1, f)
}

func TestSweepKeepsLiveGoroutines(t *testing.T) {
	var table byID[int64]
	var holding, finished sync.WaitGroup
	swept := make(chan struct{})
	for range 50 {
		holding.Add(1)
		finished.Go(func() {
			v := table.get(ID(), newID)
			deepen(200, func() { holding.Done(); <-swept }) // overflows the first buffer
			if table.find(ID()) != v {
				t.Errorf("goroutine %d was swept", ID())
			}
		})
	}
	holding.Wait()
	table.values[-1] = new(int64)
	table.sweep()
	if len(table.values) != 50 {
		t.Errorf("%d values after a sweep, want 50", len(table.values))
	}
	close(swept)
	finished.Wait()
}

func TestOwner(t *testing.T) {
	self := Self()
	deepen(10_000, func() {
		if !self.IsCalling() || Nobody.IsCalling() {
			t.Errorf("IsCalling = %t for self and %t for Nobody", self.IsCalling(), Nobody.IsCalling())
		}
	})
	// Each goroutine is likely to inherit the last one's descriptor and stack.
	var wg sync.WaitGroup
	last := self
	for range 1000 {
		wg.Go(func() {
			if self.IsCalling() || last.IsCalling() {
				t.Errorf("goroutine %d passes for %d or %d", ID(), self.ID, last.ID)
			}
			last = Self()
		})
		wg.Wait()
	}
}
