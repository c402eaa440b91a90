// Code generated from objects_test.go by go generate. DO NOT EDIT.

package bench_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type memoryRecycled = heapobject.Recycled

type pairRecycled struct {
	_    memoryRecycled
	a, b int
}

func allocReleaseRecycled(n int) {
	for range n {
		r := heapobject.New(pairRecycled{})
		r.Release()
	}
}

func BenchmarkAllocReleaseRecycled(b *testing.B)         { allocReleaseRecycled(b.N) }
func BenchmarkAllocReleaseParallelRecycled(b *testing.B) { twoGoroutines(b, allocReleaseRecycled) }

func BenchmarkAllocReleaseBatchRecycled(b *testing.B) {
	live := make([]heapobject.Ref[pairRecycled], 10_000)
	for n := b.N; n > 0; n -= len(live) {
		batch := live[:min(n, len(live))]
		for i := range batch {
			batch[i] = heapobject.New(pairRecycled{})
		}
		for i := range batch {
			batch[i].Release()
		}
	}
}

func BenchmarkWeakLifecycleRecycled(b *testing.B) {
	for range b.N {
		r := heapobject.New(pairRecycled{})
		w := weak.Make(r)
		r.Release()
		if revived, ok := w.Load(); ok {
			revived.Release()
			b.Error("loaded a dead object")
		}
		w.Release()
	}
}

type treeNodeRecycled struct {
	_           memoryRecycled
	left, right heapobject.Ref[treeNodeRecycled]
}

func newTreeRecycled(depth int) heapobject.Ref[treeNodeRecycled] {
	if depth == 0 {
		return heapobject.New(treeNodeRecycled{})
	}
	return heapobject.New(treeNodeRecycled{left: newTreeRecycled(depth - 1), right: newTreeRecycled(depth - 1)})
}

func (n *treeNodeRecycled) count() int {
	count := 1
	if !n.left.IsNil() {
		count += n.left.Get().count()
	}
	if !n.right.IsNil() {
		count += n.right.Get().count()
	}
	return count
}

func binaryTreesRecycled() (ops int, checksum int64) {
	for range 20 {
		tree := newTreeRecycled(16)
		ops += tree.Get().count()
		tree.Release()
	}
	return ops, int64(ops)
}

type viewRecycled struct {
	_             memoryRecycled
	parent        weak.Ref[viewRecycled]
	first, second heapobject.Ref[viewRecycled]
}

func newViewRecycled(parent heapobject.Ref[viewRecycled], depth int) heapobject.Ref[viewRecycled] {
	self := heapobject.New(viewRecycled{parent: weak.Make(parent)})
	if v := self.Get(); depth > 0 {
		v.first = newViewRecycled(self, depth-1)
		v.second = newViewRecycled(self, depth-1)
	}
	return self
}

func (v *viewRecycled) depthSum() (steps int) {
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

func viewHierarchyRecycled() (ops int, checksum int64) {
	for range 50 {
		root := newViewRecycled(heapobject.Ref[viewRecycled]{}, 10)
		checksum += int64(root.Get().depthSum())
		root.Release()
	}
	return 50 * 2047, checksum
}

type listenerRecycled struct {
	_     memoryRecycled
	total int
}

func subscribeRecycled(l heapobject.Ref[listenerRecycled]) heapobject.Closure[func(int)] {
	type captures struct {
		_                memoryRecycled
		listenerRecycled weak.Ref[listenerRecycled]
	}
	return heapobject.NewClosure(captures{listenerRecycled: weak.Make(l)}, func(c *captures) func(int) {
		return func(event int) { c.listenerRecycled.With(func(l *listenerRecycled) { l.total += event }) }
	})
}

func observersRecycled() (ops int, checksum int64) {
	var listeners cow.Array[heapobject.Ref[listenerRecycled]]
	defer listeners.Release()
	var handlers cow.Array[heapobject.Closure[func(int)]]
	defer handlers.Release()
	for range 1024 {
		listeners.Append(heapobject.New(listenerRecycled{}))
	}
	for l := range listeners.Values() {
		handlers.Append(subscribeRecycled(l))
	}
	for round := range 1000 {
		for handler := range handlers.Values() {
			handler.Get().Call(round)
		}
		for i := round % 16; i < 1024; i += 16 {
			listeners.Set(i, heapobject.New(listenerRecycled{}))
			handlers.Set(i, subscribeRecycled(listeners.At(i)))
		}
	}
	for l := range listeners.Values() {
		checksum += int64(l.Get().total)
	}
	return 1024 * 1000, checksum
}

func BenchmarkBinaryTreesRecycled(b *testing.B)   { timeProgram(b, binaryTreesRecycled) }
func BenchmarkViewHierarchyRecycled(b *testing.B) { timeProgram(b, viewHierarchyRecycled) }
func BenchmarkObserversRecycled(b *testing.B)     { timeProgram(b, observersRecycled) }

func TestProgramsRecycled(t *testing.T) {
	wantSwift(t, binaryTreesRecycled, 2621420, 2621420)
	wantSwift(t, viewHierarchyRecycled, 102350, 921700)
	wantSwift(t, observersRecycled, 1024000, 7636480)
}
