package alloc

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/osmem"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

// kindsOfSize has sizes from each way that a block is kept.
var kindsOfSize = []int{0, 1, 64, 100, 1000, 4096, 5000, 70_001, 1 << 20, 1<<20 + 1, 8 << 20, 8<<20 + 1}

func mustAlloc(t testing.TB, size, mask int) unsafe.Pointer {
	p, err := SlowAlloc(size, mask)
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
	return p
}

// wantNoLeak fails t if it ends with other blocks live than it has now.
func wantNoLeak(t *testing.T) {
	before := ReadStats()
	t.Cleanup(func() {
		if after := ReadStats(); after.Blocks != before.Blocks || after.Bytes != before.Bytes {
			t.Errorf("began with %+v, ended with %+v", before, after)
		}
	})
}

func TestEveryRequestFitsItsClass(t *testing.T) {
	for mask := 0; mask < unitSize; mask = mask<<1 | 1 {
		for size := 1; size <= maxClassSize; size += 1 + size/4096 {
			i, ok := classOf(size, mask)
			class := classes[i]
			if slack := int(class.size) - size; !ok || slack < 0 || slack >= liveTag || int(class.size)&mask != 0 {
				t.Fatalf("size %d, mask %#x has class %+v", size, mask, class)
			}
		}
	}
	if last, _ := classOf(maxClassSize, 0); last != numClasses-1 {
		t.Errorf("the last class is %d of %d", last, numClasses)
	}
}

func TestRefusedRequests(t *testing.T) {
	wantNoLeak(t)
	tooMuch := ErrOutOfMemory
	if osmem.Total() == math.MaxInt {
		tooMuch = ErrSize
	}
	for _, c := range []struct {
		size, mask int
		want       error
	}{
		{-1, 15, ErrSize},
		{math.MinInt, DefaultAlignMask, ErrSize},
		{math.MaxInt, 0, ErrSize},
		{math.MaxInt - 100, 255, ErrSize},
		{1, math.MaxInt, ErrSize},
		{8, 16, ErrAlignment},
		{8, 5, ErrAlignment},
		{0, 2, ErrAlignment},
		{8, -2, ErrAlignment},
		{8, math.MinInt, ErrAlignment},
		{int(osmem.Total()), 15, tooMuch},
		{int(osmem.Total()) - 200, 255, tooMuch},
	} {
		if p, err := SlowAlloc(c.size, c.mask); p != nil || !errors.Is(err, c.want) {
			t.Errorf("SlowAlloc(%d, %d) = %p, %v, want %v", c.size, c.mask, p, err, c.want)
		}
	}
}

func TestEmptyBlocksAreDistinct(t *testing.T) {
	wantNoLeak(t)
	for _, mask := range []int{DefaultAlignMask, 0, 1<<16 - 1, 1<<24 - 1} {
		a, b := mustAlloc(t, 0, mask), mustAlloc(t, 0, mask)
		if a == nil || a == b {
			t.Errorf("mask %#x gave %p and %p", mask, a, b)
		}
		SlowDealloc(a, 0, mask)
		SlowDealloc(b, 0, mask)
	}
	SlowDealloc(nil, 64, 15)
}

func TestBadFreesPanicAndChangeNothing(t *testing.T) {
	for _, size := range kindsOfSize {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			wantNoLeak(t)
			refuse := func(p unsafe.Pointer, size, mask int, kind error) {
				t.Helper()
				before := ReadStats()
				testutil.WantPanic(t, func() { SlowDealloc(p, size, mask) }, kind)
				if after := ReadStats(); after != before {
					t.Errorf("stats went from %+v to %+v", before, after)
				}
			}
			refuse(unsafe.Pointer(new([64]byte)), size, 15, ErrNotAllocated)
			for _, given := range []int{size, size, UnknownSize} {
				p := mustAlloc(t, size, 15)
				for _, wrong := range []int{size + 1, size + 1<<15, size + 1<<16, 2*size + 16, -2} {
					refuse(p, wrong, 15, ErrWrongSize)
				}
				refuse(p, size, 16, ErrAlignment)
				for _, offset := range []int{1, 16, unitSize, size - 1} {
					if 0 < offset && offset < size {
						refuse(unsafe.Add(p, offset), given, 15, ErrNotAllocated)
					}
				}
				SlowDealloc(p, given, DefaultAlignMask)
				refuse(p, given, 15, ErrNotAllocated)
			}
		})
	}
}

