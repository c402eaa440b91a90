package bench_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

// These are the rows of runtime_bench.cpp and programs.swift that make objects.

// memory is the field by which each class below is recycled in the twin of this file.
type memory = struct{}

// pair is the payload of the Swift side's objects: two words.
type pair struct {
	_    memory
	a, b int
}

func allocRelease(n int) {
	for range n {
		r := heapobject.New(pair{})
		r.Release()
	}
}

func BenchmarkAllocRelease(b *testing.B)         { allocRelease(b.N) }
func BenchmarkAllocReleaseParallel(b *testing.B) { twoGoroutines(b, allocRelease) }

func BenchmarkAllocReleaseBatch(b *testing.B) {
	live := make([]heapobject.Ref[pair], 10_000)
	for n := b.N; n > 0; n -= len(live) {
		batch := live[:min(n, len(live))]
		for i := range batch {
			batch[i] = heapobject.New(pair{})
		}
		for i := range batch {
			batch[i].Release()
		}
	}
}

func BenchmarkWeakLifecycle(b *testing.B) {
	for range b.N {
		r := heapobject.New(pair{})
		w := weak.Make(r)
		r.Release()
		if revived, ok := w.Load(); ok {
			revived.Release()
			b.Error("loaded a dead object")
		}
		w.Release()
	}
}

type treeNode struct {
	_           memory
	left, right heapobject.Ref[treeNode]
}

func newTree(depth int) heapobject.Ref[treeNode] {
	if depth == 0 {
		return heapobject.New(treeNode{})
	}
	return heapobject.New(treeNode{left: newTree(depth - 1), right: newTree(depth - 1)})
}

func (n *treeNode) count() int {
	count := 1
	if !n.left.IsNil() {
		count += n.left.Get().count()
	}
	if !n.right.IsNil() {
		count += n.right.Get().count()
	}
	return count
}

func binaryTrees() (ops int, checksum int64) {
	for range 20 {
		tree := newTree(16)
		ops += tree.Get().count()
		tree.Release()
	}
	return ops, int64(ops)
}

type view struct {
	_             memory
	parent        weak.Ref[view]
	first, second heapobject.Ref[view]
}

func newView(parent heapobject.Ref[view], depth int) heapobject.Ref[view] {
	self := heapobject.New(view{parent: weak.Make(parent)})
	if v := self.Get(); depth > 0 {
		v.first = newView(self, depth-1)
		v.second = newView(self, depth-1)
	}
	return self
}

func (v *view) depthSum() (steps int) {
	ancestor, _ := v.parent.Load()
	for !ancestor.IsNil() {
		steps++
		next, _ := ancestor.Get().parent.Load()
		ancestor.Assign(next)
	}
	if !v.first.IsNil() {
		steps += v.first.Get().depthSum()
	}
	if !v.second.IsNil() {
		steps += v.second.Get().depthSum()
	}
	return steps
}

func viewHierarchy() (ops int, checksum int64) {
	for range 50 {
		root := newView(heapobject.Ref[view]{}, 10)
		checksum += int64(root.Get().depthSum())
		root.Release()
	}
	return 50 * 2047, checksum
}

type listener struct {
	_     memory
	total int
}

func subscribe(l heapobject.Ref[listener]) heapobject.Closure[func(int)] {
	type captures struct {
		_        memory
		listener weak.Ref[listener]
	}
	return heapobject.NewClosure(captures{listener: weak.Make(l)}, func(c *captures) func(int) {
		return func(event int) { c.listener.With(func(l *listener) { l.total += event }) }
	})
}

func observers() (ops int, checksum int64) {
	var listeners cow.Array[heapobject.Ref[listener]]
	defer listeners.Release()
	var handlers cow.Array[heapobject.Closure[func(int)]]
	defer handlers.Release()
	for range 1024 {
		listeners.Append(heapobject.New(listener{}))
	}
	for l := range listeners.Values() {
		handlers.Append(subscribe(l))
	}
	for round := range 1000 {
		for handler := range handlers.Values() {
			handler.Get().Call(round)
		}
		for i := round % 16; i < 1024; i += 16 {
			listeners.Set(i, heapobject.New(listener{}))
			handlers.Set(i, subscribe(listeners.At(i)))
		}
	}
	for l := range listeners.Values() {
		checksum += int64(l.Get().total)
	}
	return 1024 * 1000, checksum
}

func BenchmarkBinaryTrees(b *testing.B)   { timeProgram(b, binaryTrees) }
func BenchmarkViewHierarchy(b *testing.B) { timeProgram(b, viewHierarchy) }
func BenchmarkObservers(b *testing.B)     { timeProgram(b, observers) }

func TestPrograms(t *testing.T) {
	wantSwift(t, binaryTrees, 2621420, 2621420)
	wantSwift(t, viewHierarchy, 102350, 921700)
	wantSwift(t, observers, 1024000, 7636480)
}
