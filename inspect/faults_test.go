package inspect_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/osmem"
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

var sink byte

// faults reports whether f uses memory that is inaccessible.
func faults(f func()) bool {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var fault interface{ Addr() uintptr }
	return errors.As(testutil.Recover(f), &fault)
}

func TestViewOutlivesItsOwner(t *testing.T) {
	if !osmem.CanMap {
		t.Skip("needs inaccessible pages")
	}
	wantClean(t, check(func() {
		for _, size := range []int{1, 4096, 100_000, 8 << 20} {
			buf, _ := heapobject.NewBytes(size)
			neighbour, _ := heapobject.NewBytes(size)
			kept := buf.Get().Data()
			buf.Release()
			if !faults(func() { sink = kept[0] }) || !faults(func() { kept[size-1] = 1 }) {
				t.Errorf("%d freed bytes can be used", size)
			}
			neighbour.Get().Data()[0] = 1
			neighbour.Release()
		}
	}))
}

func TestBlocksBeyondTheLimitOnPagesArePoisoned(t *testing.T) {
	blocks := make([]unsafe.Pointer, 64<<20/os.Getpagesize())
	report := check(func() {
		for i := range blocks {
			blocks[i], _ = alloc.SlowAlloc(1, 15)
		}
		buf, _ := heapobject.NewBytes(64) // @buf
		head := buf.Get().Data()[:4]
		buf.Release() // @bufRelease
		if head[1] != 0xDD {
			t.Error("freed bytes still read as they did")
		}
		head[0] = 0
		inspect.Keep(blocks)
	})
	for _, p := range blocks {
		alloc.SlowDealloc(p, 1, 15)
	}
	wantText(t, report, "freed memory was written to", "off-heap block of 64 bytes")
	wantBlame(t, report, "made at", "buf")
	wantBlame(t, report, "last released at", "bufRelease")
}

func TestHugeBlockIsNotKept(t *testing.T) {
	wantClean(t, check(func() {
		before := alloc.ReadStats().Bytes
		huge, err := heapobject.NewBytes(33 << 20)
		if huge.Release(); err != nil || alloc.ReadStats().Bytes != before {
			t.Errorf("%d bytes became %d: %v", before, alloc.ReadStats().Bytes, err)
		}
	}))
}

func TestLateReadLooksWrongOnlyIfRecycled(t *testing.T) {
	type fields struct {
		n     int
		name  string
		data  []byte
		words []string
	}
	type recycled struct {
		_ heapobject.Recycled
		fields
	}
	wantClean(t, check(func() {
		data := []byte("a")
		a, b := heapobject.New(fields{1, "a", data, nil}), heapobject.New(recycled{fields: fields{1, "a", data, nil}})
		ordinary, late := a.Get(), b.Get()
		a.Release()
		b.Release()
		if ordinary.n++; ordinary.n != 2 || ordinary.name != "a" || string(data) != "a" {
			t.Errorf("an ordinary object became %v", *ordinary)
		}
		if late.n == 0 || late.n == 1 || late.data[0] != 0xDD {
			t.Errorf("a recycled object reads as %v", late.fields)
		}
		wantText(t, late.name+late.words[0], "last release", "last release")
	}))
}

func TestWriteThroughAKeptPointer(t *testing.T) {
	type state struct {
		_ heapobject.Recycled
		sync.Mutex
		n     int
		name  string
		block [2][4]byte
		data  []byte
	}
	for _, write := range []func(*state){
		func(s *state) { s.Lock(); s.n = 0; s.Unlock() },
		func(s *state) { s.name = "" },
		func(s *state) { s.data = s.data[:0] },
		func(s *state) { s.data[0] = 0 },
		func(s *state) { s.block[1][3] = 0 },
	} {
		wantBlame(t, check(func() {
			r := heapobject.New(state{n: 1})
			kept := r.Get()
			r.Release() // @kept
			write(kept)
		}), "last released at", "kept")
	}
	wantText(t, check(func() {
		r := heapobject.New(state{})
		kept := r.Get()
		r.Release()
		kept.n = 0
		for range 17_000 { // enough to push it out of quarantine
			other := heapobject.New(0)
			other.Release()
		}
	}), "written to")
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
