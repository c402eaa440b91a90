package bench_test

import (
	"runtime"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

// The programs below are ports of programs.swift. Each returns the number of its
// operations, and a checksum.

type treeNode struct{ left, right heapobject.Ref[treeNode] }

func newTree(depth int) heapobject.Ref[treeNode] {
	if depth == 0 {
		return heapobject.New(treeNode{})
	}
	return heapobject.New(treeNode{newTree(depth - 1), newTree(depth - 1)})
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

type listener struct{ total int }

func subscribe(l heapobject.Ref[listener]) heapobject.Closure[func(int)] {
	return heapobject.NewClosure(weak.Make(l), func(captured *weak.Ref[listener]) func(int) {
		return func(event int) { captured.With(func(l *listener) { l.total += event }) }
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

func copyOnWrite() (ops int, checksum int64) {
	var values cow.Array[int64]
	defer values.Release()
	var history cow.Array[cow.Array[int64]]
	defer history.Release()
	for i := range int64(256) {
		values.Append(i)
	}
	for range 16 {
		history.Append(values.Retain())
	}
	for step := range 500_000 {
		history.Set(step%16, values.Retain())
		for i := range 8 {
			at := (step + 31*i) % 256
			values.Set(at, values.At(at)+int64(step))
		}
	}
	for snapshot := range history.Values() {
		for v := range snapshot.Values() {
			checksum += v
		}
	}
	return 500_000, checksum
}

// timeProgram reports the time of one of the program's own operations.
func timeProgram(b *testing.B, program func() (int, int64)) {
	total := 0
	for range b.N {
		ops, _ := program()
		total += ops
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(total), "ns/op")
}

func BenchmarkBinaryTrees(b *testing.B)   { timeProgram(b, binaryTrees) }
func BenchmarkViewHierarchy(b *testing.B) { timeProgram(b, viewHierarchy) }
func BenchmarkObservers(b *testing.B)     { timeProgram(b, observers) }
func BenchmarkCopyOnWrite(b *testing.B)   { timeProgram(b, copyOnWrite) }

// The Swift side never leaves its thread, whereas Go's scheduler moves a busy
// goroutine to an idle one now and then, which can cost it the tree's cache lines.
func BenchmarkBinaryTreesOnOneThread(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	timeProgram(b, binaryTrees)
}

// The figures are those that programs.swift prints.
func TestProgramsMatchSwift(t *testing.T) {
	for _, want := range []struct {
		name     string
		program  func() (int, int64)
		ops      int
		checksum int64
	}{
		{"BinaryTrees", binaryTrees, 2621420, 2621420},
		{"ViewHierarchy", viewHierarchy, 102350, 921700},
		{"Observers", observers, 1024000, 7636480},
		{"CopyOnWrite", copyOnWrite, 500000, 15999424528768},
	} {
		if ops, checksum := want.program(); ops != want.ops || checksum != want.checksum {
			t.Errorf("%s = %d operations, checksum %d; want %d, %d", want.name, ops, checksum, want.ops, want.checksum)
		}
	}
}
