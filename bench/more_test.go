package bench_test

import (
	"fmt"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
)

// These are the rows of more.swift that make no object in their loops.

func wordCount() (ops int, checksum int64) {
	var words cow.Array[string]
	defer words.Release()
	var counts cow.Dictionary[string, int]
	defer counts.Release()
	for i := range 1000 {
		words.Append(fmt.Sprint("word", i))
	}
	for i := range million {
		counts.ModifyDefault(words.At(i*7%1000), func() int { return 0 }, func(count *int) { *count += i & 3 })
	}
	count, _ := counts.At("word7")
	return million, int64(count + counts.Len())
}

//go:noinline
func unwrapAny(value heapobject.AnyValue) int {
	if r, ok := heapobject.Cast[heapobject.Ref[item]](value); ok {
		return r.Get().value
	}
	number, _ := heapobject.Cast[int](value)
	return number
}

func anyCast() (ops int, sum int64) {
	object := newItem(3)
	defer object.Release()
	var ring cow.Array[heapobject.AnyValue]
	defer ring.Release()
	for range 16 {
		ring.Append(heapobject.ToAnyValue(0))
	}
	for i := range million {
		sum += int64(unwrapAny(ring.At(i & 15)))
		if i%3 == 0 {
			ring.Set(i&15, heapobject.ToAnyValue(i&127))
		} else {
			ring.Set(i&15, heapobject.ToAnyValue(object.Retain()))
		}
	}
	return million, sum
}

type report struct {
	summary property.Lazy[*report, heapobject.Ref[item]]
}

//go:noinline
func readReport(r heapobject.Ref[report]) int {
	summary := r.Get().summary.Get(r.Get())
	defer summary.Release()
	return summary.Get().value
}

func lazyGet() (ops int, sum int64) {
	r := heapobject.New(report{property.MakeLazy(func(*report) heapobject.Ref[item] { return newItem(5) })})
	defer r.Release()
	for range million {
		sum += int64(readReport(r))
	}
	return million, sum
}

func stackPushPop() (ops int, sum int64) {
	var items, stack cow.Array[heapobject.Ref[item]]
	defer items.Release()
	defer stack.Release()
	for i := range 100 {
		items.Append(newItem(i))
	}
	for range million / 100 {
		for r := range items.Values() {
			stack.Append(r.Retain())
		}
		for stack.Len() > 0 {
			top := stack.Remove(stack.Len() - 1)
			sum += int64(top.Get().value)
			top.Release()
		}
	}
	return million, sum
}

func BenchmarkWordCount(b *testing.B)    { timeProgram(b, wordCount) }
func BenchmarkAnyCast(b *testing.B)      { timeProgram(b, anyCast) }
func BenchmarkLazyGet(b *testing.B)      { timeProgram(b, lazyGet) }
func BenchmarkStackPushPop(b *testing.B) { timeProgram(b, stackPushPop) }

func TestMore(t *testing.T) {
	wantSwift(t, wordCount, million, 2000)
	wantSwift(t, anyCast, million, 23165640)
	wantSwift(t, lazyGet, million, 5000000)
	wantSwift(t, stackPushPop, million, 49500000)
}
