package bench_test

import (
	"sync"
	"testing"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/once"
)

var (
	onceToken once.Token
	onceLazy  = once.NewLazy(func() int { return 1 })
	onceValue = sync.OnceValue(func() int { return 1 })
	onceSink  int

	accessCells [9]int
)

func BenchmarkOnce(b *testing.B) {
	b.ReportAllocs()
	for range b.N {
		onceToken.Do(func() {})
	}
}

func BenchmarkOnceLazy(b *testing.B) {
	for range b.N {
		onceSink = *onceLazy.Addr()
	}
}

func BenchmarkOnceStdOnceValue(b *testing.B) {
	for range b.N {
		onceSink = onceValue()
	}
}

func BenchmarkAccess(b *testing.B) {
	for range b.N {
		exclusivity.Begin(&accessCells[8], exclusivity.Modify).End()
	}
}

func BenchmarkAccessDepth8(b *testing.B) {
	for i := range 8 {
		defer exclusivity.Begin(&accessCells[i], exclusivity.Modify).End()
	}
	BenchmarkAccess(b)
}

func BenchmarkAccessPassedSet(b *testing.B) {
	set := exclusivity.Current()
	for range b.N {
		set.End(exclusivity.BeginIn(set, &accessCells[8], exclusivity.Modify))
	}
}

// Two accesses, one inside the other, so that the depth changes each time.
func BenchmarkAccessNestedPair(b *testing.B) {
	for range b.N {
		outer := exclusivity.Begin(&accessCells[0], exclusivity.Modify)
		exclusivity.Begin(&accessCells[1], exclusivity.Modify).End()
		outer.End()
	}
}

func BenchmarkAccessScoped(b *testing.B) {
	for range b.N {
		exclusivity.With(&accessCells[8], exclusivity.Modify, func(n *int) { *n++ })
	}
}

func BenchmarkAccessUntracked(b *testing.B) {
	for range b.N {
		exclusivity.Check(&accessCells[8], exclusivity.Modify)
	}
}

// Each access is to another variable, and all stay open until the last has begun.
func BenchmarkAccessDepth100000(b *testing.B) {
	cells := make([]int, 100_000)
	open := make([]exclusivity.Access, len(cells))
	b.ResetTimer()
	for left := b.N; left > 0; left -= len(cells) {
		n := min(left, len(cells))
		for i := range n {
			open[i] = exclusivity.Begin(&cells[i], exclusivity.Modify)
		}
		for i := range n {
			open[n-1-i].End()
		}
	}
}

func BenchmarkAccessBeside10000Goroutines(b *testing.B) {
	var holding, finished sync.WaitGroup
	release := make(chan struct{})
	for range 10_000 {
		holding.Add(1)
		finished.Go(func() {
			defer exclusivity.Begin(&accessCells[8], exclusivity.Read).End()
			holding.Done()
			<-release
		})
	}
	holding.Wait()
	b.ResetTimer()
	BenchmarkAccess(b)
	b.StopTimer()
	close(release)
	finished.Wait()
}