// The second frees come from another goroutine, long after the blocks have left
// the caches and their memory has gone back to the system.
func TestLateDoubleFreesPanic(t *testing.T) {
	wantNoLeak(t)
	for _, size := range []int{1000, 5000, 300_000} {
		blocks := make([]unsafe.Pointer, testutil.Scale(20<<20)/size)
		for i := range blocks {
			blocks[i] = mustAlloc(t, size, 15)
		}
		var group errgroup.Group
		group.Go(func() error {
			for _, p := range blocks {
				SlowDealloc(p, size, 15)
			}
			return nil
		})
		_ = group.Wait()
		for _, p := range blocks {
			testutil.WantPanic(t, func() { SlowDealloc(p, size, 15) }, ErrNotAllocated, "double free")
		}
	}
}

func TestStatsCountEachKindOfBlock(t *testing.T) {
	wantNoLeak(t)
	for _, size := range kindsOfSize {
		before := ReadStats()
		p := mustAlloc(t, size, 15)
		s := ReadStats()
		if s.Blocks != before.Blocks+1 || s.Bytes != before.Bytes+int64(size) || offHeap && (s.Held < s.Bytes || s.Mapped < s.Held) {
			t.Errorf("%d bytes took stats from %+v to %+v", size, before, s)
		}
		SlowDealloc(p, size, 15)
	}
}

func TestLimit(t *testing.T) {
	wantNoLeak(t)
	defer SetLimit(NoLimit)
	for _, size := range kindsOfSize[1:] {
		SetLimit(NoLimit)
		early := mustAlloc(t, size, 15)
		if previous := SetLimit(ReadStats().Bytes + int64(size)); previous != NoLimit {
			t.Errorf("the previous limit is %d", previous)
		}
		exact := mustAlloc(t, size, 15)
		if _, err := SlowAlloc(1, 15); !errors.Is(err, ErrLimit) {
			t.Errorf("a byte past the limit: %v", err)
		}
		SlowDealloc(early, size, 15)
		SlowDealloc(mustAlloc(t, size, 15), size, 15)
		SlowDealloc(exact, size, 15)
	}
	SetLimit(math.MinInt64)
	if _, err := SlowAlloc(0, 15); !errors.Is(err, ErrLimit) {
		t.Errorf("under a negative limit: %v", err)
	}
}

func TestLimitIsExactAcrossGoroutines(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		wantNoLeak(t)
		const size, fit = 100, 5000
		defer SetLimit(SetLimit(ReadStats().Bytes + size*fit))
		got := make(chan unsafe.Pointer, 8*fit)
		var group errgroup.Group
		for range 8 {
			group.Go(func() error {
				for range fit {
					p, err := SlowAlloc(size, 15)
					if err != nil {
						return err
					}
					got <- p
				}
				return nil
			})
		}
		if err := group.Wait(); !errors.Is(err, ErrLimit) || len(got) != fit {
			t.Errorf("got %d blocks and %v, want %d and the limit", len(got), err, fit)
		}
		for range len(got) {
			SlowDealloc(<-got, size, 15)
		}
	})
}

// A tracer lists what it is told, and keeps a block when it is first freed.
type tracer struct {
	hooks.BlockTracer
	pages bool
	got   []string
}

func (t *tracer) WantsPages() bool { return t.pages }

func (t *tracer) Allocated(p unsafe.Pointer, size int, _ bool) {
	t.got = append(t.got, fmt.Sprint("+", p, size))
}

func (t *tracer) Freeing(p unsafe.Pointer, size int) bool {
	t.got = append(t.got, fmt.Sprint("-", p, size))
	return len(t.got) == 2
}

func TestTracerSeesBlocksAndCanKeepThem(t *testing.T) {
	wantNoLeak(t)
	hooks.BlockUsers++
	defer func() { hooks.BlockUsers-- }()
	for _, size := range kindsOfSize {
		for _, pages := range []bool{false, true} {
			tracer := &tracer{pages: pages}
			hooks.Blocks = tracer
			p := mustAlloc(t, size, 31)
			SlowDealloc(p, UnknownSize, 31)
			SlowDealloc(p, size, 31)
			block := fmt.Sprint(p, size)
			if diff := cmp.Diff([]string{"+" + block, "-" + block, "-" + block}, tracer.got); diff != "" {
				t.Error(diff)
			}
		}
	}
}
