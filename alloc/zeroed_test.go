package alloc

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/testutil"
)

func mustAllocZeroed(t *testing.T, size int) []byte {
	p, err := SlowAllocZeroed(size, DefaultAlignMask)
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
	return unsafe.Slice((*byte)(p), size)
}

func freeBytes(b []byte) { SlowDealloc(unsafe.Pointer(unsafe.SliceData(b)), len(b), DefaultAlignMask) }

// wantZerosAfterReuse allocates and frees at random, and fills each block that it gets.
func wantZerosAfterReuse(t *testing.T) {
	r, ones := rand.New(rand.NewPCG(5, 6)), bytes.Repeat([]byte{1}, 2<<20)
	live := make([][]byte, 200)
	for i := range testutil.Scale(4000) {
		b := &live[r.IntN(len(live))]
		freeBytes(*b)
		*b = mustAllocZeroed(t, r.IntN(len(ones)>>r.IntN(11)))
		if at := bytes.IndexByte(*b, 1); at >= 0 {
			t.Fatalf("byte %d of %d is left from an earlier block", at, len(*b))
		}
		if copy(*b, ones); i%20 == 0 {
			cleanAll(t)
		}
	}
	for _, b := range live {
		freeBytes(b)
	}
}

func TestZeroedAfterReuse(t *testing.T) {
	wantNoLeak(t)
	wantZerosAfterReuse(t)
	if _, err := SlowAllocZeroed(-1, DefaultAlignMask); !errors.Is(err, ErrSize) {
		t.Errorf("a negative size gave %v", err)
	}
}

func TestZeroedWherePagesAreLargerThanUnits(t *testing.T) {
	needOffHeap(t)
	if runtime.GOOS == "windows" {
		t.Skip("its pages are always small")
	}
	defer func(was uintptr) { pageSize = was }(pageSize)
	pageSize = 64 << 10
	wantZerosAfterReuse(t)
}

func TestZeroedLeavesFreshPagesAlone(t *testing.T) {
	needOffHeap(t)
	if runtime.GOOS != "linux" {
		t.Skip("needs the system's account of resident memory")
	}
	const total = 128 << 20
	for _, size := range []int{int(pageSize), 100_000, 1 << 20, 3 << 20, total} {
		cleanAll(t)
		blocks := make([][]byte, total/size)
		before := resident(t)
		for i := range blocks {
			blocks[i] = mustAllocZeroed(t, size)
		}
		if grown := resident(t) - before; grown > total/4 {
			t.Errorf("blocks of %d bytes made %d of %d MiB resident", size, grown>>20, total>>20)
		}
		for _, b := range blocks {
			freeBytes(b)
		}
	}
}
