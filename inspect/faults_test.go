package inspect_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/refcount"
)

// These are the usual ways to get reference counting wrong. Each test asserts the
// line that is blamed.

func TestLostOnAnErrorPath(t *testing.T) {
	open := func(next func() error) error {
		a := heapobject.New(node{}) // @open
		if err := next(); err != nil {
			return err
		}
		return a.Close()
	}
	wantBlame(t, check(func() { _ = open(func() error { return errors.New("failed") }) }), "made, and never released, at", "open")
	wantClean(t, check(func() { _ = open(func() error { return nil }) }))
}

func TestOneRetainTooMany(t *testing.T) {
	report := check(func() {
		owner := heapobject.New(node{})
		defer owner.Release()
		value := heapobject.New(node{}) // @value
		defer value.Release()
		value.Retain() // @extra
		owner.Get().Left.Assign(value.Retain())
	})
	wantBlame(t, report, "made at", "value")
	wantBlame(t, report, "retained, and never released, at", "extra")
}

func TestOneReleaseTooMany(t *testing.T) {
	wantClean(t, check(func() {
		owner := heapobject.New(node{})
		defer owner.Release()
		x := owner.Retain()
		y := x
		x.Release() // @first
		x.Release()
		for range 100 { // must not push the first out of the history
			other := owner.Retain()
			other.Release()
		}
		err := testutil.Recover(func() {
			y.Release() // @second
		})
		wantBlame(t, err, "this handle was first released at", "first")
		wantBlame(t, err, "released again at", "second")
		if !errors.Is(err, refcount.ErrOverRelease) || !owner.IsUnique() {
			t.Errorf("%v left %v", err, heapobject.Snapshot(owner))
		}
	}))
}

func TestReleaseBeforeRetain(t *testing.T) {
	wantClean(t, check(func() {
		field := heapobject.New(node{}) // @field
		n := field
		field.Release() // @early
		err := testutil.Recover(func() { field = n.Retain() })
		wantBlame(t, err, "made at", "field")
		wantBlame(t, err, "last released at", "early")
	}))
}

func TestViewOutlivesItsOwner(t *testing.T) {
	report := check(func() {
		buf, _ := heapobject.NewBytes(64) // @buf
		head := buf.Get().Data()[:4]
		buf.Release() // @bufRelease
		if head[1] == 0 {
			t.Error("freed bytes still read as they did")
		}
		head[0] = 0
	})
	wantText(t, report, "freed memory was written to", "off-heap block of 64 bytes")
	wantBlame(t, report, "made at", "buf")
	wantBlame(t, report, "last released at", "bufRelease")
}

func TestWriteThroughAKeptPointer(t *testing.T) {
	type state struct {
		_ heapobject.Recycled
		sync.Mutex
		n     int
		name  string
		block [2][4]byte
	}
	for _, write := range []func(*state){
		func(s *state) { s.Lock(); s.n = 0; s.Unlock() },
		func(s *state) { s.name = "late" },
		func(s *state) { s.block[1][3] = 0 },
	} {
		wantBlame(t, check(func() {
			r := heapobject.New(state{n: 1})
			kept := r.Get()
			r.Release() // @kept
			write(kept)
			for range testutil.Scale(20_000) { // enough to push it out of quarantine
				r = heapobject.New(state{})
				r.Release()
			}
		}), "last released at", "kept")
	}
}

func TestRevivedThroughACache(t *testing.T) {
	wantClean(t, check(func() {
		owner := heapobject.New(node{})
		cache := map[string]ref{"k": owner}
		found := cache["k"]
		owner.Release() // @evict
		wantBlame(t, testutil.Recover(func() { found.Retain() }), "last released at", "evict")
	}))
}

func TestReusedHeader(t *testing.T) {
	wantClean(t, check(func() {
		old := heapobject.New(node{}) // @old
		stale, address := old, old.Get()
		old.Release()
		tenant := heapobject.New(node{})
		defer tenant.Release()
		if tenant.Get() == address {
			t.Error("memory was reused under a check")
		}
		wantBlame(t, testutil.Recover(func() { stale.Get() }), "made at", "old")
	}))
}

func TestNotLeftToAFinalizer(t *testing.T) {
	wantBlame(t, check(func() {
		heapobject.New(node{}) // @dropped
		testutil.HeapInUse()
	}), "never released, at", "dropped")
}

func TestLostInASelect(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantBlame(t, check(func() {
		owner := heapobject.New(node{})
		defer owner.Release()
		r := owner.Retain() // @select
		defer r.Release()
		select {
		case make(chan ref) <- r.Move():
		case <-ctx.Done():
		}
	}), "retained, and never released, at", "select")
}

func TestReturnedUnderADefer(t *testing.T) {
	open := func() ref { r := heapobject.New(node{}); defer r.Release(); return r } // @deferred
	wantClean(t, check(func() {
		err := testutil.Recover(func() { open().Get() })
		wantBlame(t, err, "last released at", "deferred")
	}))
}

func TestOnceReenteredOrAbandoned(t *testing.T) {
	var logger *once.Lazy[int]
	logger = once.NewLazy(func() int { return *logger.Addr() }) // @logger
	wantText(t, fmt.Sprint(testutil.Recover(func() { logger.Addr() })), line(t, "logger"), "needs the initialiser", line(t, "logger"))

	skipped := once.NewLazy(func() int { runtime.Goexit(); return 0 }) // @skipped
	testutil.Together(func() { skipped.Addr() })
	testutil.WantPanic(t, func() { skipped.Addr() }, once.ErrAbandoned, line(t, "skipped"))
}
