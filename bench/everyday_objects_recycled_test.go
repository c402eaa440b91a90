// Code generated from everyday_objects_test.go by go generate. DO NOT EDIT.

package bench_test

import (
	"errors"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type itemRecycled struct {
	_     memoryRecycled
	value int
}

func newItemRecycled(value int) heapobject.Ref[itemRecycled] {
	return heapobject.New(itemRecycled{value: value})
}

type tallyRecycled struct{ total int64 }

type resourceRecycled struct {
	_             memoryRecycled
	name          string
	number        int
	tallyRecycled heapobject.Ref[tallyRecycled]
}

func (r *resourceRecycled) Deinit() { r.tallyRecycled.Get().total += int64(r.number) }

func resourceLifeRecycled() (ops int, checksum int64) {
	sum := heapobject.New(tallyRecycled{})
	defer sum.Release()
	ring := cow.Of(make([]heapobject.Ref[resourceRecycled], 16)...)
	for i := range million {
		ring.Set(i&15, heapobject.New(resourceRecycled{name: "socket", number: i, tallyRecycled: sum.Retain()}))
	}
	ring.Release()
	return million, sum.Get().total
}

type (
	shapeRecycled struct {
		_  memoryRecycled
		id int
	}
	polygonRecycled struct{ shapeRecycled }
	squareRecycled  struct {
		polygonRecycled
		side heapobject.Ref[itemRecycled]
	}
)

func (*shapeRecycled) Area() int     { return 1 }
func (p *polygonRecycled) Area() int { return p.id + 2 }
func (s *squareRecycled) Area() int  { return s.id + 3 }

func initShapeRecycled(self heapobject.Ref[shapeRecycled], id int) {
	self.Get().id = id
	heapobject.Initialized(self)
}

var errRefusedRecycled = errors.New("refused")

//go:noinline
func newSquareRecycled(id int, side heapobject.Ref[itemRecycled]) (heapobject.Ref[squareRecycled], error) {
	return heapobject.Init(func(self heapobject.Ref[squareRecycled]) error {
		self.Get().side = side.Retain()
		initShapeRecycled(heapobject.Super[shapeRecycled](self), id)
		if id < 0 {
			return errRefusedRecycled
		}
		return nil
	})
}

func throwingInitRecycled() (ops int, checksum int64) {
	side := newItemRecycled(1)
	defer side.Release()
	ring := cow.Of(make([]heapobject.Ref[squareRecycled], 16)...)
	defer ring.Release()
	for i := range million {
		made, _ := newSquareRecycled(i, side)
		ring.Set(i&15, made)
	}
	for s := range ring.Values() {
		checksum += int64(s.Get().id)
	}
	return million, checksum
}

//go:noinline
func adderRecycled(operand heapobject.Ref[itemRecycled], extra int) heapobject.Closure[func() int] {
	type captures struct {
		_       memoryRecycled
		operand heapobject.Ref[itemRecycled]
		extra   int
	}
	return heapobject.NewClosure(captures{operand: operand.Retain(), extra: extra}, func(c *captures) func() int {
		return func() int { return c.operand.Get().value + c.extra }
	})
}

func closureLifeRecycled() (ops int, checksum int64) {
	operand := newItemRecycled(1)
	defer operand.Release()
	var ring cow.Array[heapobject.Closure[func() int]]
	defer ring.Release()
	for i := range 16 {
		ring.Append(adderRecycled(operand, i))
	}
	for i := range million {
		checksum += int64(ring.At(i & 15).Get().Call())
		ring.Set(i&15, adderRecycled(operand, i))
	}
	return million, checksum
}

func arrayOfObjectsCopyRecycled() (ops int, checksum int64) {
	var items cow.Array[heapobject.Ref[itemRecycled]]
	defer items.Release()
	var ring cow.Array[cow.Array[heapobject.Ref[itemRecycled]]]
	defer ring.Release()
	for i := range 250 {
		items.Append(newItemRecycled(i))
	}
	for range 16 {
		ring.Append(items.Retain())
	}
	for i := range million / 250 {
		ring.Set(i&15, items.Retain())
		items.Set(i%250, newItemRecycled(i))
	}
	for snapshot := range ring.Values() {
		checksum += int64(snapshot.At(249).Get().value)
	}
	return million, checksum
}

type entryRecycled struct {
	_        memoryRecycled
	key      int
	next     heapobject.Ref[entryRecycled]
	previous weak.Ref[entryRecycled]
}

type cacheRecycled struct {
	entries cow.Dictionary[int, heapobject.Ref[entryRecycled]]
	head    heapobject.Ref[entryRecycled]
	tail    weak.Ref[entryRecycled]
}

func (c *cacheRecycled) unlink(r heapobject.Ref[entryRecycled]) {
	e := r.Get()
	previous, hasPrevious := e.previous.Load()
	defer previous.Release()
	next := e.next.Retain()
	defer next.Release()
	if hasPrevious {
		previous.Get().next.Assign(next.Retain())
	} else {
		c.head.Assign(next.Retain())
	}
	if !next.IsNil() {
		next.Get().previous.Store(previous)
	} else {
		c.tail.Store(previous)
	}
	e.previous.Release()
	e.next.Release()
}

func (c *cacheRecycled) touch(key int) bool {
	var e heapobject.Ref[entryRecycled]
	defer e.Release()
	found, ok := c.entries.At(key)
	if ok {
		e = found.Retain()
		c.unlink(e)
	} else {
		e = heapobject.New(entryRecycled{key: key})
		c.entries.Set(key, e.Retain())
	}
	e.Get().next.Assign(c.head.Retain())
	if !c.head.IsNil() {
		c.head.Get().previous.Store(e)
	} else {
		c.tail.Store(e)
	}
	c.head.Assign(e.Retain())
	if c.entries.Len() > 1000 {
		c.tail.Borrow(func(oldest heapobject.Ref[entryRecycled]) {
			c.unlink(oldest)
			removed, _ := c.entries.Remove(oldest.Get().key)
			removed.Release()
		})
	}
	return ok
}

func lruCacheRecycled() (ops int, hits int64) {
	c := heapobject.New(cacheRecycled{})
	defer c.Release()
	state := uint32(1)
	for range million {
		state = state*1_664_525 + 1_013_904_223
		if c.Get().touch(int(state>>16) % 2000) {
			hits++
		}
	}
	return million, hits
}

func BenchmarkResourceLifeRecycled(b *testing.B)       { timeProgram(b, resourceLifeRecycled) }
func BenchmarkThrowingInitRecycled(b *testing.B)       { timeProgram(b, throwingInitRecycled) }
func BenchmarkClosureLifeRecycled(b *testing.B)        { timeProgram(b, closureLifeRecycled) }
func BenchmarkArrayOfObjectsCopyRecycled(b *testing.B) { timeProgram(b, arrayOfObjectsCopyRecycled) }
func BenchmarkLRUCacheRecycled(b *testing.B)           { timeProgram(b, lruCacheRecycled) }

func TestEverydayObjectsRecycled(t *testing.T) {
	wantSwift(t, resourceLifeRecycled, million, 499999500000)
	wantSwift(t, throwingInitRecycled, million, 15999864)
	wantSwift(t, closureLifeRecycled, million, 499984500256)
	wantSwift(t, arrayOfObjectsCopyRecycled, million, 59984)
	wantSwift(t, lruCacheRecycled, million, 498826)
}
