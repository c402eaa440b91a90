package bench_test

import (
	"errors"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

// These are the rows of everyday.swift that make objects, ported by docs/swift-to-go.md.

type item struct {
	_     memory
	value int
}

func newItem(value int) heapobject.Ref[item] { return heapobject.New(item{value: value}) }

type tally struct{ total int64 }

type resource struct {
	_      memory
	name   string
	number int
	tally  heapobject.Ref[tally]
}

func (r *resource) Deinit() { r.tally.Get().total += int64(r.number) }

func resourceLife() (ops int, checksum int64) {
	sum := heapobject.New(tally{})
	defer sum.Release()
	ring := cow.Of(make([]heapobject.Ref[resource], 16)...)
	for i := range million {
		ring.Set(i&15, heapobject.New(resource{name: "socket", number: i, tally: sum.Retain()}))
	}
	ring.Release()
	return million, sum.Get().total
}

type (
	shape struct {
		_  memory
		id int
	}
	polygon struct{ shape }
	square  struct {
		polygon
		side heapobject.Ref[item]
	}
)

func (*shape) Area() int     { return 1 }
func (p *polygon) Area() int { return p.id + 2 }
func (s *square) Area() int  { return s.id + 3 }

func initShape(self heapobject.Ref[shape], id int) {
	self.Get().id = id
	heapobject.Initialized(self)
}

var errRefused = errors.New("refused")

//go:noinline
func newSquare(id int, side heapobject.Ref[item]) (heapobject.Ref[square], error) {
	return heapobject.Init(func(self heapobject.Ref[square]) error {
		self.Get().side = side.Retain()
		initShape(heapobject.Super[shape](self), id)
		if id < 0 {
			return errRefused
		}
		return nil
	})
}

func throwingInit() (ops int, checksum int64) {
	side := newItem(1)
	defer side.Release()
	ring := cow.Of(make([]heapobject.Ref[square], 16)...)
	defer ring.Release()
	for i := range million {
		made, _ := newSquare(i, side)
		ring.Set(i&15, made)
	}
	for s := range ring.Values() {
		checksum += int64(s.Get().id)
	}
	return million, checksum
}

//go:noinline
func adder(operand heapobject.Ref[item], extra int) heapobject.Closure[func() int] {
	type captures struct {
		_       memory
		operand heapobject.Ref[item]
		extra   int
	}
	return heapobject.NewClosure(captures{operand: operand.Retain(), extra: extra}, func(c *captures) func() int {
		return func() int { return c.operand.Get().value + c.extra }
	})
}

func closureLife() (ops int, checksum int64) {
	operand := newItem(1)
	defer operand.Release()
	var ring cow.Array[heapobject.Closure[func() int]]
	defer ring.Release()
	for i := range 16 {
		ring.Append(adder(operand, i))
	}
	for i := range million {
		checksum += int64(ring.At(i & 15).Get().Call())
		ring.Set(i&15, adder(operand, i))
	}
	return million, checksum
}

func arrayOfObjectsCopy() (ops int, checksum int64) {
	var items cow.Array[heapobject.Ref[item]]
	defer items.Release()
	var ring cow.Array[cow.Array[heapobject.Ref[item]]]
	defer ring.Release()
	for i := range 250 {
		items.Append(newItem(i))
	}
	for range 16 {
		ring.Append(items.Retain())
	}
	for i := range million / 250 {
		ring.Set(i&15, items.Retain())
		items.Set(i%250, newItem(i))
	}
	for snapshot := range ring.Values() {
		checksum += int64(snapshot.At(249).Get().value)
	}
	return million, checksum
}

type entry struct {
	_        memory
	key      int
	next     heapobject.Ref[entry]
	previous weak.Ref[entry]
}

type cache struct {
	entries cow.Dictionary[int, heapobject.Ref[entry]]
	head    heapobject.Ref[entry]
	tail    weak.Ref[entry]
}

func (c *cache) unlink(r heapobject.Ref[entry]) {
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

// touch reports whether the key was there.
func (c *cache) touch(key int) bool {
	var e heapobject.Ref[entry]
	defer e.Release()
	found, ok := c.entries.At(key)
	if ok {
		e = found.Retain()
		c.unlink(e)
	} else {
		e = heapobject.New(entry{key: key})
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
		c.tail.Borrow(func(oldest heapobject.Ref[entry]) {
			c.unlink(oldest)
			removed, _ := c.entries.Remove(oldest.Get().key)
			removed.Release()
		})
	}
	return ok
}

func lruCache() (ops int, hits int64) {
	c := heapobject.New(cache{})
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

func BenchmarkResourceLife(b *testing.B)       { timeProgram(b, resourceLife) }
func BenchmarkThrowingInit(b *testing.B)       { timeProgram(b, throwingInit) }
func BenchmarkClosureLife(b *testing.B)        { timeProgram(b, closureLife) }
func BenchmarkArrayOfObjectsCopy(b *testing.B) { timeProgram(b, arrayOfObjectsCopy) }
func BenchmarkLRUCache(b *testing.B)           { timeProgram(b, lruCache) }

func TestEverydayObjects(t *testing.T) {
	wantSwift(t, resourceLife, million, 499999500000)
	wantSwift(t, throwingInit, million, 15999864)
	wantSwift(t, closureLife, million, 499984500256)
	wantSwift(t, arrayOfObjectsCopy, million, 59984)
	wantSwift(t, lruCache, million, 498826)
}
