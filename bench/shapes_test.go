package bench_test

import (
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
)

// These make and release objects of many shapes, and under many loads.

func life[T any](b *testing.B) {
	v := new(T)
	for range b.N {
		r := heapobject.New(*v)
		r.Release()
	}
}

// lifeInPlace is for payloads that are too large to pass by value.
func lifeInPlace[T any](b *testing.B) {
	for range b.N {
		r, _ := heapobject.Init(func(heapobject.Ref[T]) error { return nil })
		r.Release()
	}
}

type (
	level1 struct{ n int }
	level2 struct{ level1 }
	level3 struct{ level2 }
	level4 struct{ level3 }
	closer struct{ pair }
)

var deinits int

func (*level1) Deinit(heapobject.Ref[level1]) { deinits++ }
func (*level2) Deinit(heapobject.Ref[level2]) { deinits++ }
func (*level3) Deinit(heapobject.Ref[level3]) { deinits++ }
func (*level4) Deinit()                       { deinits++ }
func (*closer) Deinit() error                 { deinits++; return nil }
func (*level1) Depth() int                    { return 1 }
func (*level4) Depth() int                    { return 4 }

func BenchmarkPayload(b *testing.B) {
	b.Run("0B", life[struct{}])
	b.Run("64B", life[[8]int64])
	b.Run("64B-pointers", life[[4]any])
	b.Run("4KiB", life[[512]int64])
	b.Run("4KiB-pointers", life[[256]any])
	b.Run("1MiB", life[[1 << 17]int64])
	b.Run("1MiB-Init", lifeInPlace[[1 << 17]int64])
	b.Run("1MiB-pointers-Init", lifeInPlace[[1 << 16]any])
	b.Run("Deinit", life[closer])
	b.Run("4-levels", life[level4])
	b.Run("20-handles", func(b *testing.B) {
		shared := heapobject.New(pair{})
		defer shared.Release()
		for range b.N {
			var fields [20]heapobject.Ref[pair]
			for i := range fields {
				fields[i] = shared.Retain()
			}
			r := heapobject.New(fields)
			r.Release()
		}
	})
}

// BenchmarkLive replaces the oldest of n live objects, with and without a
// collector that never stops.
func BenchmarkLive(b *testing.B) {
	for _, n := range []int{1000, 10_000_000} {
		live := make([]heapobject.Ref[pair], n)
		for i := range live {
			live[i] = heapobject.New(pair{})
		}
		next := 0
		replace := func(b *testing.B) {
			for range b.N {
				live[next].Assign(heapobject.New(pair{}))
				if next++; next == n {
					next = 0
				}
			}
		}
		b.Run(fmt.Sprint(n), replace)
		b.Run(fmt.Sprint(n, "-collecting"), func(b *testing.B) {
			ctx := b.Context()
			var collector sync.WaitGroup
			b.Cleanup(collector.Wait)
			collector.Go(func() {
				for ctx.Err() == nil {
					runtime.GC()
				}
			})
			replace(b)
			b.StopTimer()
		})
		for i := range live {
			live[i].Release()
		}
	}
}

// BenchmarkHandOver makes objects on one goroutine and releases them on another.
func BenchmarkHandOver(b *testing.B) {
	type batch [256]heapobject.Ref[pair]
	full, empty := make(chan *batch, 8), make(chan *batch, 8)
	for range cap(empty) {
		empty <- new(batch)
	}
	var consumer sync.WaitGroup
	consumer.Go(func() {
		for objects := range full {
			for i := range objects {
				objects[i].Release()
			}
			empty <- objects
		}
	})
	for left := b.N; left > 0; left -= len(batch{}) {
		objects := <-empty
		for i := range objects {
			objects[i] = heapobject.New(pair{})
		}
		full <- objects
	}
	close(full)
	consumer.Wait()
}

func BenchmarkGoroutines(b *testing.B) {
	for _, n := range []int{2, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var wg sync.WaitGroup
			start := make(chan struct{})
			for i := range n {
				wg.Go(func() {
					<-start
					allocRelease((b.N + i) / n)
				})
			}
			b.ResetTimer()
			close(start)
			wg.Wait()
		})
	}
}
