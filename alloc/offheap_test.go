package alloc

import (
	"bytes"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/testutil"
)

func needOffHeap(t *testing.T) {
	if !offHeap {
		t.Skip("blocks are on the Go heap")
	}
	wantNoLeak(t)
}

// resident returns the process's resident bytes, or off Linux the allocator's own
// account of them.
func resident(t *testing.T) int64 {
	if runtime.GOOS != "linux" {
		return ReadStats().Held
	}
	text, err := os.ReadFile("/proc/self/statm")
	var size, pages int64
	if err == nil {
		_, err = fmt.Sscan(string(text), &size, &pages)
	}
	if err != nil {
		t.Fatal(err)
	}
	return pages * int64(os.Getpagesize())
}

// inParts calls f for each index below n, on 16 goroutines that often change Ps.
func inParts(n int, f func(i int)) {
	var group sync.WaitGroup
	for part := range 16 {
		group.Go(func() {
			for i := part * n / 16; i < (part+1)*n/16; i++ {
				if f(i); i%1024 == 0 {
					runtime.Gosched()
				}
			}
		})
	}
	group.Wait()
}

func TestFreedMemoryGoesBackWithNoCollection(t *testing.T) {
	needOffHeap(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(16))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	total := int64(2 << 30)
	if testing.Short() || bits.UintSize == 32 {
		total = 256 << 20
	}
	// Each order of magnitude gets the same share of the bytes.
	var sizes []int
	r := rand.New(rand.NewPCG(1, 2))
	for _, largest := range []int{1 << 9, 1 << 12, 1 << 15, 1 << 18, 1 << 21, 1 << 24} {
		for left := total / 6; left > 0; left -= int64(sizes[len(sizes)-1]) {
			sizes = append(sizes, 1+r.IntN(largest))
		}
	}
	blocks := slices.Repeat([][]byte{nil}, len(sizes))
	shuffle := func() { r.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] }) }
	shuffle() // makes the table itself resident

	before := resident(t)
	inParts(len(sizes), func(i int) {
		p, err := SlowAlloc(sizes[i], 15)
		if err != nil {
			t.Error(err)
			return
		}
		blocks[i] = unsafe.Slice((*byte)(p), sizes[i])
		for at := 0; at < sizes[i]; at += 4096 {
			blocks[i][at] = 1
		}
	})
	peak := resident(t) - before
	shuffle()
	inParts(len(blocks), func(i int) { SlowDealloc(unsafe.Pointer(unsafe.SliceData(blocks[i])), len(blocks[i]), 15) })
	left := resident(t) - before
	t.Logf("%d blocks took %d MiB and left %d MiB", len(blocks), peak>>20, left>>20)
	if peak < total*3/4 || left > 64<<20 {
		t.Error("want at least 3/4 of the request taken, and at most 64 MiB left")
	}
}

func TestProducerAndConsumerStayFlat(t *testing.T) {
	needOffHeap(t)
	testutil.EachProcs(t, func(t *testing.T) {
		queue := make(chan unsafe.Pointer, 256)
		var consumer sync.WaitGroup
		defer consumer.Wait()
		defer close(queue)
		consumer.Go(func() {
			for p := range queue {
				SlowDealloc(p, UnknownSize, 15)
			}
		})
		before, r := ReadStats().Held, rand.New(rand.NewPCG(3, 4))
		for i := range testutil.Scale(1_000_000) {
			queue <- mustAlloc(t, r.IntN(64<<r.IntN(11)), 15)
			if i%1000 != 0 {
				continue
			}
			if grown := ReadStats().Held - before; grown > 64<<20 {
				t.Fatalf("grew by %d MiB in %d blocks", grown>>20, i)
			}
		}
	})
}

// Freeing every other block would, if each had a mapping, leave more of them than
// Linux allows a process.
func TestManyLargeBlocksShareMappings(t *testing.T) {
	needOffHeap(t)
	if bits.UintSize == 32 || runtime.GOOS != "linux" {
		t.Skip("needs address space that costs nothing until it is touched")
	}
	const size = maxClassSize + 1
	blocks := make([]unsafe.Pointer, testutil.Scale(140_000))
	for i := range blocks {
		blocks[i] = mustAlloc(t, size, 1<<16-1)
	}
	for _, first := range []int{0, 1} {
		for i := first; i < len(blocks); i += 2 {
			SlowDealloc(blocks[i], size, 15)
		}
		maps, err := os.ReadFile("/proc/self/maps")
		if n := bytes.Count(maps, []byte("\n")); err != nil || n > len(blocks)/10 {
			t.Errorf("%d mappings, %v", n, err)
		}
	}
}

func TestWritingToFreedBlocksHarmsNothing(t *testing.T) {
	needOffHeap(t)
	cleanAll(t) // so that these blocks stay committed, which Windows needs for a write
	const size = 48
	for range 2 {
		blocks := map[unsafe.Pointer]bool{}
		for range 500 {
			blocks[mustAlloc(t, size, 15)] = true
		}
		if len(blocks) != 500 {
			t.Fatal("a block was handed out twice")
		}
		for p := range blocks {
			SlowDealloc(p, size, 15)
			copy(unsafe.Slice((*byte)(p), size), bytes.Repeat([]byte{0xff}, size))
			testutil.WantPanic(t, func() { SlowDealloc(p, size, 15) }, ErrNotAllocated)
		}
	}
}

func TestNoOtherAddressInASegmentCanBeFreed(t *testing.T) {
	needOffHeap(t)
	p := mustAlloc(t, 5000, 15)
	defer SlowDealloc(p, 5000, 15)
	segment := uintptr(p) &^ (segmentSize - 1)
	for addr := segment; addr < segment+segmentSize; addr += 1024 {
		if addr != uintptr(p) {
			testutil.WantPanic(t, func() { SlowDealloc(pointer(addr), 5000, 15) }, ErrNotAllocated)
		}
	}
}

// A stale address may now lie a whole number of blocks past a unit in the middle of
// a newer span.
func TestStaleAddressesBesideNewSpans(t *testing.T) {
	needOffHeap(t)
	r := rand.New(rand.NewPCG(3, 4))
	sizes := []int{10 << 10, 12 << 10, 16 << 10, 20 << 10, 24 << 10, 40 << 10}
	seen := map[unsafe.Pointer]bool{}
	for range 40 {
		live := map[unsafe.Pointer]bool{}
		for range r.IntN(1000) {
			p := mustAlloc(t, sizes[r.IntN(len(sizes))], DefaultAlignMask)
			live[p], seen[p] = true, true
		}
		for p := range seen {
			if _, size := spanOf(uintptr(p)).find(uintptr(p)); !live[p] && size != UnknownSize {
				t.Errorf("the freed address %p passes for a block of %d bytes", p, size)
			}
		}
		for p := range live {
			SlowDealloc(p, UnknownSize, DefaultAlignMask)
		}
	}
}

func TestCommonPathDoesNotUseTheGoHeap(t *testing.T) {
	needOffHeap(t)
	for _, size := range []int{64, 4096, 1 << 20, 2 << 20} {
		if n := testing.AllocsPerRun(100, func() { SlowDealloc(mustAlloc(t, size, 15), size, 15) }); n != 0 {
			t.Errorf("%d bytes: %v allocations", size, n)
		}
	}
}
