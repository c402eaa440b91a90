package object

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swiftrt/swiftrt/internal/inline"
	"github.com/swiftrt/swiftrt/internal/percpu"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/refcount"
)

// AllocObject takes a zeroed instance of a bound class from the allocator, starts
// its header, and returns the only reference to it.
func AllocObject(c *Class) Strong {
	var h *Header
	if row := c.Stacks().Row(); row != nil { // never in a race build, where the pin's lock would hide races
		pin := percpu.Pin()
		if row.Has(pin) && row.At(pin).CanPop() {
			h = (*Header)(row.At(pin).Pop())
		}
		percpu.Unpin(pin)
	}
	if h == nil {
		h = c.pool.Get()
	}
	s := h.Start()
	if Adopting() {
		return s.adoptSlow()
	}
	return s
}

// Start starts the header of an instance from the pool, and returns its only reference.
func (h *Header) Start() Strong { return initHeader(h, refcount.Initial) }

// initHeader starts the counts. The class was set when the memory was first made.
func initHeader(h *Header, counts refcount.Bits) Strong {
	h.counts.Start(counts)
	return Strong{h, h.tag | first}
}

var immortals struct {
	sync.Mutex
	holders []*Header
}

// AllocImmortal is AllocObject for an object that is never deinitialised. It
// calls fill before any other goroutine can find the object.
func AllocImmortal(c *Class, fill func(Strong)) Strong {
	s := initHeader(c.pool.Get(), refcount.Immortal)
	s.h.tag |= flagImmortal
	fill(s)
	if len(c.Declared.Fields) > 0 {
		immortals.Lock()
		defer immortals.Unlock()
		immortals.holders = append(immortals.holders, s.h)
	}
	return s
}

// Immortals returns the immortal objects that can hold handles.
func Immortals() []*Header {
	immortals.Lock()
	defer immortals.Unlock()
	return slices.Clip(immortals.holders)
}

// SetPartial says whether the object's last release is to skip its deinits.
func (s Strong) SetPartial(partial bool) {
	switch {
	case partial:
		s.h.setFlag(flagPartial)
	case s.h.loadTag()&flagPartial != 0:
		atomic.AndUint64(&s.h.tag, ^uint64(flagPartial))
	}
}

// freed is the count word of memory that has no tenant.
const freed refcount.Bits = 0

// vacate marks the memory of an object with no flags as having no tenant.
func (h *Header) vacate() {
	h.counts.Start(freed)
	h.tag += generationOne
}

// isReusable reports whether vacated memory has generations left.
func (h *Header) isReusable() bool { return !race.Enabled && int64(h.tag) >= 0 }

// deallocClassInstance runs when the deinits have run and the fields are released.
func (h *Header) deallocClassInstance() {
	h.class.zero(h.class.clear, h.Payload())
	switch flags := h.loadTag() & flagMask; {
	case flags == 0 && h.counts.Load().CanBeFreedNow():
	case flags == flagSideTable && h.counts.SideTable().ReleaseOnlyUnowned():
		h.sideTable().object = nil
	default:
		h.deallocSlow()
		return
	}
	h.recycle()
}

// recycle offers the memory of a freed object to a new tenant.
func (h *Header) recycle() {
	h.counts.DropSideTable()
	h.tag &^= flagMask
	h.vacate()
	h.reuse()
}

// reuse returns vacated memory to its pool, in the common case with no further call.
func (h *Header) reuse() {
	inline.Body(func() {
		if row := h.class.Stacks().Row(); row != nil && h.isReusable() {
			pin := percpu.Pin()
			if row.Has(pin) && row.At(pin).CanPush() {
				row.At(pin).Push(h.Address())
				percpu.Unpin(pin)
				return
			}
			percpu.Unpin(pin)
		}
		if h.isReusable() {
			h.class.pool.Put(h)
		}
	})
}

func (h *Header) deallocSlow() {
	bits, tag := h.counts.Bits(), h.loadTag()
	if step := uint64(generationOne + flagDeinited); bits.CanBeFreedNow() && tag&flagTraced == 0 {
		h.tag += step // Deiniting to Deinited
	} else {
		atomic.AddUint64(&h.tag, step) // unowned references and watchers may be reading it
	}
	if tag&(flagTraced|flagSampled) != 0 {
		tracer.Notify(h, EventDeinited)
	}
	if bits.Strong() > 1 {
		// The handle that escaped is stale from here on. The memory is never reused.
		panic(h.escapedFault(bits.Strong()))
	}
	h.releaseUnowned(1)
}

// releaseUnowned gives up n unowned counts, and frees the object after the last.
func (h *Header) releaseUnowned(n int) {
	shouldFree, err := h.counts.ReleaseUnowned(n)
	if err != nil {
		panic(h.countFault(err, "unowned"))
	}
	if !shouldFree {
		return
	}
	if side := h.sideTable(); side != nil {
		side.object = nil
	}
	if h.loadTag()&flagTraced != 0 {
		tracer.Notify(h, EventFree) // the header stays as it is, for its watchers
		return
	}
	h.recycle()
}
