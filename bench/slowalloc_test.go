package bench_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
)

// touchedBlock allocates a block and writes its first byte.
func touchedBlock(b *testing.B, size int) unsafe.Pointer {
	p, err := alloc.SlowAlloc(size, 15)
	if err != nil {
		b.Fatal(err)
	}
	*(*byte)(p) = 1
	return p
}

func slowAllocRow(b *testing.B, size int) {
	for range b.N {
		p, err := alloc.SlowAlloc(size, 15)
		if err != nil {
			b.Fatal(err)
		}
		*(*byte)(p) = 1
		alloc.SlowDealloc(p, size, 15)
	}
}

func BenchmarkSlowAlloc64(b *testing.B)      { slowAllocRow(b, 64) }
func BenchmarkSlowAlloc4096(b *testing.B)    { slowAllocRow(b, 4096) }
func BenchmarkSlowAlloc1048576(b *testing.B) { slowAllocRow(b, 1<<20) }

func eachBlockSize(b *testing.B, f func(b *testing.B, size int), sizes ...int) {
	for _, size := range sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) { f(b, size) })
	}
}

func BenchmarkSlowAllocOddSize(b *testing.B) {
	eachBlockSize(b, slowAllocRow, 1, 100, 5000, 70_001, 1<<20+1, 8<<20+1)
}

func BenchmarkSlowAllocLimited(b *testing.B) {
	defer alloc.SetLimit(alloc.SetLimit(1 << 30))
	slowAllocRow(b, 64)
}

// BenchmarkSlowAllocBatch frees its blocks a thousand at a time.
func BenchmarkSlowAllocBatch(b *testing.B) {
	eachBlockSize(b, func(b *testing.B, size int) {
		var batch [1000]unsafe.Pointer
		for left := b.N; left > 0; left -= len(batch) {
			blocks := batch[:min(left, len(batch))]
			for i := range blocks {
				blocks[i] = touchedBlock(b, size)
			}
			for _, p := range blocks {
				alloc.SlowDealloc(p, size, 15)
			}
		}
	}, 64, 4096)
}

// BenchmarkSlowAllocCrossGoroutine frees each block on another goroutine.
func BenchmarkSlowAllocCrossGoroutine(b *testing.B) {
	eachBlockSize(b, func(b *testing.B, size int) {
		batches, done := make(chan [256]unsafe.Pointer, 4), make(chan struct{})
		go func() {
			defer close(done)
			for batch := range batches {
				for _, p := range batch {
					alloc.SlowDealloc(p, size, 15)
				}
			}
		}()
		for left := b.N; left > 0; left -= 256 {
			var batch [256]unsafe.Pointer
			for i := range min(left, len(batch)) {
				batch[i] = touchedBlock(b, size)
			}
			batches <- batch
		}
		close(batches)
		<-done
	}, 64, 4096)
}

func BenchmarkSlowAllocParallel(b *testing.B) {
	eachBlockSize(b, func(b *testing.B, size int) {
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				alloc.SlowDealloc(touchedBlock(b, size), size, 15)
			}
		})
	}, 64, 4096)
}

// BenchmarkSlowAllocChurn replaces random ones of a thousand live blocks with
// blocks of random sizes, up to the one in its name.
func BenchmarkSlowAllocChurn(b *testing.B) {
	eachBlockSize(b, func(b *testing.B, size int) {
		var live [1024]struct {
			p    unsafe.Pointer
			size int
		}
		random := rand.NewPCG(1, 2)
		for range b.N {
			r := random.Uint64()
			slot := &live[r%uint64(len(live))]
			alloc.SlowDealloc(slot.p, slot.size, 15)
			slot.size = 1 + int(r>>32*uint64(size)>>32)
			slot.p = touchedBlock(b, slot.size)
		}
		for _, slot := range live {
			alloc.SlowDealloc(slot.p, slot.size, 15)
		}
	}, 512, 32768)
}
