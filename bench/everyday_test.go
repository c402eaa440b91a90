package bench_test

import (
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

// These are the rows of everyday.swift that make no object in their loops, ported by
// docs/swift-to-go.md.

const million = 1_000_000

type triple struct{ a, b, c heapobject.Ref[item] }

func structCopy() (ops int, checksum int64) {
	var sources, ring cow.Array[triple]
	defer sources.Release()
	defer ring.Release()
	for i := range 3 {
		sources.Append(triple{newItem(i), newItem(i + 1), newItem(i + 2)})
	}
	for range 16 {
		ring.Append(heapobject.Copy(sources.At(0)))
	}
	for i := range million {
		ring.Set(i&15, heapobject.Copy(sources.At(i%3)))
	}
	for t := range ring.Values() {
		checksum += int64(t.c.Get().value)
	}
	return million, checksum
}

type (
	measured interface{ Area() int }
	circle   struct{ shape }
)

func (c *circle) Area() int { return c.id + 4 }

// shapes returns a polygon, a square and a circle in turn.
//
//go:noinline
func shapes() (all cow.Array[heapobject.Ref[shape]]) {
	for id := range 16 {
		switch id % 3 {
		case 0:
			all.Append(heapobject.Upcast[shape](heapobject.New(polygon{shape{id: id}})))
		case 1:
			all.Append(heapobject.Upcast[shape](heapobject.New(square{polygon{shape{id: id}}, newItem(1)})))
		default:
			all.Append(heapobject.Upcast[shape](heapobject.New(circle{shape{id: id}})))
		}
	}
	return all
}

func downcast() (ops int, sum int64) {
	all := shapes()
	defer all.Release()
	for i := range million {
		if p, ok := heapobject.BorrowAs[polygon](all.At(i & 15)); ok {
			sum += int64(p.Get().id)
		}
	}
	return million, sum
}

func overrideCall() (ops int, sum int64) {
	all := shapes()
	defer all.Release()
	for i := range million {
		sum += int64(heapobject.Dynamic[measured](all.At(i & 15)).Area())
	}
	return million, sum
}

func protocolCall() (ops int, sum int64) {
	made := shapes()
	var all cow.Array[heapobject.Any[measured]]
	defer all.Release()
	for s := range made.Values() {
		all.Append(heapobject.ToAny[measured](s.Retain()))
	}
	made.Release()
	for i := range million {
		sum += int64(all.At(i & 15).Get().Area())
	}
	return million, sum
}

type source struct{ delegate weak.Any[measured] }

func delegateCall() (ops int, sum int64) {
	all := shapes()
	defer all.Release()
	var sources cow.Array[heapobject.Ref[source]]
	defer sources.Release()
	for s := range all.Values() {
		sources.Append(heapobject.New(source{weak.MakeAny[measured](s)}))
	}
	for i := range million {
		sources.At(i & 15).Get().delegate.With(func(d measured) { sum += int64(d.Area()) })
	}
	return million, sum
}

var statsTotal = property.Static(func() int64 { return 0 })

//go:noinline
func addTo(amount int, total *int64) { *total += int64(amount) }

//go:noinline
func recordAmount(amount int) { statsTotal.Modify(func(total *int64) { addTo(amount, total) }) }

func staticModify() (ops int, checksum int64) {
	statsTotal.Set(0)
	for i := range million {
		recordAmount(i)
	}
	return million, statsTotal.Get()
}

type meter struct {
	change int
	level  property.Observed[*meter, int]
}

func (m *meter) levelDidSet(oldValue int) { m.change += m.level.Get() - oldValue }

//go:noinline
func updateMeter(r heapobject.Ref[meter], level int) {
	m := r.Get()
	m.level.Set(m, level)
}

func observedSet() (ops int, checksum int64) {
	m := heapobject.New(meter{level: property.MakeObserved(0, property.Observers[*meter, int]{DidSetOld: (*meter).levelDidSet})})
	defer m.Release()
	for i := range million {
		updateMeter(m, i)
	}
	return million, int64(m.Get().change)
}

//go:noinline
func numbers(count int) (array cow.Array[int]) {
	for i := range count {
		array.Append(i)
	}
	return array
}

func arrayAppend() (ops int, sum int64) {
	for i := range million / 1000 {
		array := numbers(1000 - i&1)
		sum += int64(array.At(i / 2))
		array.Release()
	}
	return million, sum
}

//go:noinline
func sumOf(array cow.Array[int], start int) int {
	sum := start
	for value := range array.Values() {
		sum += value
	}
	return sum
}

func arraySum() (ops int, checksum int64) {
	array := numbers(1000)
	defer array.Release()
	sum := 0
	for range million / 1000 {
		sum = sumOf(array, sum)
	}
	return million, int64(sum)
}

func BenchmarkStructCopy(b *testing.B)   { timeProgram(b, structCopy) }
func BenchmarkDowncast(b *testing.B)     { timeProgram(b, downcast) }
func BenchmarkOverrideCall(b *testing.B) { timeProgram(b, overrideCall) }
func BenchmarkProtocolCall(b *testing.B) { timeProgram(b, protocolCall) }
func BenchmarkDelegateCall(b *testing.B) { timeProgram(b, delegateCall) }
func BenchmarkStaticModify(b *testing.B) { timeProgram(b, staticModify) }
func BenchmarkObservedSet(b *testing.B)  { timeProgram(b, observedSet) }
func BenchmarkArrayAppend(b *testing.B)  { timeProgram(b, arrayAppend) }
func BenchmarkArraySum(b *testing.B)     { timeProgram(b, arraySum) }

func TestEveryday(t *testing.T) {
	wantSwift(t, structCopy, million, 47)
	wantSwift(t, downcast, million, 5000000)
	wantSwift(t, overrideCall, million, 10437500)
	wantSwift(t, protocolCall, million, 10437500)
	wantSwift(t, delegateCall, million, 10437500)
	wantSwift(t, staticModify, million, 499999500000)
	wantSwift(t, observedSet, million, 999999)
	wantSwift(t, arrayAppend, million, 249500)
	wantSwift(t, arraySum, million, 499500000)
}
