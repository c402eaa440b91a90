package bench_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/swiftrt/swiftrt/refcount"
)

// These are what a Go program would use in the library's place.

// BenchmarkFloorTwoLockedAdds is the least that RetainRelease can cost.
func BenchmarkFloorTwoLockedAdds(b *testing.B) {
	count := new(atomic.Int64)
	sinkPointer = count
	for range b.N {
		count.Add(1)
		count.Add(-1)
	}
}

func BenchmarkEmbeddedCounts(b *testing.B) {
	counts := new(refcount.Counts)
	for range b.N {
		counts.Retain()
		sinkBool = counts.Release()
	}
}

var sinkPointer any

type handCounted struct {
	refs atomic.Int32
	pair
}

var handPool = sync.Pool{New: func() any { return new(handCounted) }}

func BenchmarkGoCounterWithPool(b *testing.B) {
	for range b.N {
		x := handPool.Get().(*handCounted)
		x.refs.Store(1)
		if x.refs.Add(-1) == 0 {
			x.pair = pair{}
			handPool.Put(x)
		}
	}
}

func BenchmarkGoCollected(b *testing.B) {
	for i := range b.N {
		sinkPointer = &pair{a: i, b: i}
	}
}

// BenchmarkFloorNew is the least that AllocRelease can cost: a bare new of as many
// bytes, with two pointers among them as a header has.
func BenchmarkFloorNew(b *testing.B) {
	type instance struct {
		Counts      int64
		Side, Class *int
		Tag         uint64
		Payload     pair
	}
	var last *instance
	for range b.N {
		last = new(instance)
	}
	sinkPointer = last
}

func BenchmarkGoWeakLoad(b *testing.B) {
	x := new(pair)
	w := weak.Make(x)
	for range b.N {
		sinkBool = w.Value() != nil
	}
	runtime.KeepAlive(x)
}

func BenchmarkGoWeakLifecycle(b *testing.B) {
	for range b.N {
		sinkBool = weak.Make(new(pair)).Value() != nil
	}
}

func BenchmarkGoAddCleanup(b *testing.B) {
	for range b.N {
		runtime.AddCleanup(new(pair), func(int) {}, 0)
	}
}

type collectedNode struct{ left, right *collectedNode }

func collectedTree(depth int) *collectedNode {
	if depth == 0 {
		return &collectedNode{}
	}
	return &collectedNode{collectedTree(depth - 1), collectedTree(depth - 1)}
}

func (n *collectedNode) count() int {
	if n == nil {
		return 0
	}
	return 1 + n.left.count() + n.right.count()
}

func BenchmarkGoBinaryTrees(b *testing.B) {
	timeProgram(b, func() (ops int, _ int64) {
		for range 20 {
			ops += collectedTree(16).count()
		}
		return ops, 0
	})
}
