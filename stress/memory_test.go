package stress

import (
	"unsafe"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/refcount"
)

// size is mostly small, but reaches each source of blocks.
func (w *worker) size() int {
	if w.oneIn(200) && !race.Enabled {
		return w.IntN(10 << 20)
	}
	return w.IntN(1 << w.IntN(16))
}

// mark writes to both ends of data, and returns a check that they are unchanged.
func (w *worker) mark(data []byte) (verify func()) {
	if len(data) == 0 {
		return func() {}
	}
	b := byte(1 + w.IntN(255))
	data[0], data[len(data)-1] = b, b
	return func() { want(data[0] == b && data[len(data)-1] == b, "a block was overwritten") }
}

func (w *worker) block(ref) {
	size, mask := w.size(), 1<<w.IntN(13)-1
	_, err := alloc.SlowAlloc(-1-size, mask)
	wantIs(err, alloc.ErrSize)
	p, err := alloc.SlowAlloc(size, mask)
	wantIs(err, nil)
	wantEqual(uintptr(p)&uintptr(mask|15), 0, "low bits of a block")
	if w.oneIn(8) {
		wantTrap(alloc.ErrWrongSize, func() { alloc.SlowDealloc(p, size+1, mask) })
	}
	stated := oneOf(w, []int{size, alloc.UnknownSize})
	w.wrap(&parcel{
		blocks: 1, bytes: int64(size),
		verify:  w.mark(unsafe.Slice((*byte)(p), size)), // the block has size bytes
		release: func() { alloc.SlowDealloc(p, stated, alloc.DefaultAlignMask) },
	})
}

// bytes keeps a view, and nothing else, of counted bytes.
func (w *worker) bytes(ref) {
	size, p := 1+w.IntN(5000), new(parcel)
	var whole heapobject.Ref[heapobject.Bytes]
	defer whole.Release()
	if w.oneIn(2) {
		var err error
		whole, err = heapobject.NewBytes(size)
		wantIs(err, nil)
		p.blocks, p.bytes = 1, int64(size)
	} else {
		l := &life{round: w.round, fault: w.fault(8)}
		w.open.Inc()
		whole = heapobject.WrapBytes(make([]byte, size), func([]byte) error {
			l.round.open.Dec()
			return l.subclassDeinit()
		})
	}
	view := heapobject.View(whole, w.IntN(size), size)
	whole.Release()
	data := view.Get().Data()
	want(data[0] == 0 && data[len(data)-1] == 0, "new bytes are not zeroed")
	p.verify, p.release = w.mark(data), view.Release
	w.wrap(p)
}

func (w *worker) pooled(ref) {
	pool, taken := &w.pool, make([]*atomic.Bool, 1<<w.IntN(8))
	for i := range taken {
		taken[i] = pool.Get()
		want(!taken[i].Swap(true), "a pool handed an object out twice")
	}
	w.wrap(&parcel{verify: func() {}, release: func() {
		for _, inUse := range taken {
			inUse.Store(false)
			pool.Put(inUse)
		}
	}})
}

// counted embeds the counts, and is found through a pointer that holds none.
type counted struct {
	refcount.Counts
	holders, cleanups atomic.Int32
}

func (c *counted) audit() {
	if n := int(c.holders.Load()); n > 0 {
		wantEqual(c.Bits().Strong(), n, "embedded count")
	} else {
		want(c.Bits().IsDeiniting() && c.cleanups.Load() == 1, "embedded counts outlived their holders")
		wantTrap(refcount.ErrDeiniting, c.Retain)
	}
}

func (w *worker) embeddedCounts(ref) {
	r := w.round
	c := r.counted.Load()
	if c == nil || !c.TryRetain() {
		want(c == nil || c.holders.Load() == 0, "TryRetain failed under a holder")
		c = new(counted)
		r.open.Inc()
		r.counted.Store(c)
	}
	c.holders.Inc()
	c.Retain()
	want(!c.Release(), "Release reported the last of two references")
	w.wrap(&parcel{
		verify: func() { wantEqual(c.cleanups.Load(), 0, "clean-ups under a holder") },
		release: func() {
			if c.holders.Dec(); c.Release() {
				want(c.cleanups.Inc() == 1 && c.holders.Load() == 0, "cleaned up twice, or under a holder")
				r.open.Dec()
			}
		},
	})
}
