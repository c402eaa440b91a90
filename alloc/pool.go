package alloc

import (
	"sync"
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

// A Pool recycles objects on the Go heap. The instances of a recycled class come from one.
//
// Each P keeps at most 64 KiB of a pool's objects, or two objects if they are
// larger than 32 KiB, and reaches them with no locked instruction. The overflow is
// shared. The collector takes back whatever stays unused for two cycles. Race
// builds reuse nothing.
//
// The zero value is ready, and is safe to use from many goroutines. A Pool must
// not be copied, nor its fields changed, after first use.
type Pool[T any] struct {
	// stacks holds two magazines for each P, so that a goroutine which gets and puts
	// on the boundary of one does not visit the shared pools each time.
	stacks percpu.Stacks

	// New makes an object when there is none to reuse. If nil, it is new(T).
	New func() *T
	// Size is the bytes that one object keeps alive. If zero, it is the size of T.
	Size uintptr

	full  depot
	empty sync.Pool // of *magazine
}

// A magazine holds pointers to its pool's Ts.
type magazine struct {
	items []unsafe.Pointer
	below *magazine // in a depot
}

// Get returns an object as it was when it was Put, or a new one.
func (p *Pool[T]) Get() (x *T) {
	expand(func() {
		if x = (*T)(p.stacks.TryPop()); x == nil {
			x = p.getSlow()
		}
	})
	return x
}

func (p *Pool[T]) getSlow() *T {
	for !race.Enabled {
		pin := percpu.Pin()
		if stack := p.stacks.At(pin); !stack.CanPop() && len(stack.Spare) > 0 {
			stack.Items, stack.Spare = stack.Spare, stack.Items
		}
		percpu.Unpin(pin)
		if x := p.stacks.TryPop(); x != nil {
			return (*T)(x)
		}
		m := p.full.take(pin)
		if m == nil {
			break
		}
		p.exchange(m)
	}
	if p.New == nil {
		return new(T)
	}
	return p.New()
}

// Put hands x over for reuse. The caller must not use it again. Nil is ignored.
func (p *Pool[T]) Put(x *T) {
	expand(func() {
		if x != nil && !p.stacks.TryPush(unsafe.Pointer(x)) {
			p.putSlow(x)
		}
	})
}

func (p *Pool[T]) putSlow(x *T) {
	for !race.Enabled {
		pin := percpu.Pin()
		if stack := p.stacks.At(pin); !stack.CanPush() && len(stack.Spare) < cap(stack.Spare) {
			stack.Items, stack.Spare = stack.Spare, stack.Items
		}
		percpu.Unpin(pin)
		if p.stacks.TryPush(unsafe.Pointer(x)) {
			return
		}
		m, ok := p.empty.Get().(*magazine)
		if !ok {
			size := max(p.Size, unsafe.Sizeof(*x), 1)
			m = &magazine{items: make([]unsafe.Pointer, 0, min(max(magazineBytes/size, magazineMin), magazineMax))}
		}
		p.exchange(m)
	}
}

// expand is inline.Body for code that may be expanded inside one.
func expand(f func()) { f() }

// exchange makes m the current magazine of this P, and shares its older one.
func (p *Pool[T]) exchange(m *magazine) {
	stack, pin := p.stacks.Pin()
	stack.Items, stack.Spare, m.items = m.items, stack.Items, stack.Spare
	percpu.Unpin(pin)
	switch {
	case len(m.items) > 0:
		p.full.put(m, pin, uintptr(unsafe.Pointer(p.stacks.Row()))) // each collection brings a new row
	case cap(m.items) > 0:
		p.empty.Put(m)
	}
}

// A caller can inline package percpu's functions only if they were inlined here, so this
// instantiates their users once. The linker drops the code.
var _ = []any{(*Pool[byte]).Get, (*Pool[byte]).Put}
