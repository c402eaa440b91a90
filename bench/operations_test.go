package bench_test

import (
	"fmt"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

// These time the public operations that no row of the Swift side covers. Each
// figure includes one call of a func value.

var sinkInt int

func operation(b *testing.B, name string, f func()) {
	b.Run(name, func(b *testing.B) {
		for range b.N {
			f()
		}
	})
}

func BenchmarkObjects(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	operation(b, "Init", func() {
		r, _ := heapobject.Init(func(self heapobject.Ref[pair]) error { self.Get().a = 1; return nil })
		r.Release()
	})
	operation(b, "Close", func() {
		r := heapobject.New(closer{pair{}})
		sinkBool = r.Close() == nil
	})
	type three struct{ a, b, c heapobject.Ref[pair] }
	value := three{r.Retain(), r.Retain(), r.Retain()}
	defer heapobject.Destroy(&value)
	operation(b, "CopyDestroy-3-handles", func() {
		c := heapobject.Copy(value)
		heapobject.Destroy(&c)
	})

	var slot heapobject.Atomic[pair]
	defer slot.Release()
	operation(b, "AtomicStore", func() { slot.Store(r.Retain()) })
	slot.Store(r.Retain())
	operation(b, "AtomicLoad", func() { c := slot.Load(); c.Release() })

	operation(b, "Box", func() { box := heapobject.AllocBox(1); box.Release() })
	operation(b, "Bytes-4KiB", func() { bytes, _ := heapobject.NewBytes(4096); bytes.Release() })
	bytes := heapobject.WrapBytes(make([]byte, 64), nil)
	defer bytes.Release()
	operation(b, "View", func() { view := heapobject.View(bytes, 8, 16); view.Release() })
}

func BenchmarkClasses(b *testing.B) {
	type deep interface{ Depth() int }
	base := heapobject.Upcast[level1](heapobject.New(level4{level3{}}))
	defer base.Release()
	operation(b, "Is", func() { sinkBool = heapobject.Is[level3](base) })
	operation(b, "As", func() { r, _ := heapobject.As[level3](base); r.Release() })
	operation(b, "Override", func() { sinkInt = heapobject.Dynamic[deep](base).Depth() })

	protocol := heapobject.ToAny[deep](base.Retain())
	defer protocol.Release()
	delegate := weak.MakeAny[deep](base)
	defer delegate.Release()
	operation(b, "ProtocolCall", func() { sinkInt = protocol.Get().Depth() })
	operation(b, "DelegateCall", func() { delegate.With(func(d deep) { sinkInt = d.Depth() }) })

	makeClosure := func() heapobject.Closure[func() int] {
		return heapobject.NewClosure(base.Retain(), func(self *heapobject.Ref[level1]) func() int {
			return func() int { return self.Get().n }
		})
	}
	closure := makeClosure()
	defer closure.Release()
	operation(b, "NewClosure", func() { c := makeClosure(); c.Release() })
	operation(b, "ClosureCall", func() { sinkInt = closure.Get().Call() })
}

func BenchmarkCache(b *testing.B) {
	create := func() (heapobject.Ref[pair], error) { return heapobject.New(pair{}), nil }
	for _, n := range []int{1000, 1_000_000} {
		var m weak.Map[int, pair]
		var held cow.Array[heapobject.Ref[pair]]
		for key := range n {
			r, _ := m.LoadOrCreate(key, create)
			held.Append(r)
		}
		key := 0
		operation(b, fmt.Sprint("Hit-", n), func() { key++; r, _ := m.LoadOrCreate(key%1000, create); r.Release() })
		operation(b, fmt.Sprint("Miss-", n), func() { r, _ := m.LoadOrCreate(-1, create); r.Release() })
		held.Release()
	}
}

func BenchmarkArray(b *testing.B) {
	r := heapobject.New(pair{})
	defer r.Release()
	for _, n := range []int{8, 1_000_000} {
		perElement := func(name string, f func()) {
			b.Run(fmt.Sprint(name, "-", n), func(b *testing.B) { timeProgram(b, func() (int, int64) { f(); return n, 0 }) })
		}
		var ints cow.Array[int]
		var handles cow.Array[heapobject.Ref[pair]]
		perElement("Append", func() {
			ints.Release()
			for i := range n {
				ints.Append(i)
			}
		})
		perElement("Values", func() {
			for v := range ints.Values() {
				sinkInt += v
			}
		})
		perElement("Modify", func() {
			for i := range ints.Len() {
				ints.Modify(i, func(v *int) { *v++ })
			}
		})
		perElement("AppendHandles", func() {
			handles.Release()
			for range n {
				handles.Append(r.Retain())
			}
		})
		perElement("CopyHandles", func() {
			c := handles.Retain()
			c.Append(r.Retain())
			c.Release()
		})
		ints.Release()
		handles.Release()
	}
}
