package alloc

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/race"
)

// A magazine holds up to magazineBytes of objects, within these bounds on their number.
const (
	magazineBytes = 32 << 10
	magazineMin   = 1
	magazineMax   = 256
)

// A Pool recycles objects on the Go heap. Every heap object comes from one.
//
// Each P keeps at most 64 KiB of a pool's objects, or two objects if they are
// larger than 32 KiB, and reaches them with no locked instruction. The overflow is
// shared. The collector takes back whatever stays unused for two cycles. Race
// builds reuse nothing.
//
// The zero value is ready, and is safe to use from many goroutines. A Pool must
// not be copied, nor its fields changed, after first use.
type Pool[T any] struct {
	locals atomic.Pointer[[]poolLocal[T]] // by P; dropped after each collection

	// New makes an object when there is none to reuse. If nil, it is new(T).
	New func() *T
	// Size is the bytes that one object keeps alive. If zero, it is the size of T.
	Size uintptr

	full, empty sync.Pool // of *magazine[T]
}

type magazine[T any] struct{ items []*T }

// A poolLocal has two magazines, so that a goroutine which gets and puts on the
// boundary of one does not visit the shared pools each time.
type poolLocal[T any] struct {
	items []*T
	spare []*T // empty or full
	_     [percpu.CacheLine - 2*unsafe.Sizeof([]byte(nil))]byte
}

// Get returns an object as it was when it was Put, or a new one.
func (p *Pool[T]) Get() *T {
	if race.Enabled {
		return p.make()
	}
	i := percpu.Pin()
	if locals := p.locals.Load(); locals != nil && uint(i) < uint(len(*locals)) {
		l := &(*locals)[i]
		if last := len(l.items) - 1; last >= 0 {
			x := l.items[last]
			l.items = l.items[:last]
			percpu.Unpin(i)
			return x
		}
	}
	percpu.Unpin(i)
	return p.getSlow()
}

// Put hands x over for reuse. The caller must not use it again.
func (p *Pool[T]) Put(x *T) {
	if race.Enabled {
		return
	}
	i := percpu.Pin()
	if locals := p.locals.Load(); locals != nil && uint(i) < uint(len(*locals)) {
		l := &(*locals)[i]
		if n := len(l.items); n < cap(l.items) {
			l.items = l.items[:n+1]
			l.items[n] = x
			percpu.Unpin(i)
			return
		}
	}
	percpu.Unpin(i)
	p.putSlow(x)
}

func (p *Pool[T]) make() *T {
	if p.New == nil {
		return new(T)
	}
	return p.New()
}

func (p *Pool[T]) getSlow() *T {
	l, i := p.pin()
	if len(l.items) == 0 {
		l.items, l.spare = l.spare, l.items
	}
	found := len(l.items) > 0
	percpu.Unpin(i)
	if !found {
		m, _ := p.full.Get().(*magazine[T])
		if m == nil {
			return p.make()
		}
		p.exchange(m)
	}
	return p.Get()
}

func (p *Pool[T]) putSlow(x *T) {
	l, i := p.pin()
	if len(l.items) == cap(l.items) {
		l.items, l.spare = l.spare, l.items
	}
	room := len(l.items) < cap(l.items)
	percpu.Unpin(i)
	if !room {
		m, _ := p.empty.Get().(*magazine[T])
		if m == nil {
			size := max(p.Size, unsafe.Sizeof(*x), 1)
			m = &magazine[T]{make([]*T, 0, min(max(magazineBytes/size, magazineMin), magazineMax))}
		}
		p.exchange(m)
	}
	p.Put(x)
}

// exchange makes m the current magazine of this P, and shares the one it replaces.
func (p *Pool[T]) exchange(m *magazine[T]) {
	l, i := p.pin()
	l.items, m.items = m.items, l.items
	percpu.Unpin(i)
	switch {
	case len(m.items) > 0:
		p.full.Put(m)
	case cap(m.items) > 0:
		p.empty.Put(m)
	}
}

// pin pins the goroutine and returns its P's magazines, making them if need be.
func (p *Pool[T]) pin() (*poolLocal[T], int) {
	for {
		i := percpu.Pin()
		old := p.locals.Load()
		if old != nil && i < len(*old) {
			return &(*old)[i], i
		}
		percpu.Unpin(i)

		locals := make([]poolLocal[T], max(i+1, runtime.GOMAXPROCS(0)))
		if p.locals.CompareAndSwap(old, &locals) && old == nil {
			// The next collection finds this object unreachable. Its cleanup lets go
			// of the magazines, so that a pool which is no longer used keeps nothing.
			runtime.AddCleanup(new(*T), func(p *Pool[T]) { p.locals.Store(nil) }, p)
		}
	}
}
